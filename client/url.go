// Package client talks to any HiveServer2: over a socket or HTTP, with or without TLS, by password or Kerberos.
package client

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/skepdb/skep/hiveerr"
)

// A Config says where a server is and what to ask of a session.
type Config struct {
	Address        string // host:port
	Database       string
	User, Password string
	// Token is a bearer token for HTTP, in place of the password.
	Token    string
	Kerberos Kerberos
	NoSASL   bool
	HTTPPath string      // empty for a socket
	TLS      *tls.Config // nil for none
	// Settings are named as in SET.
	Settings map[string]string
	// Silence, unless 0, is how long a call that a server answers at once may take before the connection is broken off.
	Silence time.Duration
}

// ParseURL reads jdbc:hive2://host:port/database;parameters?settings#variables.
func ParseURL(url string) (Config, error) {
	rest, ok := strings.CutPrefix(url, "jdbc:hive2://")
	if !ok {
		return Config{}, errors.New("the URL must start with jdbc:hive2://")
	}
	rest, variables, _ := strings.Cut(rest, "#")
	rest, settings, _ := strings.Cut(rest, "?")
	rest, parameters, _ := strings.Cut(rest, ";")
	address, database, _ := strings.Cut(rest, "/")
	if address == "" {
		return Config{}, errors.New("the URL names no host")
	}
	if _, _, err := net.SplitHostPort(address); err != nil {
		address += ":10000"
	}
	c := Config{Address: address, Database: database, Settings: pairs(settings)}
	for name, value := range pairs(variables) {
		c.Settings["hivevar:"+name] = value
	}
	err := c.take(pairs(parameters))
	return c, err
}

func pairs(list string) map[string]string {
	values := map[string]string{}
	for pair := range strings.SplitSeq(list, ";") {
		if name, value, found := strings.Cut(pair, "="); found {
			values[name] = value
		}
	}
	return values
}

func (c *Config) take(parameters map[string]string) error {
	if parameters["serviceDiscoveryMode"] != "" {
		return hiveerr.Unsupported("Finding a server through ZooKeeper from this client")
	}
	c.User, c.Password, c.Token = parameters["user"], parameters["password"], parameters["jwt"]
	c.Kerberos = Kerberos{Principal: parameters["principal"], QOP: parameters["saslQop"]}
	c.NoSASL = strings.EqualFold(parameters["auth"], "noSasl")
	if strings.EqualFold(parameters["transportMode"], "http") {
		c.HTTPPath = "/" + strings.TrimPrefix(cmp.Or(parameters["httpPath"], "cliservice"), "/")
	}
	if !strings.EqualFold(parameters["ssl"], "true") {
		return nil
	}
	c.TLS = &tls.Config{}
	if path := parameters["sslTrustStore"]; path != "" {
		pem, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if c.TLS.RootCAs = x509.NewCertPool(); !c.TLS.RootCAs.AppendCertsFromPEM(pem) {
			return fmt.Errorf("sslTrustStore: %s holds no PEM certificate", path)
		}
	}
	return nil
}
