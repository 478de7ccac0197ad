package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"math"
	"slices"
	"strconv"
	"strings"
)

type unit string

const (
	seconds   unit = "s"
	megabytes unit = "MB"
)

var peerTitles = map[string]string{skep: "Skep", duckDB: "DuckDB", hive: "Hive", spark: "Spark", trino: "Trino"}

// Trino rounds an average or a quotient of decimals to their own two places.
var peerSlack = map[string]float64{trino: 0.005}

// A result is one peer's figure for one statement.
type result struct {
	value    float64
	err      error
	question string // the statement that the rows answer
	rows     [][]string
	answered bool
	slack    float64
}

// A row is a line of the table: the sum of its parts.
type row struct {
	title string
	unit  unit
	parts []*part
}

type part struct {
	name    string
	results map[string]result
}

type report struct {
	peers      []string
	rows       []*row
	notes      []string
	skepFailed bool
}

func (r *report) add(title string, u unit, name, peer string, res result) {
	if !slices.Contains(r.peers, peer) {
		r.peers = append(r.peers, peer)
	}
	at := slices.IndexFunc(r.rows, func(row *row) bool { return row.title == title })
	if at < 0 {
		at, r.rows = len(r.rows), append(r.rows, &row{title: title, unit: u})
	}
	line := r.rows[at]
	if at = slices.IndexFunc(line.parts, func(p *part) bool { return p.name == name }); at < 0 {
		at, line.parts = len(line.parts), append(line.parts, &part{name, map[string]result{}})
	}
	line.parts[at].results[peer] = res
	if res.err != nil {
		r.fail(peer, strings.TrimSpace(title+" "+name), res.err)
	}
}

func (r *report) fail(peer, what string, err error) {
	message, _, _ := strings.Cut(err.Error(), "\n")
	note := fmt.Sprintf("%s failed %s: %.300s", peerTitles[peer], what, message)
	log.Print(note)
	r.notes, r.skepFailed = append(r.notes, note), r.skepFailed || peer == skep
}

// check compares Skep's answers with each peer's. Skep is wrong only if none of them agrees with it.
func (r *report) check() {
	// DuckDB cannot read ORC, so its answer to the same query over the same data in another format stands in.
	asked := map[[2]string]result{}
	for _, line := range r.rows {
		data := line.title[:max(strings.LastIndex(line.title, ", "), 0)] // A title ends in its format.
		for _, p := range line.parts {
			ours := p.results[skep]
			if answer, ok := p.results[duckDB]; ok && ours.question != "" {
				asked[[2]string{data, ours.question}] = answer
			}
			agreeing, differing := 0, 0
			for _, peer := range r.peers {
				theirs, ran := p.results[peer]
				if !ran && peer == duckDB {
					theirs = asked[[2]string{data, ours.question}]
				}
				if peer == skep || !ours.answered || !theirs.answered || ours.err != nil || theirs.err != nil {
					continue
				}
				if text := difference(ours.rows, theirs.rows, ours.slack+peerSlack[peer]); text == "" {
					agreeing++
				} else {
					differing++
					r.notes = append(r.notes, fmt.Sprintf("%s %s differs from %s: %s", line.title, p.name, peerTitles[peer], text))
				}
			}
			r.skepFailed = r.skepFailed || differing > 0 && agreeing == 0
		}
	}
}

// sums returns a peer's total, Skep's total for the parts that the peer finished, and how many those are.
func (r *row) sums(peer string) (theirs, ours float64, finished int) {
	for _, p := range r.parts {
		res, ran := p.results[peer]
		if base := p.results[skep]; ran && res.err == nil && base.err == nil {
			theirs, ours, finished = theirs+res.value, ours+base.value, finished+1
		}
	}
	return theirs, ours, finished
}

func (r *row) cell(peer string) string {
	theirs, ours, finished := r.sums(peer)
	if finished == 0 {
		return ""
	}
	text := r.unit.format(theirs)
	if peer != skep && ours > 0 {
		text += " (" + significant(theirs/ours) + "×)"
	}
	if finished < len(r.parts) {
		text += fmt.Sprintf(", %d of %d", finished, len(r.parts))
	}
	return text
}

func (u unit) format(value float64) string {
	if u == seconds && value < 1 {
		return significant(1000*value) + " ms"
	}
	return significant(value) + " " + string(u)
}

// significant prints three digits, or more for a large number.
func significant(value float64) string {
	return strconv.FormatFloat(value, 'f', int(min(max(2-math.Floor(math.Log10(value)), 0), 3)), 64)
}

// lead returns how many times as fast as the fastest other server Skep is, or 0 if none ran.
func (r *row) lead() (least float64) {
	for _, peer := range servers[1:] {
		if theirs, ours, _ := r.sums(peer); ours > 0 && r.unit == seconds && (least == 0 || theirs/ours < least) {
			least = theirs / ours
		}
	}
	return least
}

// alone returns the row of one part.
func (r *row) alone(p *part) *row {
	return &row{title: "… " + strings.ReplaceAll(p.name, "|", `\|`), unit: r.unit, parts: []*part{p}}
}

func (r *row) line() tableLine {
	line := tableLine{r.title}
	for _, peer := range everyPeer {
		line = append(line, r.cell(peer))
	}
	return line
}

// table has a line for each row, and with detail one for each of its statements, slowest first.
func (r *report) table(detail bool) (lines figures) {
	for _, whole := range r.rows {
		lines = append(lines, whole.line())
		slowestFirst := func(a, b *part) int { return cmp.Compare(b.results[skep].value, a.results[skep].value) }
		for _, p := range slices.SortedStableFunc(slices.Values(whole.parts), slowestFirst) {
			if detail && len(whole.parts) > 1 {
				lines = append(lines, whole.alone(p).line())
			}
		}
	}
	return lines
}

// wantedLead is the least by which Skep means to beat every other server.
const wantedLead = 2

func (r *report) print(out io.Writer, detail bool) {
	fmt.Fprint(out, r.table(detail))
	fmt.Fprintln(out, "\nA ratio is the peer's figure over Skep's, for the statements that both finished.")
	for _, note := range r.notes {
		fmt.Fprintln(out, "-", note)
	}
	for _, whole := range r.rows {
		for _, p := range whole.parts {
			if lead := whole.alone(p).lead(); lead > 0 && lead < wantedLead && !strings.HasSuffix(whole.title, onSpark) {
				fmt.Fprintf(out, "- %s: only %s× the fastest other server\n", strings.TrimSpace(whole.title+" "+p.name), significant(lead))
			}
		}
	}
}
