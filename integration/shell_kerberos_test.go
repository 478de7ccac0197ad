//go:build integration

package integration

import (
	"net"
	"os/exec"
	"strings"
	"testing"
)

func TestTheShellLogsInByKerberos(t *testing.T) {
	t.Parallel()
	r := startRealm(t)
	s := startServer(t, r.flags()...)
	for _, options := range []string{";saslQop=auth", ";saslQop=auth-int", "", overHTTP} {
		url := s.byName(";principal=hive/_HOST@EXAMPLE.COM" + options)
		shell := exec.Command(binary, "sql", "-u", url, "--silent", "--outputformat", "csv2", "-e", "select current_user() as who")
		expectLines(t, run(t, r.inside(shell)), "who\nann")
	}
}

func TestTheShellLogsInToJavaByKerberos(t *testing.T) {
	t.Parallel()
	r, address := startRealm(t), freeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	login := writeFile(t, t.TempDir(), "login.conf", `com.sun.security.jgss.krb5.accept { com.sun.security.auth.module.Krb5LoginModule required
		isInitiator=false useKeyTab=true storeKey=true keyTab="`+r.keytab+`" principal="`+servicePrincipal+`"; };`)
	startDaemon(t, r.inside(java(t, []string{"testdata/Acceptor.java"}, "-Djava.security.auth.login.config="+login, "Acceptor", port)), address)
	for _, qop := range []string{"auth", "auth-int", "auth-conf"} {
		out, _ := r.inside(exec.Command(binary, "sql", "-u", "jdbc:hive2://"+address+"/"+byKerberos+";saslQop="+qop, "-e", "select 1")).CombinedOutput()
		if !strings.Contains(string(out), "Java saw ann@EXAMPLE.COM") {
			t.Errorf("%s: got %s", qop, out)
		}
	}
}
