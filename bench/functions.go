package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// functionCalls has lines of "names: select list", in which @ stands for each name. "a OF b" selects a from the rows of b.
// A list without a FROM reads the table of arguments.
//
//go:embed functions.txt
var functionCalls string

func init() {
	register(suite{
		name: "functions", doc: "each built-in function over a million rows; lists them in " + functionsPage, optional: true,
		peers: servers, run: timeFunctions,
	})
}

// Each column has NULLs, which keeps an engine from answering out of a file's statistics.
var arguments = dataset{name: "arguments", unanalyzed: true, generate: rangeTable("arguments", 1e6, `
	nullif(hash(i) % 100000, 7)::INT AS n, nullif(hash(i, 1) % 12, 0)::INT AS k, nullif(hash(i, 2) >> 24, hash(9, 2) >> 24)::BIGINT AS big,
	nullif(hash(i, 3) % 100000, 7) / 100000 AS x, (nullif(hash(i, 4) % 1000000, 7) / 100)::DECIMAL(12,2) AS price,
	' Item ' || nullif(hash(i, 5) % 100000, 7) || ',' || md5(i::VARCHAR)[:8] || ' of Set' AS s, 'w' || nullif(hash(i, 6) % 50, 7) AS word,
	DATE '2000-01-01' + nullif(hash(i, 7) % 9000, 7)::INT AS d, TIMESTAMP '2000-01-01' + to_seconds(nullif(hash(i, 8) % 800000000, hash(9, 8) % 800000000)) AS ts,
	strftime(ts, '%Y-%m-%d %H:%M:%S') AS at_text, n::VARCHAR AS digits, n % 2 = 0 AS flag,
	'{"a":{"b":' || n || '},"c":"' || word || '"}' AS doc, '<a><b>' || n || '</b></a>' AS xml,
	'https://host' || k || '.example/p/' || n || '?q=' || word AS url,
	[n, k, 3, k] AS nums, MAP {'a': n, 'b': k} AS pairs`)}

// A call is one timed use of a function.
type call struct {
	function string
	statement
}

func calls() (all []call) {
	for line := range strings.Lines(functionCalls) {
		names, form, _ := strings.Cut(strings.TrimSpace(line), ": ")
		selecting := func(list string) string {
			if strings.Contains(list, " FROM ") {
				return "SELECT " + list
			}
			return "SELECT " + list + " FROM arguments"
		}
		sql := selecting(form)
		if outer, inner, nested := strings.Cut(form, " OF "); nested {
			sql, form = "SELECT "+outer+" FROM ("+selecting(inner)+") t", inner
		}
		for name := range strings.FieldsSeq(names) {
			all = append(all, call{name, statement{name: strings.ReplaceAll(form, "@", name), sql: strings.ReplaceAll(sql, "@", name)}})
		}
	}
	return all
}

const (
	everyFunction = "Every function over a million rows"
	// aTenth ends the calls that share their code with another, and would take Hive and Spark minutes over all the rows.
	aTenth = "WHERE n < 10000"
	// functionsPage is written beside the page that -update names, or else in the cache.
	functionsPage = "function-speed.md"
	functionsHead = `# Each function's speed

A statement's whole time, the scan included, divided by its rows. A ratio is the peer's time over Skep's. Spark and Trino
have a figure where they were run, and the same call gives the same answer.
[Performance](performance.md) has the machine and the method.

    go run ./bench -peers skep,hive,spark,trino -suites functions -update docs/performance.md

| Call | Skep | Hive | Spark | Trino |
| --- | ---: | ---: | ---: | ---: |
`
)

// Hive's answers to these are not compared. It estimates the first two, and gets the others wrong when it vectorizes them.
var inexactInHive = []string{"approx_distinct", "percentile_approx", "murmur_hash", "array_join", "trunc"}

func timeFunctions(p *peer) error {
	if err := p.use(arguments, parquet); err != nil || p.prepare {
		return err
	}
	lines := filepath.Join(p.scratch, "lines.txt")
	if err := os.WriteFile(lines, []byte(numbered(30, "w%d\n", "")), 0o666); err != nil {
		return err
	}
	// There are hundreds, so one that takes Hive's usual time is not run again.
	defer func(patience time.Duration) { p.patience = patience }(p.patience)
	p.patience /= 10
	for _, c := range slices.CompactFunc(calls(), func(a, b call) bool { return a.sql == b.sql }) {
		if p.only.MatchString(c.name) && p.ctx.Err() == nil {
			c.sql = strings.Replace(c.sql, "lines.txt", lines, 1)
			// Spark and Trino lack many of them, or mean something else by the name.
			if r := p.best(c.statement); p.name == skep || p.name == hive || r.err == nil && p.agrees(c.name, r) {
				r.answered = p.name != hive || !slices.Contains(inexactInHive, c.function)
				p.report.add(everyFunction, seconds, c.name, p.name, r)
			}
		}
	}
	dir := p.cache
	if p.page != "" {
		dir = filepath.Dir(p.page)
	}
	return os.WriteFile(filepath.Join(dir, functionsPage), p.report.functionList(1e6*p.scale), 0o666)
}

// agrees reports whether a peer's answer to a call is Skep's.
func (p *peer) agrees(call string, r result) bool {
	return difference(p.report.result(everyFunction, call, skep).rows, r.rows, peerSlack[p.name]) == ""
}

// result returns what a peer did with one part of a row. It is empty if that was not run.
func (r *report) result(title, name, peer string) result {
	for _, line := range r.rows {
		for _, p := range line.parts {
			if line.title == title && p.name == name {
				return p.results[peer]
			}
		}
	}
	return result{}
}

// functionList is a table of each call's nanoseconds a row, with Skep's slowest first.
func (r *report) functionList(rows float64) []byte {
	var parts []*part
	if at := slices.IndexFunc(r.rows, func(line *row) bool { return line.title == everyFunction }); at >= 0 {
		parts = slices.Clone(r.rows[at].parts)
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(b.results[skep].value, a.results[skep].value) })
	text := []byte(functionsHead)
	for _, p := range parts {
		text = fmt.Appendf(text, "| `` %s `` |", strings.ReplaceAll(p.name, "|", `\|`))
		rows := rows
		if strings.HasSuffix(p.name, aTenth) {
			rows /= 10
		}
		for _, peer := range servers {
			if res, ran := p.results[peer]; ran && res.err == nil {
				text = fmt.Appendf(text, " %s ns", significant(res.value/rows*1e9))
				if ours := p.results[skep].value; peer != skep && ours > 0 {
					text = fmt.Appendf(text, " (%s×)", significant(res.value/ours))
				}
			}
			text = append(text, " |"...)
		}
		text = append(text, '\n')
	}
	return text
}
