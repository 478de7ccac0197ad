package cases

import (
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/client"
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
	scratch := scratchFor(t, file)
	session := open(t, scratch)
	var total, passed int
	eachCase(t, file, scratch, func(place, statement string, want []string, ask asker) {
		total++
		if got := ask(session); same(statement, want, got) {
			passed++
		} else {
			t.Errorf("%s\n%s\n%s", place, statement, difference(want, got))
		}
	})
	if passed < total {
		t.Errorf("%d of %d statements answer as Hive does", passed, total)
	}
}

// scratchFor returns the folder that @DIR@ stands for in a file's cases.
func scratchFor(t *testing.T, file string) string {
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	if err := os.CopyFS(scratch, os.DirFS(filepath.Join(filepath.Dir(file), "files"))); !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	return scratch
}

// An asker runs a case's statement, and returns the answer as the file would have it.
type asker func(*driver.Driver) []string

func eachCase(t *testing.T, file, scratch string, check func(place, statement string, want []string, ask asker)) {
	content, err := os.ReadFile(file)
	must(t, err)
	text := string(content)
	cases := oneCase.FindAllStringSubmatchIndex(text, -1)
	if len(cases) == 0 {
		t.Error("the file has no cases")
	}
	for _, at := range cases {
		statement := strings.TrimSpace(text[at[2]:at[3]])
		if strings.Contains(statement, "'python3 ") && !hasPython() {
			t.Log("Left out, as there is no python3:", statement)
			continue
		}
		want := strings.FieldsFunc(text[at[4]:at[5]], func(r rune) bool { return r == '\n' })
		place := fmt.Sprintf("%s:%d", filepath.Base(file), 1+strings.Count(text[:at[3]], "\n"))
		check(place, statement, want, func(session *driver.Driver) []string {
			got := answer(t.Context(), session, strings.ReplaceAll(statement, "@DIR@", scratch))
			for i := range got {
				got[i] = strings.ReplaceAll(got[i], scratch, "@DIR@")
			}
			return got
		})
	}
}

func open(t *testing.T, allowed string) *driver.Driver { return openWith(t, allowed, nil) }

func openWith(t *testing.T, allowed string, spark *client.Config) *driver.Driver {
	values, err := settings.Values{}.With(settings.AllowUserCode.Name, "true")
	must(t, err)
	config := catalog.Config{DataDir: t.TempDir(), AllowPaths: []string{allowed}}
	if *remoteWarehouse != "" {
		config.WarehouseDir = *remoteWarehouse + "/" + rand.Text()
	}
	runtime, err := driver.Open(t.Context(), driver.Config{Config: config, Settings: values, Spark: spark})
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
