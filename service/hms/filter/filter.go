// Package filter reads the conditions by which Metastore API clients choose partitions and tables.
package filter

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/skepdb/skep/warehouse"
)

// A Kind is how the values of a key compare.
type Kind uint8

// The kinds. A value of the last two that is not valid, as the default partition's is not, meets no condition.
const (
	Text Kind = iota
	Integer
	Time // a date or a timestamp, whose text is in order
)

// A Key is a name in a filter: its place in a row, and its kind.
type Key struct {
	Index int
	Kind  Kind
}

// A Filter is a condition on rows of texts.
type Filter interface{ Match(row []string) bool }

type (
	all []Filter
	one []Filter
)

func (a all) Match(row []string) bool {
	return !slices.ContainsFunc(a, func(f Filter) bool { return !f.Match(row) })
}

func (o one) Match(row []string) bool {
	return slices.ContainsFunc(o, func(f Filter) bool { return f.Match(row) })
}

// An operator says whether it holds when a value is less than, equal to and greater than the literal.
type operator [3]bool

var operators = map[string]operator{
	"=": {false, true, false}, "!=": {true, false, true}, "<>": {true, false, true},
	"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
}

type comparison struct {
	Key
	operator operator
	text     string
	number   int64
}

func (c comparison) Match(row []string) bool {
	value := row[c.Index]
	if c.Kind == Integer {
		number, err := strconv.ParseInt(value, 10, 64)
		return err == nil && c.operator[1+cmp.Compare(number, c.number)]
	}
	return (c.Kind == Text || value != warehouse.DefaultPartition) && c.operator[1+cmp.Compare(value, c.text)]
}

type like struct {
	index   int
	pattern *regexp.Regexp
}

func (l like) Match(row []string) bool { return l.pattern.MatchString(row[l.index]) }

// Pin sets in a row the values that every match must have as its text, and leaves the others.
func Pin(f Filter, row []string) {
	switch f := f.(type) {
	case all:
		for _, part := range f {
			Pin(part, row)
		}
	case comparison:
		if f.Kind != Integer && f.operator == operators["="] {
			row[f.Index] = f.text
		}
	}
}
