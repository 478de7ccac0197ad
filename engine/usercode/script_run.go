package usercode

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/usercode/child"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// A scriptRun is a running script, and the reader of its rows. A goroutine feeds it, and the pipes set the pace.
type scriptRun struct {
	*script
	ctx           context.Context
	dir           string
	process       *child.Process
	stdin, stdout *os.File
	rows          batch.Reader
	stopWatching  func() bool

	feeding  sync.WaitGroup
	fed      chan error
	fedBytes int
	lastFed  atomic.Int64 // when the script last took input, in Unix nanoseconds
	starved  atomic.Bool  // the script's input is still being computed
}

func (r *scriptRun) start() (err error) {
	spec := r.spec
	if r.dir, err = newFolder(r.runtime.dir, "script"); err != nil {
		return err
	}
	if _, err = r.provide(r.dir, r.added()); err != nil {
		return err
	}
	var inErr, outErr error
	spec.Dir = r.dir
	spec.Stdin, r.stdin, inErr = os.Pipe()
	r.stdout, spec.Stdout, outErr = os.Pipe()
	if err = errors.Join(inErr, outErr); err == nil {
		r.process, err = child.Start(spec)
	}
	if err != nil {
		r.closePipes()
		return err
	}
	r.rows = r.output.Stream(io.NopCloser(scriptOutput{r}), r.columns)
	r.stopWatching = context.AfterFunc(r.ctx, r.stop)
	return nil
}

func (r *scriptRun) closePipes() { _, _ = r.stdin.Close(), r.stdout.Close() } // Either may be closed already.

func (r *scriptRun) stop() {
	r.process.Kill()
	r.closePipes()
}

func (r *scriptRun) timeout() time.Duration { return settings.UserCodeTimeout.Get(r.runtime.server) }

// feed writes rows to the script until they end or it takes no more.
func (r *scriptRun) feed(rows *batch.Batch, input batch.Reader) (err error) {
	defer func() { err = errors.Join(err, input.Close()) }()
	defer r.stdin.Close()
	defer hiveerr.Recover(&err)
	lines, err := r.input.NewWriter(scriptInput{r})
	for err == nil {
		if err = lines.Write(rows); err == nil {
			r.starved.Store(true)
			rows, err = input.Next()
			r.lastFed.Store(time.Now().UnixNano())
			r.starved.Store(false)
		}
	}
	if err == io.EOF { //nolint:errorlint // A reader never wraps it.
		return lines.Finish()
	}
	return err
}

type scriptInput struct{ *scriptRun }

// pipeCapacity is how much input fits in a pipe, so that nobody can tell whether a script that ends has read it.
const pipeCapacity = 64 << 10

func (in scriptInput) Write(data []byte) (int, error) {
	n, err := in.stdin.Write(data)
	in.lastFed.Store(time.Now().UnixNano())
	if in.fedBytes += len(data); errors.Is(err, syscall.EPIPE) && in.fedBytes <= pipeCapacity {
		return len(data), nil
	}
	return n, err
}

type scriptOutput struct{ *scriptRun }

// Read fails once the script has neither read nor written for the time limit, though it had input to read.
func (out scriptOutput) Read(data []byte) (int, error) {
	deadline := time.Now().Add(out.timeout())
	for time.Now().Before(deadline) {
		if err := out.stdout.SetReadDeadline(deadline); err != nil {
			return 0, err
		}
		if n, err := out.stdout.Read(data); !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		active := time.Now()
		if !out.starved.Load() {
			active = time.Unix(0, max(out.lastFed.Load(), out.process.LastHeard().UnixNano()))
		}
		deadline = active.Add(out.timeout())
	}
	return 0, out.process.Fail("was silent for %v (%s)", out.timeout(), settings.UserCodeTimeout.Name)
}

func (r *scriptRun) Next() (*batch.Batch, error) {
	rows, err := r.rows.Next()
	if err == io.EOF { //nolint:errorlint // A reader never wraps it.
		err = r.outcome()
	}
	if err != nil && r.ctx.Err() != nil {
		err = context.Cause(r.ctx)
	}
	return rows, err
}

// outcome, once the script's output has ended, returns io.EOF if all went well.
func (r *scriptRun) outcome() error {
	if err := r.process.Wait(r.timeout()); err != nil {
		return err
	}
	r.process.Kill() // What it left running must not hold its input open.
	err := <-r.fed
	r.fed <- err
	switch {
	case !errors.Is(err, syscall.EPIPE) && err != nil:
		return err
	case err != nil && !settings.PartialConsumption.Get(r.settings):
		return r.process.Fail("ended before it had read all its input, which SET %s=true allows", settings.PartialConsumption.Name)
	}
	return io.EOF
}

func (r *scriptRun) Close() error {
	r.stopWatching()
	r.stop()
	r.feeding.Wait()
	return errors.Join(r.rows.Close(), os.RemoveAll(r.dir))
}
