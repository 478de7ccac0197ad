package transaction

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formats"
)

// work does a compaction of a table, on which the caller holds a shared lock, if it is still waiting.
// It returns the compaction as it then stands. Its error is not the compaction's, which is recorded there.
func work(ctx context.Context, s *task.Session, t *metastore.Table, id int64) (*metastore.Compaction, error) {
	working, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	transaction := s.Catalog.NewTransaction(cancel)
	defer transaction.End()
	c := &compaction{session: s, catalog: s.Catalog.In(transaction), table: t}
	transactionID, err := c.catalog.Begin()
	if err != nil {
		return nil, err
	}
	job, claimed, err := s.Catalog.AdvanceCompaction(ctx, id, metastore.Initiated, func(job *metastore.Compaction) {
		job.State, job.Started, job.Transaction = metastore.Working, time.Now().UnixMilli(), transactionID
	})
	if !claimed {
		return job, err
	}
	c.Compaction = job
	failure := c.run(working)
	job, _, err = s.Catalog.AdvanceCompaction(context.WithoutCancel(ctx), id, metastore.Working, func(job *metastore.Compaction) {
		job.Ended, job.LastWrite = time.Now().UnixMilli(), c.LastWrite
		switch {
		case failure == nil:
			job.State = metastore.ReadyForCleaning
		case ctx.Err() != nil:
			job.State, job.Started, job.Ended = metastore.Initiated, 0, 0
		case working.Err() != nil || hiveerr.Is(failure, hiveerr.TransactionAborted):
			job.State = metastore.Aborted
		case errors.Is(failure, errNothingToMerge):
			job.State, job.Error = metastore.Refused, failure.Error()
		default:
			job.State, job.Error = metastore.Failed, failure.Error()
		}
	})
	return job, errors.Join(err, context.Cause(ctx))
}

var errNothingToMerge = errors.New("there are not enough folders to merge")

// A compaction merges the folders of one table or partition. Rows keep their ROW__ID, so it need not keep
// out those who delete them.
type compaction struct {
	*metastore.Compaction
	session *task.Session
	catalog *catalog.Catalog
	table   *metastore.Table

	values    []string // of the partition
	directory *acid.Directory
	layout    format.Layout
	format    format.Format
	target    *catalog.Target
}

func findPartition(ctx context.Context, c *catalog.Catalog, t *metastore.Table, name string) (*metastore.Partition, error) {
	if name == "" {
		return t.AsPartition(), nil
	}
	return c.Partition(ctx, t, warehouse.PartitionValues(name))
}

func (c *compaction) run(ctx context.Context) (err error) {
	defer hiveerr.Recover(&err)
	if err := c.survey(ctx); err != nil {
		return err
	}
	staged := c.catalog.NewWrite()
	defer staged.Abort()
	if c.target, err = staged.Table(ctx, c.table, catalog.WriteOptions{Compact: true, Static: c.values}); err != nil {
		return err
	}
	if c.Major {
		err = c.major(ctx)
	} else {
		err = c.minor(ctx)
	}
	if err != nil {
		return err
	}
	return staged.Commit(ctx)
}

// survey finds what there is to merge, and how it is stored.
func (c *compaction) survey(ctx context.Context) error {
	p, err := findPartition(ctx, c.catalog, c.table, c.Partition)
	if err != nil {
		return err
	}
	snapshot, err := c.catalog.Snapshot(ctx, c.table)
	if err != nil {
		return err
	}
	snapshot = snapshot.Settled()
	c.values, c.LastWrite = p.Values, snapshot.LastWrite
	if c.directory, err = acid.List(c.catalog.Warehouse(), p.Location, snapshot); err != nil {
		return err
	}
	table := c.table.Clone()
	for key, value := range c.Properties {
		if name, found := strings.CutPrefix(key, "tblprops."); found && strings.HasPrefix(name, "orc.") {
			table.Parameters[name] = value
		}
	}
	c.layout, c.format, err = c.session.Format(table, p.Storage)
	return err
}

// deltas returns the parts that are neither the base nor the originals.
func deltas(parts []*acid.Part) []*acid.Part {
	if len(parts) > 0 && parts[0].Kind < acid.Delta {
		return parts[1:]
	}
	return parts
}

// major writes a base of all the rows that are left.
func (c *compaction) major(ctx context.Context) error {
	d := c.directory
	if len(d.Deletes) == 0 && (len(d.Data) == 0 || len(d.Data) == 1 && d.Data[0].Kind == acid.Base) {
		return errNothingToMerge
	}
	return c.mergeRows(ctx, acid.Folder{Kind: acid.Base, Max: c.LastWrite, Compaction: c.Transaction}, d)
}

// minor writes one delta of all the deltas' rows, and one of all their deletes.
func (c *compaction) minor(ctx context.Context) error {
	inserts, deletes := deltas(c.directory.Data), c.directory.Deletes
	if len(inserts) < 2 && len(deletes) < 2 {
		return errNothingToMerge
	}
	folder := acid.Folder{Kind: acid.Delta, Min: c.LastWrite, Statement: acid.NoStatement, Compaction: c.Transaction}
	for _, part := range slices.Concat(inserts, deletes) {
		folder.Min, folder.Max = min(folder.Min, part.Min), min(max(folder.Max, part.Max), c.LastWrite)
	}
	if len(inserts) > 0 {
		rows := *c.directory
		rows.Data, rows.Deletes = inserts, nil
		if err := c.mergeRows(ctx, folder, &rows); err != nil {
			return err
		}
	}
	if folder.Kind = acid.DeleteDelta; len(deletes) == 0 {
		return nil
	}
	return c.mergeDeletes(ctx, folder)
}

func (c *compaction) mergeRows(ctx context.Context, folder acid.Folder, d *acid.Directory) error {
	if err := c.target.AddDelta(c.values, folder); err != nil {
		return err
	}
	out := &output{compaction: c, folder: folder, newWriter: c.format.NewWriter}
	source, request := c.format, acid.FirstColumns(len(c.layout.Columns))
	switch input := c.layout.InputFormat; {
	case c.table.IsUpdatable():
		source, request = acid.NewTable(ctx, c.layout, d), acid.FirstColumns(len(c.layout.Columns)+1)
		out.newWriter = func(w io.Writer) (format.Writer, error) { return acid.NewCopyWriter(c.layout, w) }
	case input != formats.ORCInput && input != formats.ParquetInput || len(c.table.Storage.SortColumns) > 0:
		// Reading and writing these could lose their order, or what a SerDe cannot parse.
		return c.target.CopyAll(c.values, folder.String(), d.Files())
	}
	for bucket, files := range acid.ByBucket(d.Files()) {
		if !c.table.IsUpdatable() && len(c.table.Storage.BucketColumns) == 0 {
			bucket = 0
		}
		if err := acid.ReadAll(ctx, source, files, request, func(b *batch.Batch) error { return out.write(bucket, b) }); err != nil {
			return err
		}
	}
	return out.finish()
}

func (c *compaction) mergeDeletes(ctx context.Context, folder acid.Folder) error {
	if err := c.target.AddDelta(c.values, folder); err != nil {
		return err
	}
	out := &output{compaction: c, folder: folder}
	out.newWriter = func(w io.Writer) (format.Writer, error) { return acid.NewDeleteWriter(c.layout, w, folder.Max) }
	if err := c.directory.DeletedRows(ctx, c.layout, out.write); err != nil {
		return err
	}
	return out.finish()
}

// An output writes the files of a folder, one bucket after another.
type output struct {
	*compaction
	folder    acid.Folder
	newWriter func(io.Writer) (format.Writer, error)

	bucket int
	file   *catalog.File
	writer format.Writer
}

func (o *output) write(bucket int, b *batch.Batch) (err error) {
	if o.writer == nil || bucket != o.bucket {
		if err := o.finish(); err != nil {
			return err
		}
		name := warehouse.DataFileName(bucket, o.format.Extension())
		if o.bucket = bucket; o.table.IsUpdatable() {
			name = acid.BucketFileName(bucket)
		}
		if o.file, err = o.target.CreateNamed(o.values, filepath.Join(o.folder.String(), name)); err != nil {
			return err
		}
		if o.writer, err = o.newWriter(o.file); err != nil {
			return err
		}
	}
	return o.writer.Write(b)
}

func (o *output) finish() error {
	if o.writer == nil {
		return nil
	}
	writer := o.writer
	o.writer = nil
	return errors.Join(writer.Finish(), o.file.Finish(catalog.UnknownRows))
}
