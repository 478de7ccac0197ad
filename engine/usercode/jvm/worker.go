package jvm

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/usercode/child"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// The requests, in the order of Worker.java's.
const (
	opDescribe byte = iota
	opOpen
	opCall
	opFinish
	opReset
	opCompile
)

// maxMessage bounds a request or a reply.
const maxMessage = 1 << 30

// A Worker is one JVM. It serves as many requests at once as it has channels, each of which is two pipes.
type Worker struct {
	process  *child.Process
	dir      string
	timeout  time.Duration
	channels []*channel
	free     chan *channel
	expiry   *time.Timer

	mu      sync.Mutex
	failure error // why the worker was ended
}

type channel struct {
	requests, replies *os.File
	buffer            []byte
}

func startWorker(command []string, config Config) (_ *Worker, err error) {
	count := min(runtime.GOMAXPROCS(0), 16)
	w := &Worker{timeout: config.Timeout, free: make(chan *channel, count)}
	spec := child.Spec{Name: "The Java worker", Args: append(slices.Clip(command), strconv.Itoa(count))}
	if w.dir, err = os.MkdirTemp(config.Dir, "jvm-"); err != nil {
		return nil, err
	}
	for range count {
		theirRequests, requests, requestsErr := os.Pipe()
		replies, theirReplies, repliesErr := os.Pipe()
		c := &channel{requests: requests, replies: replies}
		w.channels, spec.Files = append(w.channels, c), append(spec.Files, theirRequests, theirReplies)
		w.free <- c
		err = errors.Join(err, requestsErr, repliesErr)
	}
	if spec.Dir = w.dir; err == nil {
		w.process, err = child.Start(spec)
	}
	if err != nil {
		w.discard()
		return nil, err
	}
	return w, nil
}

// Dir returns the worker's working folder, which is emptied between statements.
func (w *Worker) Dir() string { return w.dir }

func (w *Worker) stop() {
	w.process.Kill()
	w.discard()
}

func (w *Worker) discard() {
	for _, c := range w.channels {
		_, _ = c.requests.Close(), c.replies.Close()
	}
	_ = os.RemoveAll(w.dir) // The server's end removes what is left.
}

// resetTimeout is how long a statement's functions may take to close.
const resetTimeout = 5 * time.Second

// reset makes the worker forget a statement.
func (w *Worker) reset() error {
	ctx, cancel := context.WithTimeout(context.Background(), resetTimeout)
	defer cancel()
	if err := w.exchange(ctx, opReset, func(*encoder) {}, func(*decoder) {}); err != nil {
		return err
	}
	w.process.Forget()
	entries, err := os.ReadDir(w.dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(w.dir, entry.Name())))
	}
	return err
}

// CompileGroovy writes the classes of a source file beside it.
func (w *Worker) CompileGroovy(ctx context.Context, classPath []string, source string) error {
	return w.exchange(ctx, opCompile, func(e *encoder) { e.texts(classPath).text(source) }, func(*decoder) {})
}

// exchange sends a request and reads its reply. Ending ctx meanwhile ends the worker: nothing else can stop Java code.
func (w *Worker) exchange(ctx context.Context, op byte, write func(*encoder), read func(*decoder)) error {
	c := <-w.free
	defer func() { w.free <- c }()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	request := encoder{append(c.buffer[:0], 0, 0, 0, 0, op)}
	if write(&request); len(request.data) > maxMessage {
		return hiveerr.UserCodeFailed.New("The arguments of a Java function exceed %d MiB for one batch of rows", maxMessage>>20)
	}
	c.buffer = request.data
	stopWatching := context.AfterFunc(ctx, w.process.Kill)
	err := c.roundTrip(time.Now().Add(w.timeout))
	if !stopWatching() {
		w.process.Kill()
		return context.Cause(ctx)
	}
	if err != nil {
		return w.fail(err)
	}
	reply := decoder{data: c.buffer}
	if reply.flag() {
		read(&reply)
	} else {
		err = exception(&reply)
	}
	if reply.damaged || len(reply.data) > 0 {
		return w.fail(errDamaged)
	}
	return err
}

var errDamaged = errors.New("damaged reply")

// roundTrip sends the buffer, whose first bytes it sets to its length, and puts the reply in its place.
func (c *channel) roundTrip(deadline time.Time) error {
	const header = 4
	binary.LittleEndian.PutUint32(c.buffer, uint32(len(c.buffer)-header))
	if err := errors.Join(c.requests.SetDeadline(deadline), c.replies.SetDeadline(deadline)); err != nil {
		return err
	}
	if _, err := c.requests.Write(c.buffer); err != nil {
		return err
	}
	if _, err := io.ReadFull(c.replies, c.buffer[:header]); err != nil {
		return err
	}
	size := int(binary.LittleEndian.Uint32(c.buffer))
	if size > maxMessage {
		return errDamaged
	}
	c.buffer = slices.Grow(c.buffer[:0], size)[:size]
	_, err := io.ReadFull(c.replies, c.buffer)
	return err
}

// fail ends a worker that has broken off an exchange. All its callers get the first one's error.
func (w *Worker) fail(cause error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.failure != nil:
	case errors.Is(cause, os.ErrDeadlineExceeded):
		w.failure = w.process.Fail("gave no answer within %v (%s)", w.timeout, settings.UserCodeTimeout.Name)
	case errors.Is(cause, errDamaged):
		w.failure = w.process.Fail("gave a reply that is damaged, or larger than %d MiB", maxMessage>>20)
	default:
		if w.failure = w.process.Wait(resetTimeout); w.failure == nil {
			w.failure = w.process.Fail("ended in the middle of a statement")
		}
	}
	return w.failure
}

// exception reads what Java threw: Hive's code for a refusal of arguments or else 0, the argument at fault, and the text.
func exception(reply *decoder) error {
	number, arg, text := int32(reply.count()), reply.count(), convert.ValidText(reply.text())
	for _, code := range []hiveerr.Code{hiveerr.WrongArguments, hiveerr.ArgumentCount, hiveerr.ArgumentType} {
		if code.Num == number {
			return &function.ArgumentError{Code: code, Arg: arg, Detail: text}
		}
	}
	return hiveerr.UserCodeFailed.New("%s", text)
}
