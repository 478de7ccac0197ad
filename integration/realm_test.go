//go:build integration

package integration

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// freeAddress is for programs that cannot choose a port themselves.
func freeAddress(t testing.TB) string {
	l := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer l.Close()
	return l.Addr().String()
}

// adminTool returns a program that may lie outside an ordinary user's PATH.
func adminTool(t testing.TB, name string, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), filepath.Join("/usr/sbin", name), args...)
}

// startDaemon runs a program until the test ends, and returns once it listens at the address.
func startDaemon(t testing.TB, daemon *exec.Cmd, address string) {
	var output strings.Builder
	daemon.Stdout, daemon.Stderr = &output, &output
	check(t, daemon.Start())
	ended := make(chan struct{})
	go func() { _ = daemon.Wait(); close(ended) }()
	t.Cleanup(func() { <-ended })
	for {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return
		}
		select {
		case <-ended:
			t.Fatalf("%s ended: %s", daemon.Path, &output)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

const servicePrincipal = "hive/localhost@EXAMPLE.COM"

// A realm is an MIT KDC in which ann has logged in.
type realm struct {
	config string // krb5.conf
	keytab string // of servicePrincipal and HTTP/localhost
	env    []string
}

func startRealm(t testing.TB) *realm {
	dir, address := t.TempDir(), freeAddress(t)
	r := &realm{keytab: filepath.Join(dir, "keytab"), config: writeFile(t, dir, "krb5.conf", fmt.Sprintf(`
[libdefaults]
  default_realm = EXAMPLE.COM
  dns_lookup_kdc = false
  dns_canonicalize_hostname = false
  qualify_shortname = ""
  udp_preference_limit = 1
[realms]
  EXAMPLE.COM = {
    kdc = %[1]s
    kdc_listen = %[1]s
    kdc_tcp_listen = %[1]s
    database_name = %[2]s/principals
    key_stash_file = %[2]s/stash
  }
`, address, dir))}
	r.env = append(os.Environ(), "KRB5_CONFIG="+r.config, "KRB5_KDC_PROFILE="+r.config, "KRB5CCNAME=FILE:"+filepath.Join(dir, "tickets"))
	run(t, r.inside(adminTool(t, "kdb5_util", "create", "-s", "-P", "master")))
	for _, command := range []string{
		"addprinc -pw sesame ann", "addprinc -randkey hive/localhost", "addprinc -randkey HTTP/localhost", "addprinc -randkey other/localhost",
		"ktadd -k " + r.keytab + " hive/localhost HTTP/localhost other/localhost",
	} {
		run(t, r.inside(adminTool(t, "kadmin.local", strings.Fields(command)...)))
	}
	startDaemon(t, r.inside(adminTool(t, "krb5kdc", "-n")), address)
	kinit := r.inside(exec.Command("kinit", "ann"))
	kinit.Stdin = strings.NewReader("sesame\n")
	run(t, kinit)
	return r
}

// inside gives a program the realm's configuration and ann's ticket.
func (r *realm) inside(program *exec.Cmd) *exec.Cmd {
	program.Env = append(r.env[:len(r.env):len(r.env)], "JAVA_TOOL_OPTIONS=-Djavax.security.auth.useSubjectCredsOnly=false -Djava.security.krb5.conf="+r.config)
	return program
}

func (r *realm) flags() []string {
	return []string{"--keytab", r.keytab, "--principal", servicePrincipal, "--principal", "HTTP/localhost@EXAMPLE.COM", "--qop", "auth,auth-int,auth-conf"}
}

// A certificate is for localhost, as a server or a client, and is its own authority.
type certificate struct {
	cert, key string // PEM files
	pair      tls.Certificate
	pool      *x509.CertPool
}

func newCertificate(t testing.TB) certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	write := func(kind string, content []byte) string {
		return writeFile(t, t.TempDir(), "pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
	}
	c := certificate{
		cert: write("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key))(t)),
		key:  write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))(t)), pool: x509.NewCertPool(),
	}
	c.pair = must(tls.LoadX509KeyPair(c.cert, c.key))(t)
	c.pool.AddCert(c.pair.Leaf)
	return c
}

func (c certificate) flags() []string { return []string{"--tls-cert", c.cert, "--tls-key", c.key} }

// jdbcTrust returns the part of a JDBC URL that trusts the certificate.
func (c certificate) jdbcTrust(t testing.TB) string {
	store := filepath.Join(t.TempDir(), "trust.jks")
	run(t, exec.Command(filepath.Join(install(t, "jdbc"), "bin", "keytool"), "-importcert", "-noprompt", "-file", c.cert, "-keystore", store, "-storepass", "public"))
	return ";sslTrustStore=" + store + ";trustStorePassword=public"
}

const people = "ou=people,dc=example,dc=com"

// startDirectory starts OpenLDAP, which takes passwords only under TLS and searches only from those who logged in.
// ann and "o,brien" are analysts, and bob is not. Each one's password is the name and then -pw.
func startDirectory(t testing.TB, c certificate) (plainURL, secureURL string) {
	dir, plain, secure := t.TempDir(), freeAddress(t), freeAddress(t)
	config := writeFile(t, dir, "slapd.conf", fmt.Sprintf(`
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
moduleload /usr/lib/ldap/back_mdb
TLSCertificateFile %s
TLSCertificateKeyFile %s
security simple_bind=128
allow bind_anon_dn
database mdb
suffix dc=example,dc=com
directory %s
access to * by users read by anonymous auth
`, c.cert, c.key, dir))
	entries := "dn: dc=example,dc=com\nobjectClass: domain\n\ndn: " + people + "\nobjectClass: organizationalUnit\n\n"
	for _, user := range []string{"ann", "bob", "o,brien", "reader"} {
		entries += fmt.Sprintf("dn: uid=%s,%s\nobjectClass: account\nobjectClass: simpleSecurityObject\nuserPassword: %s-pw\n\n",
			strings.ReplaceAll(user, ",", `\,`), people, user)
	}
	entries += "dn: cn=analysts,dc=example,dc=com\nobjectClass: groupOfNames\nmember: uid=ann," + people + "\nmember: uid=o\\,brien," + people + "\n"
	run(t, adminTool(t, "slapadd", "-f", config, "-l", writeFile(t, dir, "entries.ldif", entries)))
	startDaemon(t, adminTool(t, "slapd", "-d", "0", "-f", config, "-h", "ldap://"+plain+" ldaps://"+secure), secure)
	return "ldap://" + plain, "ldaps://" + secure
}

// passwordFile returns the flags of a server that knows the users. Each one's password is the name and then -pw.
func passwordFile(t testing.TB, users ...string) []string {
	path := filepath.Join(t.TempDir(), "passwords")
	for _, user := range users {
		passwd := exec.Command(binary, "passwd", path, user)
		passwd.Stdin = strings.NewReader(user + "-pw\n")
		run(t, passwd)
	}
	return []string{"--password-file", path}
}
