//go:build integration && long

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestRelease makes a release, and runs a query from each package, away from the checkout.
func TestRelease(t *testing.T) {
	t.Parallel()
	dist, home := t.TempDir(), t.TempDir()
	run(t, withEnv(exec.Command("../packaging/release", dist), pathWith(filepath.Join(install(t, "long/packages"), "bin"))))
	user := exec.Command("sh", "-ec", `
		(cd "$0" && sha256sum --quiet --check ./*.sha256)
		tar -xzf "$0"/*.tar.gz --strip-components 1
		./skep sql --data :memory: --outputformat csv2 -e 'select 1 + 1 as archive'
		python3 -m venv fresh
		fresh/bin/pip install -q --no-index "$0"/*.whl
		fresh/bin/skep sql --data :memory: --outputformat csv2 -e 'select 1 + 2 as wheel'`, dist)
	user.Dir = home
	expectLines(t, run(t, user), "archive\n2\nwheel\n3")
}

func TestWorkflows(t *testing.T) {
	t.Parallel()
	run(t, exec.Command(filepath.Join(install(t, "long/packages"), "conda", "bin", "actionlint"), must(filepath.Glob("../.github/workflows/*"))(t)...))
}

func TestSystemdUnit(t *testing.T) {
	t.Parallel()
	unit := strings.ReplaceAll(string(must(os.ReadFile("../packaging/skep.service"))(t)), "/usr/local/bin/skep", must(filepath.Abs(binary))(t))
	run(t, exec.Command("systemd-analyze", "verify", "--recursive-errors=no", writeFile(t, t.TempDir(), "skep.service", unit)))
}
