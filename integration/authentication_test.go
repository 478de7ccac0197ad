//go:build integration

package integration

import (
	"crypto/tls"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"

	"github.com/skepdb/skep/gen-go/hs2"
)

// byName returns a JDBC URL with the host that tickets name.
func (s *server) byName(options string) string {
	return fmt.Sprintf("jdbc:hive2://localhost:%d/default%s", s.port, options)
}

const (
	byKerberos = ";principal=" + servicePrincipal
	overHTTP   = ";transportMode=http;httpPath=cliservice"
)

var loginSource = []string{"testdata/Login.java"}

func TestJDBCLogins(t *testing.T) {
	t.Parallel()
	r, c := startRealm(t), newCertificate(t)
	_, directory := startDirectory(t, c)
	kerberized := startServer(t, append(r.flags(), "--proxy-user", "ann=bob")...)
	strict := startServer(t, append(r.flags(), "--qop", "auth-conf")...)
	// Several methods on one port.
	secure := startServer(t, slices.Concat([]string{"--keytab", r.keytab, "--principal", servicePrincipal}, c.flags(), passwordFile(t, "eve"),
		[]string{"--ldap-url", directory, "--ldap-ca", c.cert, "--ldap-user-dn", "uid={user}," + people})...)
	trusting := ";ssl=true" + c.jdbcTrust(t)

	logins := [][2]string{
		{kerberized.byName(byKerberos + ";saslQop=auth"), "ann"},
		{kerberized.byName(byKerberos + ";saslQop=auth-int"), "ann"},
		{kerberized.byName(byKerberos + ";saslQop=auth-conf"), "ann"},
		{kerberized.byName(byKerberos + overHTTP), "ann"},
		{kerberized.byName(byKerberos + ";hive.server2.proxy.user=bob"), "bob"},
		{kerberized.byName(byKerberos + ";hive.server2.proxy.user=eve"), "refused"},
		{kerberized.byName(";principal=other/localhost@EXAMPLE.COM"), "refused"},
		{kerberized.byName(";user=ann;password=sesame"), "refused"},
		{kerberized.byName(";auth=noSasl;user=ann"), "refused"},
		{strict.byName(byKerberos), "ann"},
		{strict.byName(byKerberos + ";saslQop=auth"), "refused"},
		{secure.byName(trusting + ";user=ann;password=ann-pw"), "ann"},
		{secure.byName(trusting + ";user=ann;password=ann-pw" + overHTTP), "ann"},
		{secure.byName(trusting + ";user=eve;password=eve-pw"), "eve"},
		{secure.byName(trusting + byKerberos), "ann"},
		{secure.byName(trusting + ";user=ann;password=bob-pw"), "refused"},
		{secure.byName(";user=ann;password=ann-pw"), "refused"},
	}
	args := []string{"Login"}
	for _, login := range logins {
		args = append(args, login[0])
	}
	got := strings.Fields(run(t, r.inside(java(t, loginSource, append(args, "issue", kerberized.byName(byKerberos))...))))
	for i, login := range logins {
		if got[i] != login[1] {
			t.Errorf("%s: got %s, want %s", login[0], got[i], login[1])
		}
	}

	token := got[len(logins)]
	kerberized.stop(t)
	kerberized.start(t, append(r.flags(), "--proxy-user", "ann=bob")...)
	byToken, asIssuer := kerberized.byName(";auth=delegationToken"), kerberized.byName(byKerberos)
	expectLines(t, run(t, r.inside(java(t, loginSource, "Login", "use", token, byToken, byToken+overHTTP, "cancel", asIssuer, byToken, byToken+overHTTP))),
		"bob\nbob\nrefused\nrefused")

	for _, secret := range []string{token, "sesame", "-pw"} {
		if strings.Contains(kerberized.log(t)+secure.log(t), secret) {
			t.Errorf("the log has %s", secret)
		}
	}
}

func TestPyHiveLogsInByKerberos(t *testing.T) {
	t.Parallel()
	r := startRealm(t)
	for _, qop := range []string{"auth", "auth-int", "auth-conf"} {
		s := startServer(t, append(r.flags(), "--qop", qop)...)
		expectLines(t, run(t, r.inside(python(t, "pyhive", "testdata/pyhive_kerberos.py", strconv.Itoa(s.port), qop))), "SASL ann\nSPNEGO ann")
	}
}

// login returns the user that a server takes a password's owner for, or "refused".
func (s *server) login(t *testing.T, user, password string, secure *tls.Config) string {
	config := gohive.NewConnectConfiguration()
	config.Username, config.Password, config.TLSConfig, config.PollIntervalInMillis = user, password, secure, 1
	connection, err := gohive.Connect("127.0.0.1", s.port, "NONE", config)
	if err != nil {
		return "refused"
	}
	defer connection.Close()
	return strings.TrimSpace(client{connection}.query(t, "select current_user()"))
}

func TestLDAP(t *testing.T) {
	t.Parallel()
	c := newCertificate(t)
	plain, secure := startDirectory(t, c)
	common := []string{"--ldap-ca", c.cert, "--ldap-base", "dc=example,dc=com", "--ldap-group-filter", "(&(cn=analysts)(member={dn}))"}
	for name, flags := range map[string][]string{
		"patterns": {"--ldap-url", secure, "--ldap-user-dn", "uid={user},dc=example,dc=com", "--ldap-user-dn", "uid={user}," + people},
		"search after StartTLS": {
			"--ldap-url", plain, "--ldap-bind-dn", "uid=reader," + people,
			"--ldap-bind-password-file", writeFile(t, t.TempDir(), "password", "reader-pw\n"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startServer(t, slices.Concat(common, flags)...)
			for _, login := range [][3]string{
				{"ann", "ann-pw", "ann"}, {"ANN ", "ann-pw", "ann"}, {"o,brien", "o,brien-pw", "o,brien"},
				{"ann", "bob-pw", "refused"}, {"bob", "bob-pw", "refused"}, {"an*", "ann-pw", "refused"}, {"ann,ou=people", "ann-pw", "refused"},
			} {
				if got := s.login(t, login[0], login[1], nil); got != login[2] {
					t.Errorf("%v: got %s", login, got)
				}
			}
		})
	}
	distrustful := startServer(t, "--ldap-url", secure, "--ldap-ca", newCertificate(t).cert, "--ldap-user-dn", "uid={user},"+people)
	expectLines(t, distrustful.login(t, "ann", "ann-pw", nil), "refused")
}

func TestClientCertificates(t *testing.T) {
	t.Parallel()
	ours, theirs := newCertificate(t), newCertificate(t)
	s := startServer(t, append(ours.flags(), "--tls-client-ca", theirs.cert)...)
	with := func(certificates ...tls.Certificate) string {
		return s.login(t, "ann", "x", &tls.Config{RootCAs: ours.pool, Certificates: certificates})
	}
	expectLines(t, with(theirs.pair)+" "+with(ours.pair)+" "+with(), "ann refused refused")
}

func TestAHandleWorksOnlyForItsUser(t *testing.T) {
	t.Parallel()
	s, ctx := startServer(t, passwordFile(t, "ann", "bob")...), t.Context()
	as := func(user string) *hs2.TCLIServiceClient {
		transport := must(thrift.NewTHttpClient(fmt.Sprintf("http://%s:%[1]s-pw@127.0.0.1:%d/", user, s.port)))(t)
		return hs2.NewTCLIServiceClientFactory(transport, thrift.NewTBinaryProtocolFactoryConf(nil))
	}
	session := must(as("ann").OpenSession(ctx, &hs2.TOpenSessionReq{Username: new("bob")}))(t).SessionHandle
	statement := &hs2.TExecuteStatementReq{SessionHandle: session, Statement: "select current_user()"}
	fetch := &hs2.TFetchResultsReq{OperationHandle: must(as("ann").ExecuteStatement(ctx, statement))(t).OperationHandle}
	for _, refusal := range []*hs2.TStatus{
		must(as("bob").ExecuteStatement(ctx, statement))(t).Status,
		must(as("bob").FetchResults(ctx, fetch))(t).Status,
		must(as("bob").CloseOperation(ctx, &hs2.TCloseOperationReq{OperationHandle: fetch.OperationHandle}))(t).Status,
		must(as("bob").CloseSession(ctx, &hs2.TCloseSessionReq{SessionHandle: session}))(t).Status,
	} {
		if !strings.HasPrefix(refusal.GetErrorMessage(), "Invalid ") {
			t.Errorf("bob got %v", refusal)
		}
	}
	expectLines(t, must(as("ann").FetchResults(ctx, fetch))(t).Results.Rows[0].ColVals[0].StringVal.GetValue(), "ann")
}

func TestTheDataDirectoryIsPrivate(t *testing.T) {
	t.Parallel()
	shared := filepath.Join(t.TempDir(), "data")
	check(t, os.Mkdir(shared, 0o755))
	startServer(t, "--data", shared)
	expectLines(t, must(os.Stat(shared))(t).Mode().String(), "drwx------")
}

// BenchmarkProtectedFetch reports how much of its plain speed JDBC keeps in a large fetch.
func BenchmarkProtectedFetch(b *testing.B) {
	r, c := startRealm(b), newCertificate(b)
	kerberized, secure := startServer(b, r.flags()...), startServer(b, c.flags()...)
	ways := map[string]string{"auth-int": kerberized.byName(byKerberos + ";saslQop=auth-int"), "auth-conf": kerberized.byName(byKerberos + ";saslQop=auth-conf")}
	ways["TLS"] = secure.byName(";user=ann;ssl=true" + c.jdbcTrust(b))
	args := []string{"-XX:TieredStopAtLevel=4", "Fetch", "plain", kerberized.byName(byKerberos + ";saslQop=auth")}
	for name, url := range ways {
		args = append(args, name, url)
	}
	for b.Loop() {
		seconds := map[string]float64{}
		for line := range strings.Lines(run(b, r.inside(java(b, []string{"testdata/Fetch.java"}, args...)))) {
			fields := strings.Fields(line)
			seconds[fields[0]] = must(strconv.ParseFloat(fields[1], 64))(b)
		}
		b.ReportMetric(seconds["plain"], "plain-seconds")
		for name := range ways {
			b.ReportMetric(seconds["plain"]/seconds[name], name+"/plain")
		}
	}
}
