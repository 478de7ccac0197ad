package main

import (
	"flag"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// These only load the flags, so that no test listens beyond loopback.
func TestWhatAHostNeeds(t *testing.T) {
	passwords := filepath.Join(t.TempDir(), "passwords")
	if err := os.WriteFile(passwords, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ host, flags, refusal string }{
		{"127.0.0.1", "", ""},
		{"::1", "--password-file " + passwords, ""},
		{"0.0.0.0", "", "needs authentication"},
		{"", "", "needs authentication"},
		{"192.0.2.1", "--password-file " + passwords, "need TLS"},
		{"192.0.2.1", "--ldap-url ldaps://directory.example --ldap-user-dn uid={user}", "need TLS"},
		{"0.0.0.0", "--insecure", ""},
		{"192.0.2.1", "--insecure --password-file " + passwords, ""},
		{"127.0.0.1", "--password-file " + passwords + ".absent", "no such file"},
		{"127.0.0.1", "--principal hive/_HOST@EXAMPLE.COM", "--keytab"},
		{"127.0.0.1", "--ldap-user-dn uid={user}", "LDAP URL"},
		{"127.0.0.1", "--ldap-url ldap://localhost --ldap-user-dn uid=admin", "has no {user}"},
		{"127.0.0.1", "--jwks keys.json", "audience"},
		{"127.0.0.1", "--tls-client-ca ca.pem", "--tls-cert"},
	} {
		var f securityFlags
		flags := flag.NewFlagSet("", flag.PanicOnError)
		f.register(flags)
		_ = flags.Parse(strings.Fields(c.flags))
		if _, err := f.load(t.Context(), net.ParseIP(c.host)); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}
