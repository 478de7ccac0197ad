package orc

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A scan is a request matched with the columns of one file.
type scan struct {
	*Tail
	layout     format.Layout
	request    format.Request
	bindings   []*binding // for each column of the request
	row        *node      // in a file of events, the struct that holds the table's columns
	conditions []condition
	sieve      *sieve
	hybrid     bool // whether days before 1582 are Julian
	batchRows  int64
}

// A binding says where a value of the table's type comes from.
type binding struct {
	want     types.T
	source   *node // nil if the file lacks it
	children []*binding
}

func (f *Format) newScan(tail *Tail, request format.Request) (*scan, error) {
	layout := f.layout
	s := &scan{Tail: tail, layout: layout, request: request}
	values := layout.Settings
	positionalLevels := int64(0)
	if settings.ORCPositional.Get(values) && settings.SchemaEvolution.Get(values) {
		positionalLevels = settings.ORCPositionalLevels.Get(values)
	}
	sources := []*node{tail.root} // Outside Hive, a file's rows need not be structs.
	switch {
	case f.events && !tail.HoldsEvents():
		return nil, errors.New("it is not a file of a transactional table")
	case f.events:
		s.row = tail.root.children[EventColumns]
		sources = slices.Concat(tail.root.children[:EventColumns], matchFields(layout.Columns[EventColumns:], s.row, positionalLevels > 0))
	case tail.HoldsEvents() && types.Struct(layout.Columns...).FieldIndex(rowField) != EventColumns:
		return nil, hiveerr.Unsupported("Reading a file of a transactional table as a plain one")
	case tail.root.Kind == types.KindStruct:
		sources = matchFields(layout.Columns, tail.root, positionalLevels > 0)
	}
	sources = append(sources, make([]*node, len(layout.Columns))...)
	for _, column := range request.Columns {
		b, err := bind(layout.Columns[column].Type, sources[column], positionalLevels-1)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", layout.Columns[column].Name, err)
		}
		s.bindings = append(s.bindings, b.narrowed(request.Selections[column]))
	}
	for _, p := range request.Predicates {
		if source := sources[p.Column]; source != nil && keepsOrder(source.T, layout.Columns[p.Column].Type) {
			s.conditions = append(s.conditions, condition{p, source})
		}
	}
	// Only Java's writers ever used the old calendar, and they did before the footer could say so.
	s.hybrid = tail.calendar == hybridCalendar ||
		tail.calendar != prolepticCalendar && tail.byJava && !settings.ORCProlepticDefault.Get(values)
	s.batchRows, s.sieve = tail.batchRows(), f.newSieve(tail, request)
	return s, nil
}

// placeholder matches the names that Hive wrote before 2.0.
var placeholder = regexp.MustCompile(`^_col\d+$`)

// matchFields returns the column of a struct that each field is read from, or nil.
func matchFields(fields []types.Field, source *node, positional bool) []*node {
	named := slices.ContainsFunc(source.Fields, func(f types.Field) bool { return !placeholder.MatchString(f.Name) })
	matches := make([]*node, len(fields))
	if positional || !named {
		copy(matches, source.children)
		return matches
	}
	for i, f := range fields {
		at := slices.IndexFunc(source.Fields, func(g types.Field) bool { return g.Name == f.Name })
		if at < 0 {
			at = source.FieldIndex(f.Name)
		}
		if at >= 0 {
			matches[i] = source.children[at]
		}
	}
	return matches
}

func bind(want types.T, source *node, positionalLevels int64) (*binding, error) {
	b := &binding{want: want, source: source}
	if source == nil {
		return b, nil
	}
	if !convertible(source.T, want) {
		return nil, fmt.Errorf("ORC does not support type conversion from file type %s to reader type %s", source.T, want)
	}
	sources := source.children
	if want.Kind == types.KindStruct {
		sources = matchFields(want.Fields, source, positionalLevels > 0)
	}
	for i, f := range want.Fields {
		child, err := bind(f.Type, sources[i], positionalLevels-1)
		if err != nil {
			return nil, err
		}
		b.children = append(b.children, child)
	}
	return b, nil
}

// narrowed leaves out the struct fields that are not selected.
func (b *binding) narrowed(s types.Selection) *binding {
	if !s.Drops(b.want) {
		return b
	}
	narrow := &binding{want: s.Narrow(b.want), source: b.source}
	if b.source != nil {
		for _, i := range s.Kept(b.want) {
			narrow.children = append(narrow.children, b.children[i].narrowed(s.Of(i)))
		}
	}
	return narrow
}

// batchBytes is about the most text that a batch should hold.
const batchBytes = 16 << 20

// batchRows returns how many rows to read at a time, which is fewer if they are large.
func (t *Tail) batchRows() int64 {
	return int64(max(1, min(batch.MaxRows, batchBytes*float64(t.Rows)/t.textBytes())))
}

// textBytes returns the length of all the file's strings, and at least 1.
func (t *Tail) textBytes() float64 {
	var ignored error // Without statistics the rows are taken to be small.
	total := 1.0
	for _, column := range t.statistics {
		for id, f := range column.fields(&ignored) {
			if id != statsStrings && id != statsBinary {
				continue
			}
			for part, sum := range f.bytes.fields(&ignored) {
				if id == statsBinary || part == statsSum {
					total += float64(max(sum.signed(), 0))
				}
			}
		}
	}
	return total
}
