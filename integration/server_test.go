//go:build integration

package integration

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/skepdb/skep/engine/spark/sparktest"
)

// binary is the path of the skep under test: $SKEP, or else one that is built for the run.
var binary = os.Getenv("SKEP")

func TestMain(m *testing.M) {
	if binary == "" {
		dir, err := os.MkdirTemp("", "skep-integration-")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "skep")
		if out, err := exec.Command("go", "build", "-o", binary, "../cmd/skep").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v\n%s", err, out))
		}
	}
	defer sparktest.Stop()
	m.Run()
}

// A server is a running skep serve on free loopback ports.
type server struct {
	data  string // --data
	files string // --allow-path
	port  int    // HiveServer2's
	jdbc  string // the URL that it printed
	// urls has the other ports, by the words that the server printed before each: "web page".
	urls map[string]*url.URL

	process *exec.Cmd
	logPath string
}

// startServer starts a server on fresh folders, and stops it when the test ends. Later flags override earlier ones.
func startServer(t testing.TB, flags ...string) *server {
	t.Helper()
	s := &server{data: t.TempDir(), files: t.TempDir(), logPath: filepath.Join(t.TempDir(), "log")}
	t.Cleanup(func() {
		s.stop(t)
		if t.Failed() {
			t.Logf("the server's log:\n%s", s.log(t))
		}
	})
	s.start(t, flags...)
	return s
}

// start starts a server that has stopped again, on the same folders and new ports.
func (s *server) start(t testing.TB, flags ...string) {
	t.Helper()
	log := must(os.OpenFile(s.logPath, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))(t)
	defer log.Close()
	s.process = exec.Command(binary, slices.Concat([]string{"serve", "--port", "0", "--data", s.data, "--allow-path", s.files}, flags)...)
	s.process.Stderr = log
	lines := bufio.NewScanner(must(s.process.StdoutPipe())(t))
	check(t, s.process.Start())
	s.urls = map[string]*url.URL{}
	for lines.Scan() {
		title, address, _ := strings.Cut(lines.Text(), ": ")
		parsed := must(url.Parse(strings.TrimPrefix(address, "jdbc:")))(t)
		if title == "Skep is ready" {
			s.jdbc, s.port = address, must(strconv.Atoi(parsed.Port()))(t)
			return
		}
		s.urls[strings.TrimPrefix(title, "The ")] = parsed
	}
	t.Fatalf("the server did not start: %v", s.process.Wait())
}

// stop sends SIGTERM, and fails the test unless the server exits cleanly.
func (s *server) stop(t testing.TB) {
	t.Helper()
	if s.process == nil || s.process.Process == nil || s.process.ProcessState != nil {
		return
	}
	check(t, s.process.Process.Signal(syscall.SIGTERM))
	if err := s.process.Wait(); err != nil {
		t.Errorf("the server did not stop cleanly: %v", err)
	}
}

func (s *server) log(t testing.TB) string { return string(must(os.ReadFile(s.logPath))(t)) }

// writeFile puts a file where statements may read it, and returns its path.
func (s *server) writeFile(t testing.TB, name, content string) string {
	t.Helper()
	return writeFile(t, s.files, name, content)
}

func writeFile(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must unwraps a call's results: must(os.ReadFile(path))(t).
func must[V any](value V, err error) func(testing.TB) V {
	return func(t testing.TB) V {
		t.Helper()
		check(t, err)
		return value
	}
}

// expectLines compares a program's output with lines, whatever their indentation.
func expectLines(t testing.TB, got, want string) {
	t.Helper()
	tidy := func(text string) (lines []string) {
		for line := range strings.Lines(strings.TrimSpace(text)) {
			lines = append(lines, strings.TrimSpace(line))
		}
		return lines
	}
	if !slices.Equal(tidy(got), tidy(want)) {
		t.Errorf("got:\n%s\nwant:\n%s", got, strings.Join(tidy(want), "\n"))
	}
}
