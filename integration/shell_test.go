//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
)

// expectExit runs the binary, and compares its exit status and its standard output.
func expectExit(t *testing.T, status int, want, input string, args ...string) {
	t.Helper()
	var complaints strings.Builder
	program := exec.Command(binary, args...)
	program.Stdin, program.Stderr = strings.NewReader(input), &complaints
	if out, _ := program.Output(); program.ProcessState.ExitCode() != status || string(out) != want {
		t.Errorf("%q: status %d, printed\n%s\nand\n%s", args, program.ProcessState.ExitCode(), out, &complaints)
	}
}

func TestShellRunsScripts(t *testing.T) {
	t.Parallel()
	data, files := t.TempDir(), t.TempDir()
	sql := func(args ...string) []string {
		return append([]string{"sql", "--data", data, "--outputformat=csv2", "--showHeader=false"}, args...)
	}
	rows, setUp := writeFile(t, files, "rows.txt", "1\n2\n"), writeFile(t, files, "init.sql", "create database d; use d; create table t (n int);")
	expectExit(t, 0, "3\n", "", sql("-i", setUp, "--hivevar", "f="+rows, "-e", "load data local inpath '${f}' into table t", "-e", "select sum(n) from t")...)
	expectExit(t, 0, "2,x\n", "select max(n), '${hiveconf:k}'\nfrom t;", sql("--database", "d", "-hiveconf", "k=x")...)
	expectExit(t, 1, "1\n", "select 1; select nope; select 2", sql()...)
	expectExit(t, 1, "1\n2\n", "select 1; select nope; select 2", sql("--force")...)
	expectExit(t, 1, "", "", sql("-f", filepath.Join(files, "absent.sql"))...)
	expectExit(t, 2, "", "", sql("--outputformat", "xml")...)
}

func TestShellAndCheckShareARunningServer(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	expectExit(t, 0, "", "create table t as select 7 n", "sql", "--data", s.data)
	expectExit(t, 0, "t.n\n7\n", "", "sql", "-u", s.jdbc, "--outputformat", "tsv2", "-e", "select * from t")
	expectExit(t, 0, "", "select n from t; drop table t", "check", "--data", s.data, "-")
	expectExit(t, 1, "<stdin>:1:15: [Error 10001]: Table not found 'u'\n  select n from u\n                ^\n", "select n from u; select n from t", "check", "--data", s.data, "-")
}

func TestShellAtATerminal(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	program := exec.CommandContext(t.Context(), binary, "sql", "--data", ":memory:")
	program.Env = append(os.Environ(), "HOME="+home, "TERM=xterm")
	keyboard := must(pty.StartWithSize(program, &pty.Winsize{Rows: 50, Cols: 120}))(t)
	defer keyboard.Close()
	screen := vt10x.New(vt10x.WithSize(120, 50), vt10x.WithWriter(keyboard))
	go keyboard.WriteTo(screen) //nolint:errcheck // It ends with the program.

	// press types keys, and waits until the screen has a text and, at its end, another.
	press := func(keys, shown, last string) {
		t.Helper()
		must(keyboard.WriteString(keys))(t)
		for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
			if text := strings.TrimSpace(screen.String()); strings.Contains(text, shown) && strings.HasSuffix(text, last) {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("after %q, the screen lacks %q or does not end in %q:\n%s", keys, shown, last, text)
			}
		}
	}
	press("", "Ctrl-D", "default>")
	press("create database shop; use shop;\r", "OK", "shop>")
	press("create table numbers as select posexplode(split(space(999), ' ')) as (position, blank);\r", "1000 rows affected", "shop>")
	press("select max(position) + 1 `größe`\r", "", "`größe`")
	press("from numb\t", "from numbers", "")
	press(";\r", "|  1000 |", "shop>")
	press("select sum(a.position * b.position + c.position * d.position) from numbers a, numbers b, numbers c, numbers d;\r", "%  ", " s")
	press("\x03", "Error: Cancelled", "shop>")
	press("\x1b[A", "", "d;")
	press("\x03", "", "shop>")
	press("\x04", "", "")
	check(t, program.Wait())
	if history := must(os.ReadFile(filepath.Join(home, ".skep_history")))(t); !strings.Contains(string(history), "use shop;") {
		t.Errorf("the history is %s", history)
	}
}
