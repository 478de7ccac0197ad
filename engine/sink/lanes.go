package sink

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

const (
	maxLanes   = 4
	queueDepth = 4
)

// lanes are the goroutines that encode a target's files, beside the query that gives the rows.
// All the pieces of a destination go through one lane, in order.
type lanes struct {
	write   *write
	folder  *catalog.Target
	spill   *spill
	columns []types.Field

	queues  []chan piece
	free    chan *batch.Batch
	running sync.WaitGroup
	ctx     context.Context
	cancel  context.CancelCauseFunc

	buffered atomic.Int64 // by all open files
	limit    int64
}

// A piece is a destination's next rows: first those on disk, then those in memory, which may be nil.
type piece struct {
	destination *destination
	spilled     []extent
	rows        *batch.Batch
	size        int64
	last        bool
}

// A file is a destination's open file.
type file struct {
	staged   *catalog.File
	writer   format.Writer
	rows     catalog.Rows
	buffered int64
}

// newLanes starts the lanes. The context that it returns ends when one of them fails.
func newLanes(ctx context.Context, w *write, folder *catalog.Target, s *spill, columns []types.Field, limit int64) (*lanes, context.Context) {
	l := &lanes{write: w, folder: folder, spill: s, columns: columns, limit: limit, free: make(chan *batch.Batch, maxLanes*queueDepth)}
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	for range min(runtime.GOMAXPROCS(0), maxLanes) {
		queue := make(chan piece, queueDepth)
		l.queues = append(l.queues, queue)
		l.running.Go(func() {
			for p := range queue {
				if err := l.take(p); err != nil {
					l.cancel(err)
				}
			}
		})
	}
	return l, l.ctx
}

// stop waits for the lanes to write what they were sent, or to drop it after an error. It returns the first error.
func (l *lanes) stop(err error) error {
	if err != nil {
		l.cancel(err)
	}
	for _, queue := range l.queues {
		close(queue)
	}
	l.running.Wait()
	defer l.cancel(nil)
	return context.Cause(l.ctx)
}

// emptyBatch returns a batch of no rows. Only a stream gets a used one, whose spare room no limit counts.
func (l *lanes) emptyBatch(streaming bool) *batch.Batch {
	if streaming {
		select {
		case b := <-l.free:
			b.Reset(0)
			return b
		default:
		}
	}
	return batch.New(l.columns, 0)
}

func (l *lanes) take(p piece) (err error) {
	defer hiveerr.Recover(&err)
	d := p.destination
	for _, extent := range p.spilled {
		rows, err := l.spill.read(extent, l.columns)
		if err == nil {
			err = l.add(d, rows, extent.rawSize)
		}
		if err != nil {
			return err
		}
	}
	if p.rows != nil {
		if err := l.add(d, p.rows, p.size); err != nil {
			return err
		}
		select {
		case l.free <- p.rows:
		default:
		}
	}
	if p.last && d.file != nil && l.ctx.Err() == nil {
		return l.finish(d)
	}
	return nil
}

func (l *lanes) add(d *destination, rows *batch.Batch, size int64) error {
	if err := context.Cause(l.ctx); err != nil {
		return err
	}
	if d.file == nil {
		if err := l.open(d); err != nil {
			return err
		}
	}
	f := d.file
	if err := f.writer.Write(rows); err != nil {
		return err
	}
	f.rows.Count += int64(rows.Len)
	f.rows.RawSize += size
	before := f.buffered
	f.buffered = f.writer.Buffered()
	if l.buffered.Add(f.buffered-before) > l.limit && f.buffered >= l.limit/(maxStreams+maxLanes) {
		return l.finish(d)
	}
	return nil
}

func (w *write) countFile() error {
	if most := settings.MaxCreatedFiles.Get(w.session.Settings); w.files.Add(1) > most {
		return hiveerr.TooManyFiles.New("the statement would write more than the %d that %s allows", most, settings.MaxCreatedFiles.Name)
	}
	return nil
}

func (l *lanes) open(d *destination) error {
	if err := l.write.countFile(); err != nil {
		return err
	}
	staged, writer, err := d.partition.target.newFile(l.folder, d)
	if err == nil {
		d.file = &file{staged: staged, writer: writer}
	}
	return err
}

func (l *lanes) finish(d *destination) error {
	f := d.file
	d.file = nil
	l.buffered.Add(-f.buffered)
	if err := f.writer.Finish(); err != nil {
		return err
	}
	return f.staged.Finish(f.rows)
}
