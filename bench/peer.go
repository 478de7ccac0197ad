package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// The systems that can be timed.
const (
	skep   = "skep"
	duckDB = "duckdb"
	hive   = "hive"
	spark  = "spark"
	trino  = "trino"
)

var (
	everyPeer = []string{skep, duckDB, hive, spark, trino}
	servers   = []string{skep, hive, spark, trino}
	// hiveServers speak HiveQL and HiveServer2's protocol.
	hiveServers = []string{skep, hive, spark}
)

// A client is one session. Its rows are text, with null for NULL.
type client interface {
	query(sql string) ([][]string, error)
	close()
}

const null = "NULL"

// A peer is a system under test, and a session on it.
type peer struct {
	*lab
	client
	name    string
	process *exec.Cmd // nil for DuckDB, which runs in this process
	exited  chan struct{}
	warm    bool
	flags   []string // further flags for Skep's next start
	logFile string   // has what the server prints
}

// dir holds the peer's catalog. Those of the Java servers outlive the run, as analyzing their tables takes minutes.
func (p *peer) dir() string {
	if p.name == skep || p.name == duckDB {
		return filepath.Join(p.scratch, p.name+"-data")
	}
	return filepath.Join(p.cache, p.name)
}

// ready gives the peer a new session, in an empty database named bench.
func (p *peer) ready() (err error) {
	select {
	case <-p.exited:
		p.stop()
	default:
	}
	if p.client != nil {
		p.client.close()
	}
	if p.process == nil && p.name != duckDB {
		if err = p.start(p.dir()); err == nil && p.name == trino {
			err = p.awaitScans()
		}
	} else {
		p.client, err = p.connect()
	}
	if err != nil {
		return err
	}
	return p.exec("DROP SCHEMA IF EXISTS bench CASCADE", "CREATE SCHEMA bench", "USE bench")
}

// awaitScans waits until Trino has found its own node, which it does some seconds after its first answer.
func (p *peer) awaitScans() (err error) {
	for range 60 {
		err = p.exec("CREATE SCHEMA IF NOT EXISTS bench", "CREATE TABLE IF NOT EXISTS bench.probe AS SELECT 1 AS n", "SELECT n FROM bench.probe")
		if err == nil {
			break
		}
		time.Sleep(time.Second / 2)
	}
	return err
}

// restart is ready in a new process, for a suite that measures memory.
func (p *peer) restart() error {
	p.stop()
	return p.ready()
}

var announcedAddress = regexp.MustCompile(`jdbc:hive2://(127\.0\.0\.1:\d+)`)

// address is where the server listens. Skep takes free ports, and prints them.
func (p *peer) address() string {
	if p.name != skep {
		return "127.0.0.1:" + strconv.Itoa(p.port)
	}
	output, _ := os.ReadFile(p.logFile) // Until it has printed one, connecting fails.
	if match := announcedAddress.FindSubmatch(output); match != nil {
		return string(match[1])
	}
	return "127.0.0.1:0"
}

// connect opens another session, which the caller closes.
func (p *peer) connect() (client, error) {
	switch p.name {
	case duckDB:
		return openDuckDB(p.ctx, p.scratch)
	case trino:
		return &trinoClient{ctx: p.ctx, address: p.address()}, nil
	}
	return dialThrift(p.ctx, p.address())
}

func (p *peer) command(dir string) (*exec.Cmd, error) {
	if p.name != skep {
		arguments := []string{dir, strconv.Itoa(p.port)}
		if p.name == hive {
			arguments = slices.Insert(arguments, 0, "server")
		}
		return exec.Command(filepath.Join("peers", p.name), arguments...), nil
	}
	binary, err := p.skepBinary()
	return exec.Command(binary, append([]string{"serve", "--data", dir, "--port", "0", "--allow-path", p.cache}, p.flags...)...), err
}

// startTimeout leaves a launcher the time to install its server.
const startTimeout = 10 * time.Minute

// start returns when a server whose catalog is in dir has answered its first query.
func (p *peer) start(dir string) error {
	command, err := p.command(dir)
	if err != nil {
		return err
	}
	p.logFile = dir + ".log"
	output, err := os.Create(p.logFile)
	if err != nil {
		return err
	}
	defer output.Close()
	command.Stdout, command.Stderr, command.Env = output, output, append(os.Environ(), "TZ=UTC")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	p.process, p.exited, p.warm = command, exited, false
	go func() {
		_ = command.Wait() // The log says why it ended.
		close(exited)
	}()
	for start := time.Now(); time.Since(start) < startTimeout && p.ctx.Err() == nil; {
		if p.client, err = p.connect(); err == nil {
			if _, err = p.query("SELECT 1"); err == nil {
				return nil
			}
			p.client.close()
		}
		select {
		case <-exited:
			p.client, p.process = nil, nil
			text, _ := os.ReadFile(p.logFile)
			return fmt.Errorf("%s ended at its start: %q", p.name, text[max(len(text)-250, 0):])
		case <-time.After(time.Millisecond + time.Since(start)/100):
		}
	}
	p.client = nil
	p.stop()
	return errors.Join(fmt.Errorf("%s did not start", p.name), err)
}

func (p *peer) stop() {
	if p.client != nil {
		p.client.close()
	}
	if p.process != nil {
		// These fail only if the server has ended already.
		_ = syscall.Kill(-p.process.Process.Pid, syscall.SIGTERM)
		select {
		case <-p.exited:
		case <-time.After(20 * time.Second):
			_ = syscall.Kill(-p.process.Process.Pid, syscall.SIGKILL)
			<-p.exited
		}
	}
	p.client, p.process = nil, nil
}

// exec runs statements that are not timed.
func (p *peer) exec(statements ...string) error {
	for _, sql := range statements {
		if _, err := p.query(sql); err != nil {
			return fmt.Errorf("%.100s: %w", sql, err)
		}
	}
	return nil
}

// dialect returns the peer's own form of a statement, if the pairs of peer and text have one.
func (p *peer) dialect(hiveQL string, others ...string) string {
	for i := 0; i < len(others); i += 2 {
		if others[i] == p.name {
			return others[i+1]
		}
	}
	return hiveQL
}
