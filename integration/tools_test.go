//go:build integration

package integration

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const missingTable = "Error while compiling statement: FAILED: SemanticException [Error 10001]: Line 1:14 Table not found 'nope'"

// serveTrips starts a server that has trips, runs the statements, and returns its port.
func serveTrips(t *testing.T, statements ...string) string {
	s := startServer(t)
	create, load, _ := trips(t, s)
	s.connect(t, "ann", "x").query(t, append([]string{create, load}, statements...)...)
	return strconv.Itoa(s.port)
}

func byEachTransport(lines string) string {
	return "NOSASL: " + lines + "\nSASL: " + lines + "\nHTTP: " + lines
}

func TestSQLAlchemy(t *testing.T) {
	t.Parallel()
	run(t, python(t, "pandas", "testdata/sqlalchemy_client.py", serveTrips(t)))
}

func TestImpyla(t *testing.T) {
	t.Parallel()
	expectLines(t, run(t, python(t, "pandas", "testdata/impyla_client.py", serveTrips(t))), byEachTransport(
		`2500 2499 None 2499.25 2024-02-29 10:00:39.500000
		it's 1.5 b'b' 2024-02-29 b'[1]' 1 00:00:00.000000000 None
		True True True [('id', 'INT'), ('city', 'STRING'), ('fare', 'DECIMAL'), ('began', 'TIMESTAMP')]
		`+missingTable))
}

func TestHiveDriver(t *testing.T) {
	t.Parallel()
	expectLines(t, run(t, node(t, "testdata/hive_driver.js", serveTrips(t))), byEachTransport(
		`2500 {"id":2499,"city":null,"fare":2499.25,"began":"2024-02-29 10:00:39.5"}
		[{"n":5,"b":true,"a":[1],"m":{"k":2},"s":{"x":3}}]
		id,city,fare,began
		`+missingTable))
}

func TestJDBCMetadata(t *testing.T) {
	t.Parallel()
	expectHivesMetadata(t, "4.0.1")
}

// expectHivesMetadata compares every DatabaseMetaData call with what Metadata.java printed for Hive 4.0.1, by the same driver.
func expectHivesMetadata(t *testing.T, driver string, jars ...string) {
	hive := string(must(os.ReadFile("testdata/metadata/" + driver + ".txt"))(t))
	got := strings.Split(run(t, javaWith(t, jars, []string{"testdata/Metadata.java"}, "Metadata", startServer(t).jdbc)), "\n")
	want := strings.Split(hive, "\n")
	// docs/compatibility/server.md says how these differ.
	differs := regexp.MustCompile(`^(getSQLKeywords|getTableTypes|getFunctions/3: FUNCTION|getTypeInfo/0: (\d+ rows|TYPE_NAME=USER_DEFINED))`).MatchString
	for _, line := range got {
		if !differs(line) && !slices.Contains(want, line) {
			t.Error("only Skep:", line)
		}
	}
	for _, line := range want {
		if !differs(line) && !slices.Contains(got, line) {
			t.Error("only Hive:", line)
		}
	}
}
