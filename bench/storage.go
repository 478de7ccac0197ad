package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/skepdb/skep/warehouse/storetest"
)

func init() {
	register(
		suite{name: "s3", doc: "TPC-H from SeaweedFS on loopback, beside local disk", peers: []string{skep}, optional: true, run: func(p *peer) error {
			return fromStore(p, "S3", storetest.StartS3)
		}},
		suite{name: "hdfs", doc: "TPC-H from HDFS on loopback, beside local disk", peers: []string{skep}, optional: true, run: func(p *peer) error {
			return fromStore(p, "HDFS", func(dir string) (*storetest.Server, error) {
				cluster, err := storetest.StartHDFS(dir, storetest.HDFSOptions{})
				if err != nil {
					return nil, err
				}
				return &cluster.Server, nil
			})
		}},
	)
}

// fromStore times each query over local files and over their copies in a store, in turn and on one server.
// A cold run has an empty cache.
func fromStore(p *peer, title string, start func(dir string) (*storetest.Server, error)) error {
	dir, err := os.MkdirTemp(p.scratch, "store-")
	if err != nil {
		return err
	}
	store, err := start(dir)
	if err != nil {
		return err
	}
	defer store.Stop()
	defer func() { p.flags = nil; p.stop() }()
	p.flags = append(store.Flags(), "--allow-path", store.URL+"/bench")
	if err := p.restart(); err != nil {
		return err
	}
	queries, err := tpcH.queries(p)
	if err != nil {
		return err
	}
	for _, format := range []string{parquet, orc} {
		remote, err := p.copyToStore(store.URL+"/bench/"+format, format)
		if err != nil {
			return err
		}
		row := fmt.Sprintf("TPC-H at scale %g, %s", p.scale, formatTitles[format])
		on := func(database, row string, q statement, before ...string) {
			q.before = append(before, "USE "+database)
			p.total(row, q)
		}
		for _, q := range queries {
			on(p.databaseOf(tpcH.dataset, format), row+" on local disk, beside "+title, q)
			if format == orc {
				on(remote, row+" on "+title, q)
				continue
			}
			runs := p.runs
			if err := os.RemoveAll(filepath.Join(p.dir(), "cache")); err != nil {
				return err
			}
			p.runs = 1
			on(remote, row+" on "+title+", each query cold", q)
			p.runs = runs
			on(remote, row+" on "+title+", cached", q)
		}
		if err := p.sameAnswers(row+" on local disk, beside "+title, row+" on "+title); err != nil {
			return err
		}
	}
	return nil
}

// copyToStore returns a database of copies of TPC-H's files.
func (p *peer) copyToStore(folder, format string) (database string, err error) {
	if err := p.use(tpcH.dataset, format); err != nil {
		return "", err
	}
	tables, err := p.files(tpcH.dataset, format)
	database = "remote_" + format
	statements := []string{"DROP SCHEMA IF EXISTS " + database + " CASCADE", "CREATE SCHEMA " + database, "USE " + database, "DFS -mkdir -p " + folder}
	for _, t := range tables {
		statements = append(statements, "DFS -put "+t.dir+" "+folder,
			strings.Replace(t.declaration(skep, format), "file://"+t.dir, folder+"/"+t.name, 1))
	}
	if err != nil {
		return "", err
	}
	return database, p.exec(statements...)
}

// sameAnswers compares the answers in one row with those in the rows whose titles have a prefix.
func (p *peer) sameAnswers(title, prefix string) error {
	want := map[string]result{}
	for _, line := range p.report.rows {
		for _, q := range line.parts {
			if got := q.results[skep]; line.title == title {
				want[q.name] = got
			} else if strings.HasPrefix(line.title, prefix) && difference(got.rows, want[q.name].rows, got.slack) != "" {
				return fmt.Errorf("%s %s: the answer is not that from local disk", line.title, q.name)
			}
		}
	}
	return nil
}
