package spark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/spark/lower"
)

// fixedSettings are what the printed SQL relies on, beside lower.Settings.
var fixedSettings = map[string]string{
	"mapreduce.fileoutputcommitter.marksuccessfuljobs": "true",
	"spark.sql.caseSensitive":                          "false",
	"spark.sql.crossJoin.enabled":                      "true",
	"spark.sql.files.ignoreCorruptFiles":               "false",
	"spark.sql.files.ignoreMissingFiles":               "false",
	"spark.sql.orc.impl":                               "native",
	"spark.sql.parquet.datetimeRebaseModeInRead":       "CORRECTED",
	"spark.sql.parquet.datetimeRebaseModeInWrite":      "CORRECTED",
	"spark.sql.parquet.int96RebaseModeInRead":          "CORRECTED",
	"spark.sql.parquet.int96RebaseModeInWrite":         "CORRECTED",
	"spark.sql.parquet.outputTimestampType":            "INT96",
	"spark.sql.parquet.writeLegacyFormat":              "true",
	"spark.sql.variable.substitute":                    "false",
}

// tuning has the settings that the URL may change.
var tuning = map[string]string{
	// The views name files, not folders: above the threshold Spark starts a job to look at them, with a task for each.
	"spark.sql.sources.parallelPartitionDiscovery.threshold":   "1000",
	"spark.sql.sources.parallelPartitionDiscovery.parallelism": "64",
	// Spark's top-k sort allocates all of a LIMIT's rows at its start.
	"spark.sql.execution.topKSortFallbackThreshold": "1000000",
}

// A session that has more views or files than these is closed, which frees them in Spark's driver.
const maxViews, maxViewedFiles = 500, 500_000

// A session holds nothing of any user's: its views are named by their definitions, and only printed SQL reaches it.
type session struct {
	*client.Session
	views   map[string]bool
	files   int
	given   map[string]string // the settings of the URL
	changed map[string]string // the settings that the last query needed
	broken  bool
}

func openSession(ctx context.Context, server client.Config, tuning map[string]string) (*session, error) {
	opening, cancel := context.WithTimeout(ctx, cmp.Or(server.Silence, time.Minute))
	defer cancel()
	opened, err := client.Open(opening, server)
	if err != nil {
		return nil, err
	}
	s := &session{Session: opened, views: map[string]bool{}, given: server.Settings}
	for _, settings := range []map[string]string{tuning, fixedSettings, lower.Settings} {
		if err := s.set(ctx, settings); err != nil {
			_ = s.Close() // The first failure says more.
			return nil, err
		}
	}
	for _, statement := range lower.Setup {
		if err := s.do(ctx, statement, nil); err != nil {
			_ = s.Close()
			return nil, err
		}
	}
	return s, nil
}

func (s *session) reusable() bool {
	return !s.broken && len(s.views) <= maxViews && s.files <= maxViewedFiles
}

// note keeps a session from further use after any failure but one that its server reported.
func (s *session) note(err error) {
	_, reported := errors.AsType[*client.Error](err)
	s.broken = s.broken || err != nil && !reported
}

func (s *session) set(ctx context.Context, settings map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := s.do(ctx, "SET "+name+" = "+settings[name], nil); err != nil {
			return err
		}
	}
	return nil
}

// do runs a short statement. Unless answer is nil, it gets the first cell of the result.
func (s *session) do(ctx context.Context, sql string, answer *string) error {
	op, err := s.Execute(ctx, sql)
	if err != nil {
		return err
	}
	for status := (client.Status{}); !status.Finished && err == nil; {
		status, err = op.Poll()
	}
	if err == nil && answer != nil {
		var b *batch.Batch
		if b, err = op.FetchBatch(); err == nil && b.Len > 0 && len(b.Columns[0].Strings) > 0 {
			*answer = b.Columns[0].Strings[0]
		}
	}
	closeErr := op.Close()
	s.note(closeErr)
	return cmp.Or(err, closeErr)
}

// prepare gives the session a query's settings and views.
func (s *session) prepare(ctx context.Context, q *query) error {
	if !maps.Equal(s.changed, q.settings) {
		s.broken = true // until its settings are known again
		for name := range s.changed {
			restore := "RESET " + name
			if value, given := s.given[name]; given {
				restore = "SET " + name + " = " + value
			}
			if err := s.do(ctx, restore, nil); err != nil {
				return err
			}
		}
		if err := s.set(ctx, q.settings); err != nil {
			return err
		}
		s.changed, s.broken = q.settings, false
	}
	for _, v := range q.views {
		if !s.views[v.name] {
			if err := s.create(ctx, v); err != nil {
				return err
			}
			s.views[v.name], s.files = true, s.files+v.files
		}
	}
	return nil
}

var pathCount = regexp.MustCompile(`FileIndex\((\d+) paths\)`)

// create makes a view, and checks that it has all its files: a pattern silently skips those that Spark cannot find.
func (s *session) create(ctx context.Context, v view) error {
	if err := s.do(ctx, v.statement(), nil); err != nil || v.files <= 1 {
		return err
	}
	var explained string
	if err := s.do(ctx, "EXPLAIN SELECT 1 FROM "+v.name, &explained); err != nil {
		return err
	}
	if found := pathCount.FindStringSubmatch(explained); found == nil || found[1] != strconv.Itoa(v.files) {
		return &missingFilesError{fmt.Sprintf("Spark cannot find all %d files of %s. The cluster must reach them by the same paths, "+
			"and run in a UTF-8 locale", v.files, v.table)}
	}
	return nil
}
