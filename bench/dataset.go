package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A dataset is tables that DuckDB generates once. They are kept in the cache, in each format that a suite asks for.
type dataset struct {
	name string
	// generate returns the statements that make the tables at a scale.
	generate func(scale float64) []string
	// parquetOptions are added to DuckDB's COPY.
	parquetOptions string
	// unanalyzed spares the peers their statistics, where no query has a join to order.
	unanalyzed bool
	// factor, unless 0, multiplies the run's scale.
	factor float64
}

// times returns the dataset at a multiple of the run's scale.
func (d dataset) times(factor float64) dataset {
	d.factor = factor
	return d
}

func (l *lab) scaleOf(d dataset) float64 { return l.scale * cmp.Or(d.factor, 1) }

// The formats of a dataset's files. DuckDB writes Parquet and text, and Skep writes ORC.
const (
	parquet  = "parquet"
	textFile = "textfile"
	orc      = "orc"
)

var formatTitles = map[string]string{parquet: "Parquet", textFile: "text", orc: "ORC"}

func readersOf(format string) []string {
	if format == orc {
		return servers
	}
	return everyPeer
}

// A table has its columns' types as DuckDB names them.
type table struct {
	name, dir string
	columns   [][]string // name and type
}

func (l *lab) databaseOf(d dataset, format string) string {
	return strings.ReplaceAll(fmt.Sprintf("%s_%g_%s", d.name, l.scaleOf(d), format), ".", "_")
}

// use makes a database of the dataset's files the session's current one.
func (p *peer) use(d dataset, format string) error {
	tables, err := p.files(d, format)
	if err != nil {
		return err
	}
	database := p.databaseOf(d, format)
	declared := filepath.Join(p.dir(), database+".declared")
	if _, err := os.Stat(declared); err == nil {
		return p.exec("USE " + database)
	}
	statements := []string{"DROP SCHEMA IF EXISTS " + database + " CASCADE", "CREATE SCHEMA " + database, "USE " + database}
	for _, t := range tables {
		statements = append(statements, t.declaration(p.name, format))
		switch {
		case d.unanalyzed:
		case p.name == hive:
			statements = append(statements, "ANALYZE TABLE `"+t.name+"` COMPUTE STATISTICS FOR COLUMNS")
		case p.name == trino:
			statements = append(statements, `ANALYZE "`+t.name+`"`)
		}
	}
	if err := p.exec(statements...); err != nil || p.process == nil {
		return err
	}
	return os.WriteFile(declared, nil, 0o666)
}

const textOptions = `delim = e'\x01', header = false, quote = '', escape = '', nullstr = '\N'`

func (t table) declaration(peer, format string) string {
	columns := make([]string, len(t.columns))
	for i, c := range t.columns {
		switch peer {
		case duckDB:
			columns[i] = fmt.Sprintf("'%s': '%s'", c[0], c[1])
		case trino:
			columns[i] = c[0] + " " + arraySuffix.ReplaceAllString(c[1], "ARRAY($1)")
			columns[i] = strings.ReplaceAll(columns[i], "STRUCT", "ROW")
		default:
			columns[i] = c[0] + " " + hiveType(c[1])
		}
	}
	list := strings.Join(columns, ", ")
	switch {
	case peer == duckDB && format == parquet:
		return fmt.Sprintf("CREATE VIEW %s AS FROM read_parquet('%s/*')", t.name, t.dir)
	case peer == duckDB:
		return fmt.Sprintf("CREATE VIEW %s AS FROM read_csv('%s/*', auto_detect = false, %s, columns = {%s})", t.name, t.dir, textOptions, list)
	case peer == trino:
		return fmt.Sprintf("CREATE TABLE %s (%s) WITH (format = '%s', external_location = 'file://%s')", t.name, list, format, t.dir)
	}
	return fmt.Sprintf("CREATE EXTERNAL TABLE %s (%s) STORED AS %s LOCATION 'file://%s'", t.name, list, format, t.dir)
}

// An array's element may be a primitive, or a struct of them.
var (
	arraySuffix = regexp.MustCompile(`^(.*)\[\]$`)
	compound    = regexp.MustCompile(`(STRUCT|MAP)\(([^()]*)\)`)
	fieldName   = regexp.MustCompile(`"?([a-z_]+)"? `)
)

func hiveType(duckType string) string {
	name := compound.ReplaceAllString(arraySuffix.ReplaceAllString(duckType, "ARRAY<$1>"), "$1<$2>")
	return strings.ReplaceAll(fieldName.ReplaceAllString(name, "$1:"), "VARCHAR", "STRING")
}

// files returns the dataset's tables, and writes their files unless the cache has them.
func (l *lab) files(d dataset, format string) ([]table, error) {
	db, err := openDuckDB(l.ctx, l.scratch)
	if err != nil {
		return nil, err
	}
	writer := &peer{lab: l, client: db, name: duckDB}
	defer writer.stop()
	source, err := l.cached(d, parquet, func(dir string) error { return writer.generate(d, dir) })
	if err != nil {
		return nil, err
	}
	tables, err := writer.describe(source)
	if err != nil {
		return nil, err
	}
	dir, err := l.cached(d, format, func(dir string) error { return writer.convert(tables, format, dir) })
	for i, t := range tables {
		tables[i].dir = filepath.Join(dir, t.name)
	}
	return tables, err
}

// cached returns the folder of a dataset in a format. It appears only when write has filled it.
func (l *lab) cached(d dataset, format string, write func(dir string) error) (string, error) {
	name := l.databaseOf(d, format)
	dir, partial := filepath.Join(l.cache, name), filepath.Join(l.scratch, name)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return dir, err
	}
	log.Print("writing ", dir)
	if err := os.MkdirAll(partial, 0o777); err != nil {
		return "", err
	}
	if err := write(partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

func (p *peer) generate(d dataset, dir string) error {
	// A database on disk is compressed, and need not fit in memory.
	setUp := []string{"SET memory_limit = '4GB'", "ATTACH '" + dir + ".db' AS generated", "USE generated"}
	if err := p.exec(append(setUp, d.generate(p.scaleOf(d))...)...); err != nil {
		return err
	}
	names, err := p.query("SELECT table_name FROM duckdb_tables()")
	for _, name := range names {
		err = errors.Join(err, p.copyTo(filepath.Join(dir, name[0]), "FROM "+name[0], "FORMAT parquet"+d.parquetOptions))
	}
	return err
}

func (p *peer) copyTo(dir, query, options string) error {
	if !strings.Contains(options, "ROW_GROUPS_PER_FILE") {
		if err := os.Mkdir(dir, 0o777); err != nil {
			return err
		}
		dir += "/000000_0"
	}
	return p.exec(fmt.Sprintf("COPY (%s) TO '%s' (%s)", query, dir, options))
}

func (p *peer) describe(dir string) ([]table, error) {
	entries, err := os.ReadDir(dir)
	tables := make([]table, len(entries))
	for i := 0; i < len(entries) && err == nil; i++ {
		t := &tables[i]
		t.name, t.dir = entries[i].Name(), filepath.Join(dir, entries[i].Name())
		t.columns, err = p.query("SELECT column_name, column_type FROM (DESCRIBE FROM read_parquet('" + t.dir + "/*'))")
	}
	return tables, err
}

// convert copies Parquet tables into folders under dir.
func (p *peer) convert(tables []table, format, dir string) (err error) {
	if format == textFile {
		for _, t := range tables {
			options := "FORMAT csv, " + strings.ReplaceAll(textOptions, " = ", " ")
			err = errors.Join(err, p.copyTo(filepath.Join(dir, t.name), "FROM read_parquet('"+t.dir+"/*')", options))
		}
		return err
	}
	writer := &peer{lab: p.lab, name: skep}
	err = writer.start(dir + "-catalog")
	defer writer.stop()
	for i := 0; i < len(tables) && err == nil; i++ {
		from := tables[i]
		to := table{from.name + "_copy", filepath.Join(dir, from.name), from.columns}
		err = writer.exec(from.declaration(skep, parquet), to.declaration(skep, format), "INSERT INTO "+to.name+" SELECT * FROM "+from.name)
	}
	return err
}
