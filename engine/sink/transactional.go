package sink

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/format"
)

// deleteTarget compiles a sink of ROW__IDs, which a delete delta holds in order.
func (c Compiler) deleteTarget(sink *plan.Sink) (*target, error) {
	t := &target{sink: sink, object: task.Table(sink.Table), columns: sink.Fields[:1]}
	t.input = &plan.Sort{Input: sink.Input, Keys: []plan.SortKey{{Expr: sink.Input.Columns()[0]}}}
	t.object.Access = task.Updates
	var err error
	t.encoding, err = encodingOf(c.Session, sink.Table, sink.Table.Storage)
	return t, err
}

// changesRows reports whether the sink's rows are of partitions that the statement has read.
func (t *target) changesRows() bool { return t.sink.Delete || t.sink.Update }

// bucketOfDelete returns the bucket of the row that a row of ROW__IDs names.
func bucketOfDelete(b *batch.Batch, row int) int {
	return acid.DecodeBucket(b.Columns[0].Children[1].Ints[row])
}

// newFile starts a destination's next file.
func (t *target) newFile(folder *catalog.Target, d *destination) (*catalog.File, format.Writer, error) {
	p := d.partition
	if table := folder.Table(); table == nil || !table.IsUpdatable() {
		staged, err := folder.Create(p.values, d.number, p.extension)
		if err != nil {
			return nil, nil, err
		}
		writer, err := p.format.NewWriter(staged)
		return staged, writer, err
	}
	staged, err := folder.CreateNamed(p.values, acid.BucketFileName(d.number))
	if err != nil {
		return nil, nil, err
	}
	var writer format.Writer
	if delta := folder.Delta(); t.sink.Delete {
		writer, err = acid.NewDeleteWriter(p.layout, staged, delta.Max)
	} else {
		d.counter.Write, d.counter.Bucket = delta.Max, acid.EncodeBucket(d.number, delta.Statement)
		writer, err = acid.NewInsertWriter(p.layout, staged, &d.counter)
	}
	return staged, writer, err
}

// storedValues returns the values of the partition from which rows with these came. The catalog may spell a
// number or a date otherwise than a query does, as in month=01.
func (r *router) storedValues(values []string) ([]string, error) {
	table := r.target.sink.Table
	if r.scanned == nil {
		r.scanned = map[string][]*metastore.Partition{}
		for _, scan := range plan.Scans(r.target.input) {
			if scan.Table.QualifiedName() == table.QualifiedName() {
				if err := r.noteScanned(scan.Partitions); err != nil {
					return nil, err
				}
			}
		}
	}
	found := r.scanned[table.PartitionName(values)]
	for _, p := range found {
		if p.Name != found[0].Name {
			return nil, hiveerr.Semantic("Cannot change rows of %s: its partitions %s and %s have the same values", table.QualifiedName(), found[0].Name, p.Name)
		}
	}
	if len(found) == 0 {
		return values, nil
	}
	return found[0].Values, nil
}

func (r *router) noteScanned(partitions []*metastore.Partition) error {
	s, table := r.write.session, r.target.sink.Table
	keys := batch.New(r.target.sink.Fields[len(r.target.columns):], 1).Columns
	spelled := make([]string, len(keys))
	for _, p := range partitions {
		for i, key := range keys {
			if spelled[i] = p.Values[i]; spelled[i] == settings.DefaultPartitionName.Get(s.Settings) {
				continue
			}
			if err := convert.Vector(task.Lines(p.Values[i : i+1]).Columns[0], key, s.Zone); err != nil {
				return err
			}
			spelled[i] = string(r.appendValue(nil, key, 0))
		}
		name := table.PartitionName(spelled)
		r.scanned[name] = append(r.scanned[name], p)
	}
	return nil
}
