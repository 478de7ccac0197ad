package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A statement is timed, and its rows are compared with the other peers'.
type statement struct {
	name, sql string
	// before runs ahead of each run, and check after the last, to give the rows. Neither is timed.
	before []string
	check  string
	// slack is how far its numbers may differ between peers, beyond rounding in the last places.
	slack float64
}

// total adds a row with the sum of the statements' best times.
func (p *peer) total(row string, statements ...statement) {
	for _, s := range statements {
		if !p.prepare && p.only.MatchString(s.name) && p.ctx.Err() == nil {
			p.report.add(row, seconds, s.name, p.name, p.best(s))
		}
	}
}

func (p *peer) best(s statement) result {
	r := result{value: math.Inf(1), slack: s.slack, question: s.sql + s.check}
	if !p.warm && s.before == nil && strings.HasPrefix(s.sql, "SELECT") { // A server's first query loads its code.
		p.warm, r.err = true, p.exec(s.sql)
	}
	for run, start := 0, time.Now(); run < p.runs && time.Since(start) < p.patience && r.err == nil; run++ {
		if r.err = p.exec(s.before...); r.err == nil {
			r.value = min(r.value, p.clock(func() { r.rows, r.err = p.query(s.sql) }))
		}
	}
	if s.check != "" && r.err == nil {
		r.rows, r.err = p.query(s.check)
	}
	r.answered = true
	return r
}

// latency adds a row with the median time of many runs of a small statement. sql is given the run's number.
func (p *peer) latency(row string, sql func(run int) string) {
	const fewest, most = 7, 300
	if p.prepare || !p.only.MatchString(row) {
		return
	}
	var r result
	var times []float64
	for start := time.Now(); r.err == nil && (len(times) < fewest || len(times) < most && time.Since(start) < p.patience); {
		text := sql(len(times))
		times = append(times, p.clock(func() { _, r.err = p.query(text) }))
	}
	r.value = percentile(times, 50)
	p.report.add(row, seconds, "", p.name, r)
}

// record adds a row with a figure that the suite measured itself. Less is better.
func (p *peer) record(row string, u unit, value float64) {
	p.report.add(row, u, "", p.name, result{value: value})
}

func percentile(values []float64, rank int) float64 {
	slices.Sort(values)
	return values[len(values)*rank/100]
}

// clock returns the seconds that f takes.
func (p *peer) clock(f func()) float64 {
	if p.process != nil { // Not every peer can cancel. The rest of the suite fails, and the next one has a new server.
		pid := p.process.Process.Pid
		defer time.AfterFunc(p.timeout, func() {
			log.Printf("ending %s: a statement has run for %s", p.name, p.timeout)
			_ = syscall.Kill(-pid, syscall.SIGKILL)
		}).Stop()
	}
	if p.cpu {
		before := p.cpuSeconds()
		f()
		return p.cpuSeconds() - before
	}
	start := time.Now()
	f()
	return time.Since(start).Seconds()
}

func (p *peer) procDir() string {
	if p.process == nil {
		return "/proc/self"
	}
	return fmt.Sprint("/proc/", p.process.Process.Pid)
}

// cpuSeconds sums the scheduler's figures for the threads, which are finer than the process's own.
func (p *peer) cpuSeconds() (sum float64) {
	threads, _ := os.ReadDir(p.procDir() + "/task") // A server that has ended fails its next statement.
	for _, thread := range threads {
		text, _ := os.ReadFile(p.procDir() + "/task/" + thread.Name() + "/schedstat")
		first, _, _ := strings.Cut(string(text), " ")
		nanos, _ := strconv.ParseFloat(first, 64)
		sum += nanos / 1e9
	}
	return sum
}

// The lines of /proc/PID/status that recordMemory can take.
const (
	residentNow  = "VmRSS"
	residentPeak = "VmHWM"
)

// recordMemory adds a row with the memory of the server's process.
func (p *peer) recordMemory(row, line string) error {
	status, err := os.ReadFile(p.procDir() + "/status")
	match := regexp.MustCompile(line + `:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return fmt.Errorf("the process has no %s: %w", line, err)
	}
	kibibytes, err := strconv.ParseFloat(string(match[1]), 64)
	p.record(row, megabytes, kibibytes*1024/1e6)
	return err
}
