package catalog

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/acid"
)

// The parameters that hold basic statistics.
const (
	numFiles        = "numFiles"
	numErasureCoded = "numFilesErasureCoded"
	totalSize       = "totalSize"
	numRows         = "numRows"
	rawDataSize     = "rawDataSize"
	statsAccurate   = "COLUMN_STATS_ACCURATE"
)

// ForgetHistory removes from the parameters of a table or partition those that its copy must earn anew.
func ForgetHistory(parameters map[string]string) {
	for _, key := range []string{numFiles, numErasureCoded, totalSize, numRows, rawDataSize, statsAccurate, lastDDLTime} {
		delete(parameters, key)
	}
}

// Rows counts rows and the bytes of their values. A negative Count is unknown.
type Rows struct{ Count, RawSize int64 }

// UnknownRows is what is known of files that were not read.
var UnknownRows = Rows{Count: -1}

func (r Rows) plus(s Rows) Rows {
	if r.Count < 0 || s.Count < 0 {
		return UnknownRows
	}
	return Rows{r.Count + s.Count, r.RawSize + s.RawSize}
}

// contents are the basic statistics of a table or partition.
type contents struct {
	files, bytes int64
	rows         Rows
}

// with returns the statistics after a file is added.
func (c contents) with(f *File) contents {
	switch {
	case filepath.Base(f.name) == acid.VersionFile:
		return c
	case !f.deletes:
		c.rows = c.rows.plus(f.rows)
	case c.rows.Count > 0:
		left := max(c.rows.Count-f.rows.Count, 0)
		c.rows = Rows{left, c.rows.RawSize / c.rows.Count * left}
	}
	return contents{c.files + 1, c.bytes + f.size, c.rows}
}

func readContents(parameters map[string]string) contents {
	number := func(key string) int64 {
		n, err := strconv.ParseInt(parameters[key], 10, 64)
		if err != nil {
			return -1
		}
		return n
	}
	c := contents{number(numFiles), number(totalSize), Rows{number(numRows), number(rawDataSize)}}
	if readAccuracy(parameters).Basic != "true" {
		c.rows = UnknownRows
	}
	return c
}

// store writes the statistics into parameters. As in Hive, a count of rows that is now unknown stays, marked stale.
func (c contents) store(parameters map[string]string) {
	parameters[numFiles], parameters[totalSize] = strconv.FormatInt(c.files, 10), strconv.FormatInt(c.bytes, 10)
	if c.rows.Count < 0 {
		delete(parameters, statsAccurate)
		return
	}
	parameters[numRows], parameters[rawDataSize] = strconv.FormatInt(c.rows.Count, 10), strconv.FormatInt(c.rows.RawSize, 10)
	a := readAccuracy(parameters)
	a.Basic = "true"
	a.store(parameters)
}

func (c *Catalog) countFiles(location string) (contents, error) {
	path, err := c.warehouse.ResolveStored(location)
	if err != nil {
		return contents{}, err
	}
	return c.countFilesAt(path)
}

func (c *Catalog) countFilesAt(realPath string) (contents, error) {
	files, err := c.warehouse.FilesAt(realPath)
	found := contents{files: int64(len(files)), rows: UnknownRows}
	for _, f := range files {
		found.bytes += f.Size
	}
	return found, err
}

// accuracy is the parameter that says which statistics are up to date.
type accuracy struct {
	Basic   string            `json:"BASIC_STATS,omitempty"`
	Columns map[string]string `json:"COLUMN_STATS,omitempty"`
}

func readAccuracy(parameters map[string]string) (a accuracy) {
	if text := parameters[statsAccurate]; text != "" && json.Unmarshal([]byte(text), &a) != nil {
		return accuracy{}
	}
	return a
}

func (a accuracy) store(parameters map[string]string) {
	if a.Basic == "" && len(a.Columns) == 0 {
		delete(parameters, statsAccurate)
		return
	}
	text, _ := json.Marshal(a) // Strings always encode.
	parameters[statsAccurate] = string(text)
}

func markColumns(parameters map[string]string, columns []string, accurate bool) {
	if len(columns) == 0 {
		return
	}
	a := readAccuracy(parameters)
	if a.Columns == nil {
		a.Columns = map[string]string{}
	}
	for _, column := range columns {
		if delete(a.Columns, column); accurate {
			a.Columns[column] = "true"
		}
	}
	a.store(parameters)
}

func (c *Catalog) gathersStatistics() bool {
	return !c.verbatim && settings.GatherStatistics.Get(c.settings)
}

// initialStatistics describes the planned folder of a new table or partition, and reports whether it did.
// If ours is set, nobody else is expected to fill the folder, so that an empty one has no rows.
func (ch *change) initialStatistics(parameters map[string]string, location string, storage *metastore.Storage, ours bool) (bool, error) {
	path, err := warehouse.Path(location)
	if err != nil || !ch.gathersStatistics() || !ours && ch.isFresh(path) {
		return false, err
	}
	found := contents{rows: UnknownRows}
	if !ch.isFresh(path) {
		if found, err = ch.countListed(path); err != nil {
			return false, err
		}
	}
	if _, given := parameters[numRows]; ours && found.files == 0 && !given {
		found.rows = Rows{}
		markColumns(parameters, metastore.ColumnNames(storage.Columns), true)
	}
	found.store(parameters)
	return true, nil
}

// reviseBasicStatistics marks as stale the statistics of an altered object that now has other files, or whose
// counts were set by hand.
func (ch *change) reviseBasicStatistics(old, parameters map[string]string, location string, relocated bool) error {
	if ch.verbatim {
		return nil
	}
	if relocated || old[numRows] != parameters[numRows] || old[rawDataSize] != parameters[rawDataSize] {
		delete(parameters, statsAccurate)
	}
	if !relocated || parameters[numFiles] == "" {
		return nil
	}
	found, err := ch.countFiles(location)
	found.store(parameters)
	return err
}

func (ch *change) reviseStatistics(ctx context.Context, old, t *metastore.Table, moved bool) error {
	if changed := changedColumns(old, t); len(changed) > 0 {
		partitions, err := ch.storeOf(t).PartitionNames(ctx, t, "")
		if err != nil {
			return err
		}
		markColumns(t.Parameters, changed, false)
		ch.edit(t, func(tx *metastore.Tx) { tx.DeleteColumnStatistics(t, append(partitions, ""), changed) })
	}
	return ch.reviseBasicStatistics(old.Parameters, t.Parameters, t.Location, t.Location != old.Location && !moved)
}

// reviseParameters lets revise change the parameters of the named partitions, where the empty name is the table.
// The table's version stays, since no plan depends on statistics for its answer.
func (ch *change) reviseParameters(ctx context.Context, old *metastore.Table, names []string, revise func(name, location string, parameters map[string]string) error) error {
	if slices.Contains(names, "") {
		t := old.Clone()
		ch.edit(t, func(tx *metastore.Tx) { tx.UpdateTable(old, t, false) })
		return revise("", t.Location, t.Parameters)
	}
	partitions, err := ch.requirePartitions(ctx, old, names)
	for i := 0; i < len(partitions) && err == nil; i++ {
		err = revise(partitions[i].Name, partitions[i].Location, partitions[i].Parameters)
	}
	ch.edit(old, func(tx *metastore.Tx) { tx.PutPartitions(old, partitions) })
	return err
}

// SetBasicStatistics counts the files of some partitions, or under the empty name of an unpartitioned table,
// and records their rows. Where those are unknown, the old count stands if the files look the same.
func (c *Catalog) SetBasicStatistics(ctx context.Context, t *metastore.Table, rows map[string]Rows) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		return ch.reviseParameters(ctx, t, slices.Collect(maps.Keys(rows)), func(name, location string, parameters map[string]string) error {
			found, err := c.countFiles(location)
			if old := readContents(parameters); rows[name].Count >= 0 {
				found.rows = rows[name]
			} else if old.files == found.files && old.bytes == found.bytes {
				found.rows = old.rows
			}
			found.store(parameters)
			return err
		})
	})
}

// ColumnStatistics returns what is known of the columns of a partition, or of the table if that name is empty.
func (c *Catalog) ColumnStatistics(ctx context.Context, t *metastore.Table, partition string) ([]metastore.ColumnStatistics, error) {
	return c.storeOf(t).ColumnStatistics(ctx, t, partition)
}

// SetColumnStatistics records statistics of some columns of a partition, or of the table if that name is empty.
func (c *Catalog) SetColumnStatistics(ctx context.Context, t *metastore.Table, partition string, statistics []metastore.ColumnStatistics) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		statistics, columns := slices.Clone(statistics), metastore.ColumnNames(t.Storage.Columns)
		var names []string
		for i, s := range statistics {
			name := strings.ToLower(s.Column)
			if !slices.Contains(columns, name) {
				return invalid("Column %s doesn't exist in table %s in database %s", s.Column, t.Name, t.Database)
			}
			statistics[i].Column, statistics[i].LastAnalyzed, names = name, ch.now, append(names, name)
		}
		ch.edit(t, func(tx *metastore.Tx) { tx.PutColumnStatistics(t, partition, statistics) })
		return ch.markColumnsOf(ctx, t, partition, names, true)
	})
}

// DropColumnStatistics forgets the statistics of some columns, or of all if there are none, as SetColumnStatistics names them.
func (c *Catalog) DropColumnStatistics(ctx context.Context, t *metastore.Table, partition string, columns []string) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		if len(columns) == 0 {
			columns = metastore.ColumnNames(t.Storage.Columns)
		}
		ch.edit(t, func(tx *metastore.Tx) { tx.DeleteColumnStatistics(t, []string{partition}, columns) })
		return ch.markColumnsOf(ctx, t, partition, columns, false)
	})
}

func (ch *change) markColumnsOf(ctx context.Context, t *metastore.Table, partition string, columns []string, accurate bool) error {
	return ch.reviseParameters(ctx, t, []string{partition}, func(_, _ string, parameters map[string]string) error {
		markColumns(parameters, columns, accurate)
		return nil
	})
}
