//go:build integration

package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// One process runs all the commands, since starting dbt takes longer than they do.
const dbtCommands = `
import os
from dbt.cli.main import dbtRunner
for command, batch in [("build", 1), ("build", 2), ("docs generate --no-compile", 2)]:
    os.environ["BATCH"] = str(batch)
    result = dbtRunner().invoke(command.split())
    assert result.success, result.exception
`

// TestDbt builds a project twice, with the profile and the macros that the manual gives.
func TestDbt(t *testing.T) {
	t.Parallel()
	s, project := startServer(t), t.TempDir()
	check(t, os.CopyFS(project, os.DirFS("testdata/dbt")))
	writeFile(t, project, "profiles.yml", s.addressed(examples(t, "clients.md", "yaml")[0]))
	writeFile(t, project, "macros/snapshots.sql", examples(t, "clients.md", "jinja")[0])
	dbt := withEnv(python(t, "dbt", "-c", dbtCommands), "DO_NOT_TRACK=1")
	dbt.Dir = project
	run(t, dbt)

	c := s.connect(t, "ann", "x")
	const history = "10 placed true\n11 placed true\n12 placed false\n12 shipped true\n13 placed true"
	for query, want := range map[string]string{
		"select * from shop.raw_customers order by id":                             "1 Ann O'Neil true 2024-01-05\n2 Zoë false 2024-02-29\n3 東京 true 2024-03-01",
		"select * from shop.order_log order by id, status":                         "10 placed <nil>\n11 placed <nil>\n12 placed <nil>\n12 shipped 6.25\n13 placed 100.00",
		"select id, status from shop.orders order by id":                           "10 placed\n11 placed\n12 shipped\n13 placed",
		"select * from shop.daily order by day":                                    "30.50 2024-03-01\n6.25 2024-03-02\n100.00 2024-03-03",
		"select * from shop.revenue order by total":                                "Ann O'Neil 16.75\n東京 100.00",
		"select * from shop.helped":                                                "2024-03-01 10:00:00 2024-03-31 10:00:00 2 1 48 2024-02-01 2024-02-29 b ax 2 it's",
		"select * from shop.statuses order by n":                                   "shipped 1\nplaced 3",
		"select * from shop_dbt_test__audit.one_large_order":                       "13",
		"select id, status, dbt_valid_to is null from shop.by_time order by 1, 2":  history,
		"select id, status, dbt_valid_to is null from shop.by_check order by 1, 2": history,
	} {
		expectLines(t, c.query(t, query), want)
	}

	var catalog struct {
		Nodes map[string]struct {
			Columns map[string]struct{ Type string }
		}
	}
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(project, "target", "catalog.json")))(t), &catalog))
	expectLines(t, catalog.Nodes["model.shop.orders"].Columns["amount"].Type, "decimal(8,2)")
}
