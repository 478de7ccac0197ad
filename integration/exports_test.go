//go:build integration

package integration

import (
	"fmt"
	"os"
	"slices"
	"testing"
)

func TestExportsAreExchangedWithHive(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	engines := map[string]exactClient{"hive": connectExactly(t, startHive(t)), "skep": connectExactly(t, s.port)}
	rows, database := s.writeFile(t, "rows", "1|é\n2|\\N\n"), fmt.Sprint("exports_", os.Getpid())
	const columns = `(id int comment 'a "key"', name string)`
	for name, engine := range engines {
		engine.query(t, "create database "+database, "use "+database,
			"create table whole "+columns+" row format delimited fields terminated by '|' tblproperties ('made'='so')",
			"create table parts "+columns+" partitioned by (a string, b int) skewed by (id) on (1) row format delimited fields terminated by '|'",
			"load data local inpath '"+rows+"' into table whole",
			"load data local inpath '"+rows+"' into table parts partition (a='x y', b=1)",
			"alter table parts add partition (a='empty', b=2)",
			fmt.Sprintf("export table whole to '%s/whole_of_%s'", s.files, name),
			fmt.Sprintf("export table parts to '%s/parts_of_%s'", s.files, name))
	}
	defer engines["hive"].query(t, "drop database "+database+" cascade")
	for importer, exporter := range map[string]string{"hive": "skep", "skep": "hive"} {
		engine := engines[importer]
		for table, questions := range map[string][]string{
			"whole": {"select * from %s", "describe %s", "show tblproperties %s ('made')"},
			"parts": {"select * from %s", "describe %s", "show partitions %s"},
		} {
			engine.query(t, fmt.Sprintf("import table %s_again from '%s/%[1]s_of_%[3]s'", table, s.files, exporter))
			for _, question := range questions {
				got, want := engine.query(t, fmt.Sprintf(question, table+"_again")), engine.query(t, fmt.Sprintf(question, table))
				if len(want) == 0 || !slices.Equal(got, want) {
					t.Errorf("%s, as %s imports it: %s", fmt.Sprintf(question, table), importer, firstDifference(got, want))
				}
			}
		}
	}
}
