package sink

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/bucket"
)

const (
	// pieceRows is how many rows a destination collects before they go to its file.
	pieceRows = 2 * batch.MaxRows
	// maxStreams is how many destinations are written while the query runs. Each open file has buffers of its own,
	// so the rows of any others wait, in memory or on disk, and their files are written one after another.
	maxStreams = 16
	// spreadAfter is how many rows go to one file before the rest are spread over a file for each lane.
	spreadAfter = 1 << 18
)

// A router sorts the rows of one target into destinations, and hands them to the lanes that write files.
type router struct {
	ctx    context.Context
	write  *write
	target *target
	folder *catalog.Target
	lanes  *lanes
	spill  spill

	partitions   map[string]*partition             // by their dynamic keys
	scanned      map[string][]*metastore.Partition // see storedValues
	destinations []*destination
	streams      int
	rows         int64
	held         int64 // the bytes that destinations have collected
	heldLimit    int64
	mayStripe    bool

	// mixed gathers batches once there are many destinations, so that each is given more than a row at a time.
	mixed     *batch.Batch
	mixedSize int64

	// Scratch space for one batch.
	touched []*destination
	key     []byte
	hashed  []*batch.Vector
}

// A partition is a folder that takes rows; an unpartitioned target has one.
type partition struct {
	target *target
	values []string
	encoding
	destinations map[int]*destination
}

// A destination is one bucket of one partition. It becomes one file, unless memory runs short.
type destination struct {
	partition *partition
	number    int
	lane      int
	streaming bool
	selected  []int32 // its rows of the batch in hand
	spilled   []extent
	collected *batch.Batch
	size      int64 // of what is collected

	// Its lane's alone.
	file    *file
	counter acid.Counter
}

func newRouter(ctx context.Context, w *write, t *target, folder *catalog.Target) *router {
	memory := settings.WriteMemory.Get(w.session.Settings)
	r := &router{
		write: w, target: t, folder: folder, spill: spill{folder: w.session.Catalog.ScratchDir()},
		partitions: map[string]*partition{}, heldLimit: memory / 4,
		mayStripe: !t.isDynamic() && !isOrdered(t.input),
	}
	r.lanes, r.ctx = newLanes(ctx, w, folder, &r.spill, t.columns, memory)
	return r
}

func (r *router) run() (err error) {
	defer r.spill.close()
	defer func() { err = r.lanes.stop(err) }()
	defer hiveerr.Recover(&err)
	rows, err := r.write.session.Engine.Run(engine.TakingAll(r.ctx), r.target.input)
	if err == nil {
		err = task.Drain(rows, r.take)
	}
	if err == nil && r.mixed != nil {
		err = r.route(r.mixed)
	}
	// Streams end first, which frees their memory for the others.
	for _, streaming := range []bool{true, false} {
		for _, d := range r.destinations {
			if err == nil && d.streaming == streaming {
				err = r.send(d, true)
			}
		}
	}
	return err
}

func (r *router) take(b *batch.Batch) error {
	if len(r.destinations) <= maxStreams {
		return r.route(b)
	}
	if r.mixed == nil {
		r.mixed = &batch.Batch{}
		for _, column := range b.Columns {
			r.mixed.Columns = append(r.mixed.Columns, batch.NewVector(column.Type, 0))
		}
	}
	if r.mixedSize += appendRows(r.mixed, b, everyRow[:b.Len]); r.mixedSize < r.heldLimit/2 && r.mixed.Len < 128*len(r.destinations) {
		return nil
	}
	defer r.mixed.Reset(0)
	r.mixedSize = 0
	return r.route(r.mixed)
}

var everyRow = func() (rows [batch.MaxRows]int32) {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

func (r *router) route(b *batch.Batch) (err error) {
	keys := b.Columns[len(r.target.columns):]
	stripe := 0
	if r.mayStripe && r.rows >= spreadAfter {
		stripe = int(r.rows / (4 * pieceRows) % int64(len(r.lanes.queues)))
	}
	var p *partition
	var d *destination
	for row := range b.Len {
		if p == nil || len(keys) > 0 && !sameKeys(keys, row) {
			if p, err = r.partitionOf(keys, row); err != nil {
				return err
			}
		}
		number := stripe
		if r.target.sink.Delete {
			number = bucketOfDelete(b, row)
		} else if p.buckets > 0 {
			number = r.bucketOf(p, b, row)
		}
		if d == nil || d.partition != p || d.number != number {
			if d = r.destinationOf(p, number); len(d.selected) == 0 {
				r.touched = append(r.touched, d)
			}
		}
		d.selected = append(d.selected, int32(row))
	}
	r.rows += int64(b.Len)
	return r.collect(b)
}

// sameKeys reports whether a row is plainly in the partition of the one before it.
func sameKeys(keys []*batch.Vector, row int) bool {
	for _, v := range keys {
		same := len(v.Ints) > 0 && v.Ints[row] == v.Ints[row-1] || len(v.Strings) > 0 && v.Strings[row] == v.Strings[row-1]
		if !same || v.IsNull(row) != v.IsNull(row-1) {
			return false
		}
	}
	return true
}

func (r *router) partitionOf(keys []*batch.Vector, row int) (*partition, error) {
	r.key = r.key[:0]
	for _, v := range keys {
		start := len(r.key)
		r.key = r.appendValue(r.key, v, row)
		r.key = binary.LittleEndian.AppendUint32(r.key, uint32(len(r.key)-start))
	}
	if p := r.partitions[string(r.key)]; p != nil {
		return p, nil
	}
	s := r.write.session
	for _, limit := range []settings.Key[int64]{settings.MaxDynamicPartitions, settings.MaxDynamicPartitionsPerNode} {
		if most := limit.Get(s.Settings); len(keys) > 0 && !r.target.changesRows() && int64(len(r.partitions)) >= most {
			return nil, hiveerr.TooManyDynamicPartitions.New("%s would get more than %d. To allow more, raise both %s and %s.",
				r.target.name(), most, settings.MaxDynamicPartitions.Name, settings.MaxDynamicPartitionsPerNode.Name)
		}
	}
	p := &partition{target: r.target, values: slices.Clone(r.target.sink.StaticPartition), destinations: map[int]*destination{}}
	for _, v := range keys {
		p.values = append(p.values, string(r.appendValue(nil, v, row)))
	}
	r.partitions[string(r.key)] = p
	var err error
	if len(keys) > 0 && r.target.changesRows() {
		if p.values, err = r.storedValues(p.values); err != nil {
			return nil, err
		}
	}
	p.encoding, err = r.target.encodingIn(s, r.folder, p.values)
	return p, err
}

// appendValue spells a dynamic partition's value as Hive does in a folder's name.
func (r *router) appendValue(dst []byte, v *batch.Vector, row int) []byte {
	start := len(dst)
	switch {
	case v.IsNull(row):
	case v.Type.Kind == types.KindDecimal:
		dst = convert.AppendShortDecimal(dst, v.Decimals[row], v.Type.Scale)
	case v.Type.Kind == types.KindTimestamp:
		dst = convert.AppendTimestamp(dst, v.Times[row])
	default:
		dst = convert.AppendText(dst, v, row, r.write.session.Zone)
	}
	if len(dst) == start {
		return append(dst, settings.DefaultPartitionName.Get(r.write.session.Settings)...)
	}
	return dst
}

func (r *router) bucketOf(p *partition, b *batch.Batch, row int) int {
	r.hashed = r.hashed[:0]
	for _, column := range p.hashed {
		r.hashed = append(r.hashed, b.Columns[column])
	}
	return bucket.Number(bucket.Hash(p.version, r.hashed, row), p.buckets)
}

func (r *router) destinationOf(p *partition, number int) *destination {
	d := p.destinations[number]
	if d == nil {
		d = &destination{partition: p, number: number, lane: len(r.destinations) % len(r.lanes.queues)}
		p.destinations[number], r.destinations = d, append(r.destinations, d)
	}
	return d
}

// collect copies the selected rows of a batch, which is only lent, to their destinations.
func (r *router) collect(b *batch.Batch) error {
	for _, d := range r.touched {
		if d.collected == nil {
			d.collected = r.lanes.emptyBatch(d.streaming)
		}
		size := appendRows(d.collected, b, d.selected)
		d.selected, d.size, r.held = d.selected[:0], d.size+size, r.held+size
		if d.collected.Len < pieceRows && d.size < r.heldLimit/maxStreams {
			continue
		}
		if !d.streaming && r.streams < maxStreams {
			d.streaming, r.streams = true, r.streams+1
		}
		if d.streaming {
			if err := r.send(d, false); err != nil {
				return err
			}
		}
	}
	r.touched = r.touched[:0]
	if r.held > r.heldLimit {
		return r.spillAll()
	}
	return nil
}

func (r *router) spillAll() error {
	for _, d := range r.destinations {
		if d.collected == nil {
			continue
		}
		extent, err := r.spill.write(d.collected, d.size)
		if err != nil {
			return err
		}
		d.spilled, d.collected, d.size = append(d.spilled, extent), nil, 0
	}
	r.held = 0
	return nil
}

// send hands what a destination has to its lane.
func (r *router) send(d *destination, last bool) error {
	p := piece{destination: d, spilled: d.spilled, rows: d.collected, size: d.size, last: last}
	r.held -= d.size
	d.spilled, d.collected, d.size = nil, nil, 0
	select {
	case r.lanes.queues[d.lane] <- p:
		return nil
	case <-r.ctx.Done():
		return context.Cause(r.ctx)
	}
}
