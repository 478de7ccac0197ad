package main

import (
	"io/fs"
	"path/filepath"
	"strings"
)

func init() {
	register(suite{name: "ctas", doc: "CREATE TABLE AS SELECT of lineitem in each format, and the files' size", peers: servers, run: createTables})
}

func createTables(p *peer) error {
	if err := p.use(tpcH.dataset, parquet); err != nil || p.prepare {
		return err
	}
	for _, format := range []string{orc, parquet, textFile} {
		name := "lineitem_as_" + format
		storage := p.dialect("STORED AS "+format, trino, "WITH (format = '"+format+"')")
		p.total("CTAS of lineitem to "+formatTitles[format], statement{
			name:   format,
			before: []string{"DROP TABLE IF EXISTS bench." + name},
			sql:    "CREATE TABLE bench." + name + " " + storage + " AS SELECT * FROM lineitem",
			check:  "SELECT count(*), sum(l_extendedprice), max(l_shipdate), sum(length(l_comment)) FROM bench." + name,
		})
		size, err := sizeOfTable(p.dir(), name)
		if err != nil {
			return err
		}
		if format != textFile && size > 0 {
			p.record("Size of that "+formatTitles[format]+" table", megabytes, float64(size)/1e6)
		}
	}
	return p.exec("DROP SCHEMA bench CASCADE")
}

// sizeOfTable sums the data files in the folder that has the table's name.
func sizeOfTable(root, name string) (size int64, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Base(filepath.Dir(path)) != name || strings.ContainsAny(entry.Name()[:1], "._") {
			return nil //nolint:nilerr // The server's scratch files come and go.
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}
