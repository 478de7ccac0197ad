package duckdb_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/task"
)

func query(t *testing.T, session *driver.Driver, sql string) (string, error) {
	x, err := session.Compile(t.Context(), sql, driver.Options{})
	if err != nil {
		t.Fatal(sql, err)
	}
	defer x.Close()
	result, err := x.Run(t.Context())
	if err != nil || result == nil {
		return "", err
	}
	var cells []string
	err = task.Drain(result, func(b *batch.Batch) error {
		for row := range b.Len {
			cells = append(cells, string(convert.AppendJSON(nil, b.Columns[0], row, time.UTC)))
		}
		return nil
	})
	slices.Sort(cells)
	return strings.Join(cells, " "), err
}

// The partition dt=7 is damaged, so a query succeeds only if it leaves that out.
func TestJoinsAndSubqueriesPrunePartitions(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	runtime, err := driver.Open(t.Context(), driver.Config{Config: catalog.Config{DataDir: t.TempDir(), AllowPaths: []string{dir}}})
	if err != nil {
		t.Fatal(err)
	}
	defer runtime.Close()
	session := runtime.NewDriver("test")
	defer session.Close()
	for _, sql := range []string{
		"CREATE TABLE days (dt BIGINT, name STRING)",
		"INSERT INTO days VALUES (1, 'a'), (2, 'b'), (2, 'b'), (3, 'b'), (NULL, 'b'), (7, 'z')",
		fmt.Sprintf("CREATE EXTERNAL TABLE sales (n INT) PARTITIONED BY (dt INT) STORED AS ORC LOCATION '%s'", dir),
		"INSERT INTO sales SELECT 10 * pos, nullif(pos, 0) FROM (SELECT posexplode(split(space(40), ' '))) t",
	} {
		if _, err := query(t, session, sql); err != nil {
			t.Fatal(sql, err)
		}
	}
	if err := os.WriteFile(dir+"/dt=7/damaged", []byte("no ORC"), 0o666); err != nil {
		t.Fatal(err)
	}
	const readsAll = ""
	for sql, want := range map[string]string{
		"SELECT n FROM sales s JOIN days d ON s.dt = d.dt WHERE name = 'b'":                                        "20 20 30",
		"SELECT n FROM days d, sales s WHERE d.dt + 1 = s.dt AND name < 'c'":                                       "20 30 30 40",
		"SELECT count(n) FROM sales s JOIN days d ON s.dt = d.dt WHERE name = 'none'":                              "0",
		"SELECT n FROM sales s LEFT SEMI JOIN days d ON s.dt = d.dt AND name = 'a'":                                "10",
		"SELECT n FROM sales WHERE dt IN (SELECT dt FROM days WHERE name = 'b')":                                   "20 30",
		"SELECT n FROM sales WHERE dt > (SELECT 38 + min(dt) FROM days)":                                           "400",
		"SELECT m FROM (SELECT dt, max(n) m FROM sales GROUP BY dt) s JOIN days d ON s.dt = d.dt WHERE name = 'a'": "10",

		"SELECT n FROM sales s LEFT JOIN days d ON s.dt = d.dt AND name = 'a'":                                        readsAll,
		"SELECT n FROM sales s LEFT ANTI JOIN days d ON s.dt = d.dt AND name = 'a'":                                   readsAll,
		"SELECT n FROM sales s JOIN days d ON s.dt = d.dt OR n > 5 WHERE name = 'a'":                                  readsAll,
		"SELECT n FROM sales WHERE dt IN (SELECT dt FROM days WHERE name = 'a' AND rand() < 2)":                       readsAll,
		"SELECT n FROM sales s WHERE dt IN (SELECT dt FROM days d WHERE name = 'a' AND d.dt < s.n)":                   readsAll,
		"SELECT c + n FROM (SELECT dt, n, count(*) OVER () c FROM sales) s JOIN days d ON s.dt = d.dt AND name = 'a'": readsAll,
	} {
		got, err := query(t, session, sql)
		if damaged := err != nil && strings.Contains(err.Error(), "damaged"); damaged != (want == readsAll) || !damaged && got != want {
			t.Errorf("%s\n got %s, %v; want %s", sql, got, err, want)
		}
	}
}
