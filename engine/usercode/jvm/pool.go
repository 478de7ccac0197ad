// Package jvm runs Hive's Java functions in worker processes, whose source is in the folder worker.
package jvm

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/skepdb/skep/engine/usercode/child"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// A Config is the operator's choices.
type Config struct {
	Java      []string // the command and its options
	ClassPath string   // Hive's jars
	Dir       string   // for the workers' files
	Heap      int64
	Timeout   time.Duration // of one request
}

const (
	maxIdleWorkers = 2
	idleLifetime   = 30 * time.Minute
)

// A Pool starts workers when statements need them, and keeps a few warm.
type Pool struct {
	config Config
	leases chan struct{}

	buildMu sync.Mutex
	command []string // set once the worker's classes are compiled

	mu   sync.Mutex
	idle []*Worker
}

// NewPool starts nothing.
func NewPool(config Config) *Pool {
	return &Pool{config: config, leases: make(chan struct{}, max(8, 2*runtime.GOMAXPROCS(0)))}
}

// Lease gives a worker to one statement. It waits if too many others have one.
func (p *Pool) Lease(ctx context.Context) (*Worker, error) {
	select {
	case p.leases <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if w := p.takeIdle(); w != nil {
		return w, nil
	}
	command, err := p.build(ctx)
	var w *Worker
	if err == nil {
		w, err = startWorker(command, p.config)
	}
	if err != nil {
		<-p.leases
	}
	return w, err
}

func (p *Pool) takeIdle() *Worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 {
		w := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		if w.expiry.Stop(); !w.process.Exited() {
			return w
		}
		w.stop()
	}
	return nil
}

// Release takes back a worker whose statement has ended.
func (p *Pool) Release(w *Worker) {
	defer func() { <-p.leases }()
	healthy := w.reset() == nil
	p.mu.Lock()
	defer p.mu.Unlock()
	if !healthy || len(p.idle) == maxIdleWorkers {
		w.stop()
		return
	}
	p.idle, w.expiry = append(p.idle, w), time.AfterFunc(idleLifetime, func() { p.expire(w) })
}

func (p *Pool) expire(w *Worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.idle, w); i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
		w.stop()
	}
}

// Close ends the idle workers. Release the others first.
func (p *Pool) Close() {
	for w := p.takeIdle(); w != nil; w = p.takeIdle() {
		w.stop()
	}
}

//go:embed worker/*.java
var sources embed.FS

// build compiles the worker against the operator's jars, once, and returns the command that starts it.
func (p *Pool) build(ctx context.Context) ([]string, error) {
	p.buildMu.Lock()
	defer p.buildMu.Unlock()
	if p.command != nil {
		return p.command, nil
	}
	java, classPath, err := p.config.locate()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(p.config.Dir, "worker")
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if err := os.CopyFS(p.config.Dir, sources); err != nil {
		return nil, err
	}
	files, _ := fs.Glob(sources, "worker/*.java") // The pattern is valid.
	javac, err := child.Start(child.Spec{Name: "The compiler of the Java worker", Dir: p.config.Dir, Args: append([]string{
		filepath.Join(filepath.Dir(java), "javac"), "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-cp", classPath,
	}, files...)})
	if err != nil {
		return nil, err
	}
	defer javac.Kill()
	defer context.AfterFunc(ctx, javac.Kill)()
	if err := javac.Wait(max(p.config.Timeout, time.Minute)); err != nil {
		return nil, err
	}
	p.command = slices.Concat([]string{java}, p.config.options(), p.config.Java[1:], []string{"-cp", dir + ":" + classPath, "Worker"})
	return p.command, nil
}

// locate returns the absolute forms of the command and the class path, since a worker has a folder of its own.
func (c Config) locate() (java, classPath string, err error) {
	if c.ClassPath == "" || len(c.Java) == 0 {
		return "", "", hiveerr.Semantic("Java functions need Hive's jars: start the server with %s set to their class path", settings.HiveClassPath.Name)
	}
	if java, err = exec.LookPath(c.Java[0]); err != nil {
		return "", "", hiveerr.Semantic("Java functions need a JDK, whose java command %s names: %v", settings.JavaCommand.Name, err)
	}
	paths := append([]string{java}, filepath.SplitList(c.ClassPath)...)
	for i := range paths {
		if paths[i], err = filepath.Abs(paths[i]); err != nil {
			return "", "", err
		}
	}
	return paths[0], strings.Join(paths[1:], ":"), nil
}

func (c Config) options() []string {
	options := []string{
		"-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8", "-Djava.io.tmpdir=.",
		// Hive reaches into these packages. Java 8 needs no leave, and does not know the option.
		"-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.net=ALL-UNNAMED",
		"--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-opens=java.base/java.util=ALL-UNNAMED",
	}
	if c.Heap > 0 {
		options = append(options, "-Xmx"+strconv.FormatInt(c.Heap>>10, 10)+"k")
	}
	return options
}
