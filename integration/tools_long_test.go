//go:build integration && long

package integration

import (
	"path/filepath"
	"testing"
)

func TestOlderJDBCDrivers(t *testing.T) {
	t.Parallel()
	for _, driver := range []string{"2.3.9", "3.1.3"} {
		t.Run(driver, func(t *testing.T) {
			expectHivesMetadata(t, driver, filepath.Join(install(t, "long/drivers"), driver, "*"))
		})
	}
}

func TestSuperset(t *testing.T) {
	t.Parallel()
	port := serveTrips(t, "create view oslo as select * from trips where city = 'Oslo'",
		"create table visits (n int) partitioned by (day string)", "insert into visits values (1, '2024-03-01'), (2, '2024-03-02')")
	superset := python(t, "long/superset", "testdata/superset_client.py", port, examples(t, "clients.md", "json")[0])
	expectLines(t, run(t, withEnv(superset, "SUPERSET_HOME="+t.TempDir(), "SUPERSET_SECRET_KEY=for a test")), `
		spec: HiveEngineSpec
		schemas: default
		tables: trips visits
		views: oslo
		columns: id:INTEGER city:VARCHAR fare:DECIMAL began:TIMESTAMP
		has table: True False
		has view: True
		knows concat: True
		latest partition: ['day'] ['2024-03-02']
		preview: [[2, '2024-03-02']]
		PT1S: 2024-02-29 10:11:12
		PT1M: 2024-02-29 10:11:00
		PT1H: 2024-02-29 10:00:00
		P1D: 2024-02-29 00:00:00
		P1W: 2024-02-26 00:00:00
		P1M: 2024-02-01 00:00:00
		P3M: 2024-01-01 00:00:00
		P1Y: 2024-01-01 00:00:00
		P1W/1970-01-03T00:00:00Z: 2024-03-02 00:00:00
		1969-12-28T00:00:00Z/P1W: 2024-02-25 00:00:00
		async: [(2500,)]
		hive error: `+missingTable)
}
