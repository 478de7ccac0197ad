// Package child runs a user's program so that it ends, with all that it starts, when the server says so or dies.
package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
)

// A Spec describes a program to run.
type Spec struct {
	Name string // starts the sentence of an error: The script 'cat'
	Args []string
	// Dir is the program's working folder, its home, its place for temporary files and the first place in its PATH.
	Dir string
	// Env has NAME=value entries. Of the server's environment the program gets only PATH and TZ.
	Env    []string
	Memory int64 // bytes of data for each process; 0 for no limit
	// Start closes Stdin, Stdout and Files, which become the descriptors from 3 on.
	// With no standard output of its own, the program's goes to the tail.
	Stdin, Stdout *os.File
	Files         []*os.File
}

// A Process is a running program. Its methods are safe for concurrent use.
type Process struct {
	name   string
	stderr tail
	exited chan struct{}
	status error // set before exited is closed
	kill   func()
}

// keeperScript leads the program's process group, and kills the group when its input ends. The server holds the other
// end of that input, so this happens however the server ends.
const keeperScript = "read -r _; kill -s KILL 0"

// Start runs a program. The caller must Kill it, even if it has ended.
func Start(spec Spec) (*Process, error) {
	defer func() {
		for _, file := range append(spec.Files, spec.Stdin, spec.Stdout) {
			_ = file.Close() // The program has its own copy, and a nil file only gives an error.
		}
	}()
	keeper := exec.Command("/bin/sh", "-c", keeperScript) //nolint:noctx // Its input is its lifetime.
	keeper.Env, keeper.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	leash, err := keeper.StdinPipe()
	if err == nil {
		err = keeper.Start()
	}
	if err != nil {
		return nil, err
	}
	p := &Process{name: spec.Name, exited: make(chan struct{})}
	p.kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-keeper.Process.Pid, syscall.SIGKILL) // The group lasts until Wait, so the number is still its own.
		_, _ = leash.Close(), keeper.Wait()
	})
	cmd := spec.command(&p.stderr)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: keeper.Process.Pid}
	if err := cmd.Start(); err != nil {
		p.kill()
		return nil, hiveerr.UserCodeFailed.New("%s could not start: %v", spec.Name, err)
	}
	go func() {
		defer close(p.exited)
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.status = err
		}
	}()
	return p, nil
}

func (s Spec) command(stderr *tail) *exec.Cmd {
	script := `exec "$@"`
	if s.Memory > 0 {
		script = "ulimit -d " + strconv.FormatInt(s.Memory>>10, 10) + "; " + script
	}
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "sh"}, s.Args...)...) //nolint:gosec,noctx // Running it is the purpose.
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = s.Dir, stderr, stderr, s.Files
	cmd.Env = []string{"PATH=" + s.Dir + ":" + os.Getenv("PATH"), "HOME=" + s.Dir, "TMPDIR=" + s.Dir, "LANG=C.UTF-8"}
	if zone, ok := os.LookupEnv("TZ"); ok {
		cmd.Env = append(cmd.Env, "TZ="+zone)
	}
	cmd.Env = append(cmd.Env, s.Env...)
	if s.Stdin != nil {
		cmd.Stdin = s.Stdin
	}
	if s.Stdout != nil {
		cmd.Stdout = s.Stdout
	}
	cmd.WaitDelay = time.Second // What the program left running may hold its standard error open.
	return cmd
}

// Kill ends the program and all that it started, and waits for the program.
func (p *Process) Kill() {
	p.kill()
	<-p.exited
}

// Wait returns nil if the program ends well within a time, and else kills it and returns its failure.
func (p *Process) Wait(limit time.Duration) error {
	select {
	case <-p.exited:
	case <-time.After(limit):
		return p.Fail("did not end within %v", limit)
	}
	if p.status != nil {
		return p.Fail("ended with %v", p.status)
	}
	return nil
}

// Exited reports whether the program has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Fail kills the program, and returns an error that says what it did, with the tail of its standard error.
func (p *Process) Fail(format string, args ...any) error {
	p.Kill()
	message := p.name + " " + fmt.Sprintf(format, args...)
	if text := p.stderr.String(); text != "" {
		message += ". Its standard error ends: " + text
	}
	return hiveerr.UserCodeFailed.New("%s", message)
}

// LastHeard returns when the program last wrote to its standard error.
func (p *Process) LastHeard() time.Time {
	p.stderr.mu.Lock()
	defer p.stderr.mu.Unlock()
	return p.stderr.written
}

// Forget drops what the program has written to its standard error so far.
func (p *Process) Forget() {
	p.stderr.mu.Lock()
	defer p.stderr.mu.Unlock()
	p.stderr.text = nil
}

const tailSize = 2000

// A tail keeps the end of what is written to it.
type tail struct {
	mu      sync.Mutex
	text    []byte
	written time.Time
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text, t.written = append(t.text, data...), time.Now()
	t.text = t.text[max(len(t.text)-tailSize, 0):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return convert.ValidText(strings.TrimSpace(string(t.text)))
}
