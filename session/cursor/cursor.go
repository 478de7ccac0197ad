// Package cursor stands between a running query and the client that pages through its result.
//
// One goroutine fills a cursor, turning rows into the form that clients get while the client works on earlier ones.
// It stays a bounded distance ahead. Rows wait on disk, so memory does not grow with the result, and they stay
// there, so the client can start again.
package cursor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

const (
	headBytes      = 512 << 10 // a smaller result never touches the disk
	readAheadBytes = 32 << 20
	pageBytes      = 8 << 20 // clients refuse frames of twice this
)

var errClosed = errors.New("the result is closed")

// A Cursor is a result set and a client's position in it.
type Cursor struct {
	fields []types.Field
	spool  spool

	mu       sync.Mutex
	reserved int64 // positions in the spool's stream: the end of the block being written,
	written  int64 // the end of the last complete block,
	read     int64 // and the end of the block that the client is in
	end      error // io.EOF, or why there will be no more rows

	produced, consumed chan struct{} // each wakes the other side

	fetching sync.Mutex // guards the rest
	buffer   []byte
	current  block
	fetched  int64
	closed   bool
}

// New returns an empty cursor whose spool is a file of at most spoolBytes in dir.
func New(fields []types.Field, dir string, spoolBytes int64) *Cursor {
	return &Cursor{
		fields: fields, spool: spool{dir: dir, capacity: spoolBytes},
		produced: make(chan struct{}, 1), consumed: make(chan struct{}, 1),
	}
}

// Of returns a cursor over rows that are already in memory and have no time zone.
func Of(fields []types.Field, rows *batch.Batch) *Cursor {
	c := New(fields, "", 0)
	c.spool.head = appendBlock(nil, rows, time.UTC)
	c.written, c.end = int64(len(c.spool.head)), io.EOF
	return c
}

// Fields returns the result's columns.
func (c *Cursor) Fields() []types.Field { return c.fields }

// Fill reads rows to their end. If they are more than a few, it calls streaming, after which the cursor may be
// fetched from, and keeps pace with the client until hurry is closed. Call End afterwards.
func (c *Cursor) Fill(ctx context.Context, rows batch.Reader, zone *time.Location, hurry <-chan struct{}, streaming func()) error {
	var data []byte
	for {
		b, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		data = appendBlock(data[:0], b, zone)
		if streaming != nil && len(c.spool.head)+len(data) <= headBytes {
			c.spool.head = append(c.spool.head, data...)
			c.reserved, c.written = int64(len(c.spool.head)), int64(len(c.spool.head))
			continue
		}
		if err := c.append(ctx, data, hurry); err != nil {
			return err
		}
		if streaming != nil {
			streaming()
			streaming = nil
		}
	}
}

func (c *Cursor) append(ctx context.Context, data []byte, hurry <-chan struct{}) error {
	hurried := false
	for !c.reserve(int64(len(data)), hurried) {
		if hurried || int64(len(data)) > c.spool.capacity {
			return fmt.Errorf("the rows not yet fetched are over the spool's limit of %d bytes", c.spool.capacity)
		}
		select {
		case <-c.consumed:
		case <-hurry:
			hurried = true
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if err := c.spool.write(data, c.written); err != nil {
		return err
	}
	c.mu.Lock()
	c.written = c.reserved
	c.mu.Unlock()
	wake(c.produced)
	return ctx.Err()
}

// reserve takes the next bytes of the spool, unless the client is too far behind.
func (c *Cursor) reserve(size int64, hurried bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	unread := c.written - max(c.read, int64(len(c.spool.head)))
	if unread+size > c.spool.capacity || unread > readAheadBytes && !hurried {
		return false
	}
	c.reserved = c.written + size
	return true
}

func wake(side chan struct{}) {
	select {
	case side <- struct{}{}:
	default:
	}
}

// End says that no more rows will come. Unless err is nil, the client gets it after those that did.
func (c *Cursor) End(err error) {
	if err == nil {
		err = io.EOF
	}
	c.mu.Lock()
	c.end = err
	c.mu.Unlock()
	wake(c.produced)
}

// Fetch fills the page with the next rows, or with the first. It waits for maxRows of them, and gives fewer only
// at the end or when they are very wide.
func (c *Cursor) Fetch(ctx context.Context, page *Page, fromStart bool, maxRows int) error {
	c.fetching.Lock()
	defer c.fetching.Unlock()
	if c.closed {
		return errClosed
	}
	if fromStart {
		if err := c.rewind(); err != nil {
			return err
		}
	}
	page.reset(c.fields, c.fetched)
	for room := pageBytes; page.Len < maxRows && room > 0; {
		if c.current.rows == 0 {
			if err := c.nextBlock(ctx); errors.Is(err, io.EOF) {
				break
			} else if err != nil && page.Len == 0 {
				return err
			} else if err != nil {
				break // The rows taken are not lost, and the next fetch meets the error again.
			}
		}
		n := min(c.current.rows, maxRows-page.Len, room/c.current.rowBytes+1)
		c.current.moveTo(page, n)
		room -= n * c.current.rowBytes
	}
	c.fetched += int64(page.Len)
	return nil
}

func (c *Cursor) rewind() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reserved-int64(len(c.spool.head)) > c.spool.capacity {
		return fmt.Errorf("cannot fetch from the start of a result that is over the spool's limit of %d bytes", c.spool.capacity)
	}
	c.read, c.fetched, c.current.rows = 0, 0, 0
	return nil
}

func (c *Cursor) nextBlock(ctx context.Context) error {
	if err := c.awaitBlock(ctx); err != nil {
		return err
	}
	var header [numberSize]byte
	if err := c.spool.read(header[:], c.read); err != nil {
		return err
	}
	size := int(order.Uint64(header[:]))
	c.buffer = slices.Grow(c.buffer[:0], size)[:size]
	if err := c.spool.read(c.buffer, c.read+numberSize); err != nil {
		return err
	}
	c.current.parse(c.buffer)
	c.mu.Lock()
	c.read += int64(numberSize + size)
	c.mu.Unlock()
	wake(c.consumed)
	return nil
}

func (c *Cursor) awaitBlock(ctx context.Context) error {
	for {
		c.mu.Lock()
		ready, end := c.read < c.written, c.end
		c.mu.Unlock()
		if ready {
			return nil
		} else if end != nil {
			return end
		}
		select {
		case <-c.produced:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Close frees the spool. Call End first.
func (c *Cursor) Close() error {
	c.fetching.Lock()
	defer c.fetching.Unlock()
	if c.closed = true; c.spool.file != nil {
		return c.spool.file.Close()
	}
	return nil
}
