package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/auth/kerberos"
)

// securityFlags say who may connect, and how the connection is protected.
type securityFlags struct {
	passwordFile string

	ldap                     auth.LDAP
	ldapCA, ldapPasswordFile string

	keytab            string
	principals, rules list
	qop               string

	jwks, jwtIssuer, jwtAudience string

	proxies list

	cert, key, clientCA string
	insecure            bool
}

func (f *securityFlags) register(flags *flag.FlagSet) {
	flags.StringVar(&f.passwordFile, "password-file", "", "check passwords against a `FILE` that skep passwd wrote")

	flags.StringVar(&f.ldap.URL, "ldap-url", "", "check passwords against the directory at an ldap:// or ldaps:// `URL`")
	flags.Var((*list)(&f.ldap.UserPatterns), "ldap-user-dn", "a `DN` to bind as, such as uid={user},ou=people,dc=example,dc=com; repeatable")
	flags.StringVar(&f.ldap.Base, "ldap-base", "", "the `DN` under which users and groups are looked for")
	flags.StringVar(&f.ldap.UserFilter, "ldap-user-filter", "(uid={user})", "the `FILTER` that finds a user, without --ldap-user-dn")
	flags.StringVar(&f.ldap.GroupFilter, "ldap-group-filter", "", "a `FILTER` that must find an entry, such as (&(cn=analysts)(member={dn}))")
	flags.StringVar(&f.ldap.BindDN, "ldap-bind-dn", "", "the `DN` to search as")
	flags.StringVar(&f.ldapPasswordFile, "ldap-bind-password-file", "", "a `FILE` that holds the password of --ldap-bind-dn")
	flags.StringVar(&f.ldapCA, "ldap-ca", "", "a PEM `FILE` of the authorities that vouch for the directory, in place of the system's")

	flags.StringVar(&f.keytab, "keytab", "", "accept Kerberos tickets with the keys in a `FILE`")
	flags.Var(&f.principals, "principal", "the server's `NAME`, such as hive/_HOST@EXAMPLE.COM; repeatable")
	flags.Var(&f.rules, "auth-to-local", "a Hadoop `RULE` that turns a principal into a user name; repeatable")
	flags.StringVar(&f.qop, "qop", "",
		"the `LIST` of auth, auth-int and auth-conf that a Kerberos client may choose from (default auth, or auth-conf beyond loopback without TLS)")

	flags.StringVar(&f.jwks, "jwks", "", "accept bearer tokens signed by the keys in a JWKS `FILE`, or at an https URL")
	flags.StringVar(&f.jwtIssuer, "jwt-issuer", "", "the `ISSUER` that a bearer token must have")
	flags.StringVar(&f.jwtAudience, "jwt-audience", "", "the `AUDIENCE` that a bearer token must have")

	flags.Var(&f.proxies, "proxy-user", "let a user act as others, written `USER=A,B` or USER=*; repeatable")

	flags.StringVar(&f.cert, "tls-cert", "", "require TLS, with the certificate chain in a PEM `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM `FILE` of that certificate's key")
	flags.StringVar(&f.clientCA, "tls-client-ca", "", "require a client certificate from an authority in a PEM `FILE`")
	flags.BoolVar(&f.insecure, "insecure", false, "listen beyond loopback without authentication, or take passwords there without TLS")
}

// security is what every listener of a server shares.
type security struct {
	auth *auth.Authenticator
	tls  *tls.Config // nil for none
}

// load reads the files that the flags name, and refuses what is unsafe on the host.
func (f *securityFlags) load(ctx context.Context, host net.IP) (s security, err error) {
	if s.tls, err = f.serverTLS(); err != nil {
		return s, err
	}
	if s.auth, err = f.authenticator(ctx); err != nil {
		return s, err
	}
	guarded := !host.IsLoopback() && !f.insecure
	s.auth.AnyHost, s.auth.Exposed = f.insecure, guarded && s.tls == nil
	qop := "auth" // Hive's default, and the only one that PyHive and impyla can speak without Cyrus SASL.
	if s.auth.Exposed {
		qop = "auth-conf"
	}
	if s.auth.QOP, err = auth.ParseQOP(cmp.Or(f.qop, qop)); err != nil {
		return s, usageError{fmt.Errorf("--qop: %w", err)}
	}
	switch {
	case guarded && !s.auth.Required():
		return s, errors.New("a --host other than loopback needs authentication: pass --password-file, --ldap-url, --keytab or --jwks, or else --insecure")
	case s.auth.Exposed && (len(s.auth.Passwords) > 0 || s.auth.JWT != nil):
		return s, errors.New("on a --host other than loopback, passwords and bearer tokens need TLS: pass --tls-cert and --tls-key, or else --insecure")
	}
	return s, nil
}

func (f *securityFlags) authenticator(ctx context.Context) (_ *auth.Authenticator, err error) {
	a := &auth.Authenticator{Proxies: map[string][]string{}}
	if f.passwordFile != "" {
		file := auth.PasswordFile(f.passwordFile)
		if err := file.Validate(); err != nil {
			return nil, err
		}
		a.Passwords = append(a.Passwords, file)
	}
	if f.ldap.URL != "" || f.ldap.Base != "" || len(f.ldap.UserPatterns) > 0 {
		if err := f.loadLDAP(); err != nil {
			return nil, err
		}
		a.Passwords = append(a.Passwords, &f.ldap)
	}
	if (f.keytab == "") != (len(f.principals) == 0) {
		return nil, usageError{errors.New("--keytab and --principal go together")}
	} else if f.keytab != "" {
		if a.Kerberos, err = kerberos.NewAcceptor(f.keytab, f.principals, f.rules); err != nil {
			return nil, err
		}
	}
	if f.jwks+f.jwtIssuer+f.jwtAudience != "" {
		if a.JWT, err = auth.NewJWTVerifier(ctx, f.jwks, f.jwtIssuer, f.jwtAudience); err != nil {
			return nil, err
		}
	}
	for _, rule := range f.proxies {
		user, others, found := strings.Cut(rule, "=")
		if !found {
			return nil, usageError{fmt.Errorf("--proxy-user %s is not USER=A,B", rule)}
		}
		a.Proxies[user] = append(a.Proxies[user], strings.Split(others, ",")...)
	}
	return a, nil
}

// loadLDAP protects the way to the directory by TLS, unless it is on this machine or the operator says otherwise.
func (f *securityFlags) loadLDAP() error {
	if err := f.ldap.Validate(); err != nil {
		return err
	}
	if f.ldapPasswordFile != "" {
		password, err := os.ReadFile(f.ldapPasswordFile)
		if err != nil {
			return err
		}
		f.ldap.BindPassword = strings.TrimRight(string(password), "\r\n")
	}
	address, _ := url.Parse(f.ldap.URL) // It is valid.
	host := address.Hostname()
	if address.Scheme == "ldap" && f.ldapCA == "" && (f.insecure || host == "localhost" || net.ParseIP(host).IsLoopback()) {
		return nil
	}
	authorities, err := readAuthorities(f.ldapCA)
	f.ldap.TLS = &tls.Config{ServerName: host, RootCAs: authorities}
	return err
}

func (f *securityFlags) serverTLS() (*tls.Config, error) {
	if f.cert+f.key+f.clientCA == "" {
		return nil, nil
	} else if f.cert == "" || f.key == "" {
		return nil, usageError{errors.New("TLS needs both --tls-cert and --tls-key")}
	}
	// The files are read for every handshake, so that a renewed certificate works at once.
	config := &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		certificate, err := tls.LoadX509KeyPair(f.cert, f.key)
		return &certificate, err
	}}
	_, err := config.GetCertificate(nil)
	if err == nil && f.clientCA != "" {
		config.ClientAuth = tls.RequireAndVerifyClientCert
		config.ClientCAs, err = readAuthorities(f.clientCA)
	}
	return config, err
}

// readAuthorities returns nil, which stands for the system's, for no path.
func readAuthorities(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	pool := x509.NewCertPool()
	if err == nil && !pool.AppendCertsFromPEM(data) {
		err = fmt.Errorf("%s holds no PEM certificate", path)
	}
	return pool, err
}

// checkHidden refuses a file of secrets that a statement could read or replace.
func (f *securityFlags) checkHidden(reachable func(path string) bool, others []string) error {
	for _, path := range append([]string{f.passwordFile, f.ldapPasswordFile, f.ldapCA, f.keytab, f.jwks, f.key, f.clientCA}, others...) {
		if _, err := os.Stat(path); err == nil && reachable(path) {
			return fmt.Errorf("statements could read or replace %s: move it out of the warehouse and every --allow-path", path)
		}
	}
	return nil
}
