package cases

import (
	"crypto/rand"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/settings"
)

const root = "../../testdata/cases"

var remoteWarehouse = flag.String("warehouse", "", "a folder on S3 or HDFS that is to hold the warehouses, as $HADOOP_CONF_DIR says")

func TestMain(m *testing.M) {
	os.Setenv("TZ", "UTC") // as the answers were recorded
	os.Exit(m.Run())
}

func TestCases(t *testing.T) {
	topics, err := os.ReadDir(root)
	must(t, err)
	for _, topic := range topics {
		files, err := filepath.Glob(filepath.Join(root, topic.Name(), "*.case"))
		must(t, err)
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			for _, file := range files {
				t.Run(strings.TrimSuffix(filepath.Base(file), ".case"), func(t *testing.T) {
					t.Parallel()
					replay(t, file)
				})
			}
		})
	}
}

var oneCase = regexp.MustCompile(`(?s)(.*?);\n----\n((?:[^\n]+\n)*)\n?`)

// replay runs a file's statements in one session of a new warehouse.
func replay(t *testing.T, file string) {
	content, err := os.ReadFile(file)
	must(t, err)
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	if err := os.CopyFS(scratch, os.DirFS(filepath.Join(filepath.Dir(file), "files"))); !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	session := open(t, scratch)

	text := string(content)
	cases, passed := oneCase.FindAllStringSubmatchIndex(text, -1), 0
	for _, at := range cases {
		statement := strings.TrimSpace(text[at[2]:at[3]])
		if strings.Contains(statement, "'python3 ") && !hasPython() {
			t.Log("Left out, as there is no python3:", statement)
			passed++
			continue
		}
		want := strings.FieldsFunc(text[at[4]:at[5]], func(r rune) bool { return r == '\n' })
		got := answer(t.Context(), session, strings.ReplaceAll(statement, "@DIR@", scratch))
		for i := range got {
			got[i] = strings.ReplaceAll(got[i], scratch, "@DIR@")
		}
		if same(statement, want, got) {
			passed++
			continue
		}
		t.Errorf("%s:%d\n%s\n%s", filepath.Base(file), 1+strings.Count(text[:at[3]], "\n"), statement, difference(want, got))
	}
	if passed < len(cases) || passed == 0 {
		t.Errorf("%d of %d statements answer as Hive does", passed, len(cases))
	}
}

func open(t *testing.T, allowed string) *driver.Driver {
	values, err := settings.Values{}.With(settings.AllowUserCode.Name, "true")
	must(t, err)
	config := catalog.Config{DataDir: t.TempDir(), AllowPaths: []string{allowed}}
	if *remoteWarehouse != "" {
		config.WarehouseDir = *remoteWarehouse + "/" + rand.Text()
	}
	runtime, err := driver.Open(t.Context(), driver.Config{Config: config, Settings: values})
	must(t, err)
	session := runtime.NewDriver("hive")
	t.Cleanup(func() { must(t, errors.Join(session.Close(), runtime.Close())) })
	return session
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func hasPython() bool {
	_, err := exec.LookPath("python3")
	return err == nil
}
