//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// examples returns a page's code blocks in one language.
func examples(t testing.TB, page, language string) (blocks []string) {
	t.Helper()
	text := string(must(os.ReadFile(filepath.Join("..", "docs", page)))(t))
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s", page, language)
	}
	return blocks
}

// addressed puts the server's port in place of the default.
func (s *server) addressed(example string) string {
	return strings.ReplaceAll(example, "10000", strconv.Itoa(s.port))
}

// asUser runs a program in dir, with skep on its PATH and a data directory of its own.
func asUser(t testing.TB, dir string, program *exec.Cmd) string {
	t.Helper()
	bin := t.TempDir()
	check(t, os.Symlink(must(filepath.Abs(binary))(t), filepath.Join(bin, "skep")))
	program.Dir = dir
	return run(t, withEnv(program, pathWith(bin), "XDG_DATA_HOME="+dir))
}

// TestGettingStarted types the page's commands, and expects what it shows after each.
func TestGettingStarted(t *testing.T) {
	t.Parallel()
	const page = "getting-started.md"
	dir := t.TempDir()
	writeFile(t, dir, "trips.csv", examples(t, page, "csv")[0])
	writeFile(t, dir, "load.sql", examples(t, page, "sql")[0])
	for _, step := range strings.Split("\n"+strings.Join(examples(t, page, "console"), ""), "\n$ ")[1:] {
		command, output, _ := strings.Cut(step, "\n")
		expectLines(t, asUser(t, dir, exec.Command("sh", "-c", command)), output)
	}
}

// TestClientExamples expects each example to print what its comment says.
func TestClientExamples(t *testing.T) {
	t.Parallel()
	s, comment := startServer(t), regexp.MustCompile(`(?m) (?:#|//) (.*)$`)
	for language, program := range map[string]func(string) *exec.Cmd{
		"python": func(code string) *exec.Cmd { return python(t, "pandas", "-c", code) },
		"js":     func(code string) *exec.Cmd { return node(t, "-e", code) },
		"java": func(code string) *exec.Cmd {
			class := "import java.sql.*; class Example { public static void main(String[] args) throws Exception {" + code + "}}"
			return java(t, []string{writeFile(t, t.TempDir(), "Example.java", class)}, "Example")
		},
	} {
		for _, code := range examples(t, "clients.md", language) {
			expectLines(t, run(t, program(s.addressed(code))), comment.FindStringSubmatch(code)[1])
		}
	}
}

// testedProject returns a folder with the HiveQL that the testing page's examples test.
func testedProject(t *testing.T) string {
	dir, scripts := t.TempDir(), examples(t, "testing.md", "sql")
	writeFile(t, dir, "schema.sql", scripts[0])
	writeFile(t, dir, "report.sql", scripts[1])
	return dir
}

func TestPytestExample(t *testing.T) {
	t.Parallel()
	dir, files := testedProject(t), examples(t, "testing.md", "python")
	writeFile(t, dir, "conftest.py", files[0])
	writeFile(t, dir, "test_report.py", files[1])
	asUser(t, dir, python(t, "pandas", "-m", "pytest")) // It fails if it finds no test.
	asUser(t, dir, exec.Command("sh", "-c", examples(t, "testing.md", "sh")[0]))
}

func TestJUnitExample(t *testing.T) {
	t.Parallel()
	dir := testedProject(t)
	source := writeFile(t, dir, "ReportTest.java", examples(t, "testing.md", "java")[0])
	asUser(t, dir, javaWith(t, []string{filepath.Join(install(t, "junit"), "*")}, []string{source},
		"org.junit.platform.console.ConsoleLauncher", "execute", "--select-class", "ReportTest", "--fail-if-no-tests"))
}

func TestStatementsExample(t *testing.T) {
	t.Parallel()
	shell := exec.Command(binary, "sql", "--data", ":memory:", "--outputformat", "csv2", "--showHeader=false", "-e", examples(t, "statements.md", "sql")[0])
	if got := must(strconv.ParseFloat(strings.TrimSpace(run(t, shell)), 64))(t); got != 12 {
		t.Errorf("10 * 1.2 = %v", got)
	}
}
