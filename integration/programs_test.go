//go:build integration

package integration

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/beltran/gohive"
)

// run returns what a program printed, and fails the test if the program does.
func run(t testing.TB, program *exec.Cmd) string {
	t.Helper()
	var complaints strings.Builder
	program.Stderr = &complaints
	out, err := program.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s\n%s", filepath.Base(program.Path), err, out, &complaints)
	}
	return string(out)
}

// install returns the folder that holds what needs/NAME.* asks for.
func install(t testing.TB, name string) string {
	t.Helper()
	return strings.TrimSpace(run(t, exec.Command("./install", name)))
}

// python returns the interpreter of the virtual environment that needs/NAME.txt lists.
func python(t testing.TB, name string, args ...string) *exec.Cmd {
	t.Helper()
	return exec.CommandContext(t.Context(), filepath.Join(install(t, name), "bin", "python"), args...)
}

// java returns a JVM that has Hive 4's jars, beeline, and the classes of the source files.
func java(t testing.TB, sources []string, args ...string) *exec.Cmd {
	t.Helper()
	return javaWith(t, nil, sources, args...)
}

// javaWith is java with more jars, which come before Hive's.
func javaWith(t testing.TB, jars, sources []string, args ...string) *exec.Cmd {
	t.Helper()
	home, classes := install(t, "jdbc"), t.TempDir()
	hive := strings.TrimSpace(string(must(os.ReadFile(filepath.Join(home, "classpath")))(t)))
	classpath := strings.Join(slices.Concat([]string{classes}, jars, []string{hive}), ":")
	const quickStart = "-XX:TieredStopAtLevel=1"
	if len(sources) > 0 {
		flags := []string{"-J" + quickStart, "-encoding", "UTF-8", "-proc:none", "-cp", classpath, "-d", classes}
		run(t, exec.Command(filepath.Join(home, "bin", "javac"), append(flags, sources...)...))
	}
	flags := []string{quickStart, "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-Duser.home=" + classes, "-Dlog4j2.level=OFF", "-cp", classpath}
	return exec.CommandContext(t.Context(), filepath.Join(home, "bin", "java"), slices.Concat(flags, args)...)
}

// node returns a Node.js that has hive-driver.
func node(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	return withEnv(exec.CommandContext(t.Context(), "node", args...), "NODE_PATH="+filepath.Join(install(t, "node"), "node_modules"))
}

func withEnv(program *exec.Cmd, variables ...string) *exec.Cmd {
	program.Env = append(program.Environ(), variables...)
	return program
}

// pathWith returns a PATH variable that starts with dir.
func pathWith(dir string) string { return "PATH=" + dir + ":" + os.Getenv("PATH") }

// A client is a session of gohive's.
type client struct{ *gohive.Connection }

// connect opens a session that lasts until the test ends. A server without authentication takes any password.
func (s *server) connect(t testing.TB, user, password string) client {
	t.Helper()
	config := gohive.NewConnectConfiguration()
	config.Username, config.Password, config.PollIntervalInMillis = user, password, 1
	connection := must(gohive.Connect("127.0.0.1", s.port, "NONE", config))(t)
	t.Cleanup(func() { connection.Close() })
	return client{connection}
}

// try runs a statement, and returns its rows as lines with spaces between the values.
func (c client) try(t testing.TB, statement string) (string, error) {
	cursor := c.Cursor()
	defer cursor.Close()
	cursor.Exec(t.Context(), statement)
	if refusal, ok := errors.AsType[gohive.HiveError](cursor.Err); ok {
		return "", errors.New(refusal.Message) // Its own text has only the message's address.
	} else if cursor.Err != nil {
		return "", cursor.Err
	}
	var rows strings.Builder
	for columns := cursor.Description(); len(columns) > 0 && cursor.HasMore(t.Context()) && cursor.Err == nil; {
		row, values := cursor.RowMap(t.Context()), []any{}
		for _, column := range columns {
			values = append(values, row[column[0]])
		}
		fmt.Fprintln(&rows, values...)
	}
	return rows.String(), cursor.Err
}

// query runs statements that must succeed, and returns the rows of the last.
func (c client) query(t testing.TB, statements ...string) (rows string) {
	t.Helper()
	for _, statement := range statements {
		var err error
		if rows, err = c.try(t, statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	return rows
}
