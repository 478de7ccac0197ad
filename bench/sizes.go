package main

import (
	"fmt"
	"strings"
)

// A size is one of the two at which a suite runs.
type size int

const (
	smallSize size = 1
	largeSize size = 10
)

// of returns an amount at this size and the run's scale, given the amount at the small one.
func (s size) of(p *peer, small int) int { return max(int(float64(small*int(s))*p.scale), 1) }

// registerSizes adds a suite, and the same with ten times the input as name-10x.
func registerSizes(s suite, run func(*peer, size) error) {
	large := s
	large.name, large.doc, large.optional = s.name+"-10x", "the same with ten times as much", true
	s.run = func(p *peer) error { return run(p, smallSize) }
	large.run = func(p *peer) error { return run(p, largeSize) }
	register(s, large)
}

const timesAsLong unit = "times"

// recordGrowth adds a row with the statement whose time grew most from the small row to the large.
func (p *peer) recordGrowth(title, smallRow, largeRow string, statements []statement) {
	worst, name := 0.0, ""
	for _, s := range statements {
		small, large := p.report.result(smallRow, s.name, p.name), p.report.result(largeRow, s.name, p.name)
		if small.value > 0 && small.err == nil && large.err == nil && large.value/small.value > worst {
			worst, name = large.value/small.value, s.name
		}
	}
	if p.name == skep && worst > 0 {
		p.record(title+": worst growth at ten times the size", timesAsLong, worst)
		p.report.notes = append(p.report.notes, fmt.Sprintf("%s: %s grew most", title, name))
	}
}

// totalAt is total for a row that is measured at both sizes. It adds the worst growth after the large one.
func (p *peer) totalAt(at size, title string, amount func(size) string, statements ...statement) {
	row := func(at size) string { return title + ", " + amount(at) }
	p.total(row(at), statements...)
	if at == largeSize {
		p.recordGrowth(title, row(smallSize), row(largeSize), statements)
	}
}

// A form is a statement in HiveQL, with the pairs of peer and text that dialect takes. An empty text leaves a peer out.
type form struct {
	name, sql string
	others    []string
}

func as(name, sql string, others ...string) form { return form{name, sql, others} }

// statements returns the forms that the peer has.
func (p *peer) statements(forms ...form) (all []statement) {
	for _, f := range forms {
		if sql := p.dialect(f.sql, f.others...); sql != "" {
			all = append(all, statement{name: f.name, sql: strings.TrimSpace(sql)})
		}
	}
	return all
}
