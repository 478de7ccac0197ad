// Command bench times Skep beside Hive, Spark, Trino and bare DuckDB on the same files, checks their answers, and
// prints a table of ratios. Run it from the root of the repository, on Linux: docs/performance.md has the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A suite is a group of rows of the table. Each file registers its own from init.
type suite struct {
	name, doc string
	peers     []string // those that can run it
	optional  bool     // runs only when -suites chooses it
	// run measures one peer, which is already serving.
	run func(*peer) error
}

var suites []suite

// turn puts the long suites first, which warm a JVM for the short ones, and those that restart the server last.
func (s suite) turn() int {
	switch {
	case matches([]string{"tpc*"}, s.name):
		return 0
	case matches([]string{"acid", "fetch", "launch", "user*"}, s.name):
		return 2
	}
	return 1
}

func register(s ...suite) { suites = append(suites, s...) }

// options are the command's flags.
type options struct {
	peers, suites, skip []string
	only                *regexp.Regexp
	cache, binary       string
	page                string
	port, runs          int
	patience, timeout   time.Duration
	scale               float64
	cpu, detail         bool
	prepare, list       bool
}

func parseFlags() (options, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return options{}, err
	}
	var o options
	peers := flag.String("peers", "skep,duckdb,hive", "what to run, of "+strings.Join(everyPeer, ","))
	chosen := flag.String("suites", "", "patterns of the suites to run, with commas between; * is all (default: the shorter ones)")
	skip := flag.String("skip", "", "patterns of peer:suite to leave out, such as hive:tpcds*")
	only := flag.String("only", "", "a regular expression for the names of the statements to time")
	flag.StringVar(&o.cache, "cache", filepath.Join(cache, "skep-bench"), "where generated files and the peers' catalogs are kept")
	flag.StringVar(&o.binary, "skep", "", "the binary to time (default: build ./cmd/skep)")
	flag.StringVar(&o.page, "update", "", "put the rows in the tables of this Markdown page, and draw its chart beside it")
	flag.IntVar(&o.port, "port", 10200, "the loopback port for Hive, Spark and Trino")
	flag.IntVar(&o.runs, "runs", 3, "runs of each statement, of which the fastest counts")
	flag.DurationVar(&o.patience, "patience", 3*time.Second, "a statement that has had this long is not run again")
	flag.DurationVar(&o.timeout, "timeout", 5*time.Minute, "a server is ended if a statement takes this long")
	flag.Float64Var(&o.scale, "scale", 1, "the size of the data: TPC's scale factor")
	flag.BoolVar(&o.cpu, "cpu", false, "measure the server's CPU time, not the client's wait; for a busy machine")
	flag.BoolVar(&o.detail, "detail", false, "add a row for each statement")
	flag.BoolVar(&o.prepare, "prepare", false, "only generate the files and fill the peers' catalogs")
	flag.BoolVar(&o.list, "list", false, "list the suites")
	flag.Parse()
	o.peers, o.suites, o.skip = strings.Split(*peers, ","), strings.Fields(strings.ReplaceAll(*chosen, ",", " ")), strings.Split(*skip, ",")
	for _, name := range o.peers {
		if !slices.Contains(everyPeer, name) {
			return o, fmt.Errorf("there is no peer %q", name)
		}
	}
	for _, pattern := range o.suites {
		if !slices.ContainsFunc(suites, func(s suite) bool { return matches([]string{pattern}, s.name) }) {
			return o, fmt.Errorf("no suite matches %q: see -list", pattern)
		}
	}
	if o.cache, err = filepath.Abs(o.cache); err != nil {
		return o, err
	}
	o.only, err = regexp.Compile(*only)
	return o, err
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // A malformed pattern matches nothing.
		return ok
	})
}

func (o options) wants(peer string, s suite) bool {
	return slices.Contains(s.peers, peer) && !matches(o.skip, peer+":"+s.name) &&
		(matches(o.suites, s.name) || len(o.suites) == 0 && !s.optional)
}

func main() {
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	o, err := parseFlags()
	if err != nil {
		return err
	}
	slices.SortStableFunc(suites, func(a, b suite) int { return cmp.Compare(a.turn(), b.turn()) })
	if o.list {
		for _, s := range suites {
			fmt.Printf("%-16s %s\n", s.name, s.doc)
		}
		return nil
	}
	l, err := openLab(ctx, o)
	if err != nil {
		return err
	}
	defer l.close()
	for _, name := range everyPeer {
		if slices.Contains(o.peers, name) {
			l.measure(name)
		}
	}
	l.report.check()
	l.report.print(os.Stdout, o.detail)
	if o.page != "" && ctx.Err() == nil {
		err = l.report.table(false).update(o.page)
	}
	if l.report.skepFailed {
		err = errors.Join(err, errors.New("a statement failed on Skep, or its answer differs"))
	}
	return errors.Join(err, ctx.Err())
}
