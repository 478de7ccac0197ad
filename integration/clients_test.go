//go:build integration

package integration

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/beltran/gohive"
)

// tripCount is more than two of any client's pages.
const tripCount = 2500

// trips returns the statements that create and load a table, and its rows as clients are to print them.
func trips(t *testing.T, s *server) (create, load string, rows []string) {
	var file strings.Builder
	for id := range tripCount {
		city := []string{"Oslo", "Zürich", "東京", `\N`}[id%4]
		fmt.Fprintf(&file, "%d,%s,%d.25,2024-02-29 10:00:%02d.5\n", id, city, id, id%60)
		rows = append(rows, fmt.Sprintf("%d,%s,%d.25,2024-02-29 10:00:%02d.5", id, strings.Replace(city, `\N`, "NULL", 1), id, id%60))
	}
	return "create table trips (id int, city string, fare decimal(8,2), began timestamp) row format delimited fields terminated by ','",
		"load data local inpath '" + s.writeFile(t, "trips.csv", file.String()) + "' into table trips", rows
}

const (
	allTrips    = "select * from trips order by id"
	faresByCity = "select city, count(*) as n, sum(fare) as fares from trips where city is not null group by city order by city"
	cityFares   = "Oslo,625,780156.25\nZürich,625,780781.25\n東京,625,781406.25\n"
)

func TestBeeline(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	create, load, rows := trips(t, s)
	script := s.writeFile(t, "script.sql", strings.Join([]string{create, load, faresByCity, allTrips, "select '${hivevar:who}';\n"}, ";\n"))
	out := run(t, java(t, nil, "org.apache.hive.beeline.BeeLine", "-u", s.jdbc, "-n", "ann", "--hivevar", "who=world",
		"--silent=true", "--outputformat=csv2", "--showHeader=false", "-f", script))
	expectLines(t, strings.Join(strings.FieldsFunc(out, func(r rune) bool { return r == '\n' }), "\n"), cityFares+strings.Join(rows, "\n")+"\nworld")
}

func TestJDBC(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	create, load, rows := trips(t, s)
	out := run(t, java(t, []string{"testdata/Jdbc.java"}, "Jdbc", s.jdbc, create, load, faresByCity, allTrips))
	expectLines(t, out, cityFares+strings.Join(rows, "\n")+`
		columns: trips.id int 10 0, trips.city string 2147483647 0, trips.fare decimal 8 2, trips.began timestamp 29 9
		again from the start: 0
		inserted: 2
		prepared: it's,2024-02-29
		types: true,1,2,3,4,1.5,2.5,ab ,[1,2],{"k":1},{"a":"x"},bytes,NULL
		missing table: 42S02 10001
		timeout: SQLTimeoutException
		cancel: 01000
		has a query id: true
		has a log: true
		server: Apache Hive 4.0.1, valid, nulls high
		schemas: default,
		tables: ,default,trips,TABLE,NULL,NULL,NULL,NULL,NULL,NULL
		columns: id INT, city STRING, fare DECIMAL, began TIMESTAMP
		keys: id pk_keyed; keyed.id to child.parent
		by noSasl: 2502
		by HTTP: 2502`)
}

func TestPyHive(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	create, load, rows := trips(t, s)
	out := run(t, python(t, "pyhive", "testdata/pyhive_client.py", strconv.Itoa(s.port), create, load, faresByCity, allTrips))
	expectLines(t, out, cityFares+strings.Join(rows, "\n")+`
		pages: [1000, 1000, 500]
		async: 2500 with a log
		missing table: 42S02 10001
		by NOSASL: 2500
		by HTTP: 2500`)
}

func TestGohive(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	create, load, rows := trips(t, s)
	spaced := strings.NewReplacer(",", " ", "NULL", "<nil>")
	c := s.connect(t, "ann", "x")
	expectLines(t, c.query(t, create, load, faresByCity), spaced.Replace(cityFares))
	expectLines(t, c.query(t, allTrips), spaced.Replace(strings.Join(rows, "\n")))

	for _, way := range [][2]string{{"binary", "NOSASL"}, {"http", "NONE"}} {
		config := gohive.NewConnectConfiguration()
		config.TransportMode, config.Username, config.Password = way[0], "ann", "x"
		other := client{must(gohive.Connect("127.0.0.1", s.port, way[1], config))(t)}
		expectLines(t, other.query(t, "select count(*) from trips"), strconv.Itoa(tripCount))
		check(t, other.Close())
	}
}
