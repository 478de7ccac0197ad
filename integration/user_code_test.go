//go:build integration

package integration

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// sampleCases returns a copy of the cases for Java functions, whose files include the jar of Samples.java.
func sampleCases(t *testing.T) (dir string) {
	dir = t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/functions")))
	classes, _, _ := strings.Cut(classPathOf(java(t, []string{"testdata/functions/Samples.java"}).Args), ":")
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	check(t, archive.AddFS(os.DirFS(classes)))
	check(t, archive.Close())
	writeFile(t, dir, "files/samples.jar", jar.String())
	return dir
}

// classPathOf takes the arguments of a JVM that has no others.
func classPathOf(args []string) string { return args[len(args)-1] }

// replaySamples requires the answers that Hive gave.
func replaySamples(t *testing.T, dir string, port int, scratch string) {
	checker := python(t, "pyhive", "../peers/check", strconv.Itoa(port), filepath.Join(dir, "java.case"))
	checker.Env = append(os.Environ(), "TMPDIR="+scratch)
	run(t, checker)
}

func (c client) expectFailure(t *testing.T, statement string, parts ...string) {
	t.Helper()
	_, err := c.try(t, statement)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s: got %v, want an error with %q", statement, err, part)
		}
	}
}

func TestJavaFunctions(t *testing.T) {
	t.Parallel()
	cases, jvm := sampleCases(t), java(t, nil)
	flags := []string{
		"--allow-user-code", "--hiveconf", "hive.local.time.zone=UTC", "--hiveconf", "skep.user.code.memory=200MB",
		"--hiveconf", "skep.user.code.java=" + jvm.Path, "--hiveconf", "skep.user.code.classpath=" + classPathOf(jvm.Args),
	}
	s := startServer(t, flags...)
	replaySamples(t, cases, s.port, s.files)

	jar := s.writeFile(t, "samples.jar", string(must(os.ReadFile(filepath.Join(cases, "files/samples.jar")))(t)))
	const declare = "CREATE TEMPORARY FUNCTION misbehave AS 'Samples$Misbehave'"
	ann, bob := s.connect(t, "ann", "x"), s.connect(t, "bob", "x")
	ann.query(t, "ADD JAR "+jar, declare)

	t.Run("sessions share no classes", func(t *testing.T) {
		bob.expectFailure(t, declare, "ClassNotFoundException")
		bob.query(t, "ADD JAR "+jar, declare)
		expectLines(t, ann.query(t, "SELECT misbehave('count')", "SELECT misbehave('count')"), "call 2")
		expectLines(t, bob.query(t, "SELECT misbehave('count')"), "call 1")
	})
	t.Run("added files can be opened", func(t *testing.T) {
		expectLines(t, ann.query(t, "ADD FILE "+s.writeFile(t, "word.txt", "found"), "SELECT misbehave('word.txt')"), "found")
		bob.expectFailure(t, "SELECT misbehave('word.txt')", "FileNotFoundException")
	})
	t.Run("sorted rows arrive in order", func(t *testing.T) {
		expectLines(t, ann.query(t, "CREATE TEMPORARY FUNCTION ranked AS 'Samples$Rank'", `
			SELECT count(*) FROM (SELECT i, ranked(k) r FROM (
				SELECT i % 3 k, i FROM (SELECT posexplode(split(space(499999), ' ')) AS (i, s)) a DISTRIBUTE BY k SORT BY k, i) b) c
			WHERE r = i DIV 3 + 1`), "500000")
	})
	t.Run("a failure ends only its statement", func(t *testing.T) {
		const call = "SELECT misbehave(how) FROM (SELECT explode(array('%s')) how) t"
		hanging := bob.Cursor()
		defer hanging.Close()
		hanging.Execute(t.Context(), fmt.Sprintf(call, "hang"), true)
		ann.expectFailure(t, fmt.Sprintf(call, "throw"), "IllegalStateException: as asked", "Samples.java")
		ann.expectFailure(t, fmt.Sprintf(call, "exit"), "exit status 3", "about to exit")
		ann.expectFailure(t, fmt.Sprintf(call, "grow"), "OutOfMemoryError")
		if hanging.Finished() {
			t.Errorf("the other session's statement has ended: %v", hanging.Err)
		}
		hanging.Cancel()
		check(t, hanging.Err)
		expectLines(t, bob.query(t, "SELECT misbehave('count')"), "call 1")
	})
	t.Run("a permanent function outlasts the server", func(t *testing.T) {
		ann.query(t, "CREATE FUNCTION greet AS 'Samples$Greet' USING JAR '"+jar+"'")
		expectLines(t, s.connect(t, "cy", "x").query(t, "SELECT greet('cy')"), "hello cy")
		s.stop(t)
		s.start(t)
		s.connect(t, "cy", "x").expectFailure(t, "SELECT greet('cy')", "greet", "--allow-user-code")
	})
	t.Run("under authorization only a permanent function is for all", func(t *testing.T) {
		s.stop(t)
		s.start(t, append(flags, "--hiveconf", "hive.security.authorization.enabled=true", "--hiveconf", "hive.users.in.admin.role=ann")...)
		cy := s.connect(t, "cy", "x")
		expectLines(t, cy.query(t, "SELECT greet('cy')"), "hello cy")
		const script = "SELECT TRANSFORM (1) USING 'cat' AS (a)"
		for _, statement := range []string{
			script, "ADD JAR " + jar, declare, "COMPILE `class A {}` AS GROOVY NAMED A.groovy", "SELECT reflect('java.lang.System', 'lineSeparator')",
		} {
			cy.expectFailure(t, statement, "Permission denied")
		}
		expectLines(t, s.connect(t, "ann", "x").query(t, "SET ROLE admin", script), "1")
	})
}

func TestScriptsEndWithTheServer(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--allow-user-code")
	alive := filepath.Join(s.files, "alive")
	check(t, syscall.Mkfifo(alive, 0o600))
	cursor := s.connect(t, "ann", "x").Cursor()
	cursor.Execute(t.Context(), `SELECT TRANSFORM (1) USING 'sh -c "sleep 1000 > `+alive+` & wait"'`, true)
	check(t, cursor.Err)
	held := must(os.Open(alive))(t) // This waits for the script's child, and a read of it for that child's end.
	defer held.Close()
	check(t, s.process.Process.Kill())
	_ = s.process.Wait() // It reports the signal.
	must(io.ReadAll(held))(t)
}
