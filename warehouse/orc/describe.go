package orc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// Describe implements format.Describer.
func (f *Format) Describe(file format.File) (format.Description, error) {
	tail, err := ReadTail(file)
	if err != nil {
		return format.Description{}, err
	}
	d := format.Description{Columns: make([]*format.Stored, len(f.layout.Columns))}
	for i := range d.Columns {
		s, err := f.newScan(tail, format.Request{Columns: []int{i}})
		if err != nil || tail.root.Kind != types.KindStruct {
			d.Columns[i] = &format.Stored{Name: f.layout.Columns[i].Name, Obstacle: "an ORC column that does not hold its type"}
			continue
		}
		parent := tail.root
		if f.events && i >= EventColumns {
			parent = s.row
		}
		d.Columns[i] = s.describe(s.bindings[0], parent)
		// Asked for as text, a date or timestamp then has the proleptic calendar, whichever the file has.
		d.Options = map[string]string{
			"orc.proleptic.gregorian": "true", "orc.proleptic.gregorian.default": strconv.FormatBool(!s.hybrid),
			"orc.force.positional.evolution": "false",
		}
	}
	return d, nil
}

func (s *scan) describe(b *binding, parent *node) *format.Stored {
	if b.source == nil {
		return nil
	}
	stored := &format.Stored{Type: b.source.T}
	for i, child := range parent.children {
		if child == b.source {
			stored.Name = parent.Fields[i].Name
		}
	}
	stored.Type.Fields = nil
	for _, child := range b.children {
		stored.Parts = append(stored.Parts, s.describe(child, b.source))
	}
	switch kind := b.source.Kind; {
	case kind == types.KindUnion || kind == types.KindTimestampTZ:
		stored.Obstacle = "the type " + kind.String() + " in ORC"
	case kind == types.KindTimestamp || kind == types.KindDate && s.mayHaveOldDates(b.source):
		stored.Spelling = format.AsText
	}
	return stored
}

func (s *scan) mayHaveOldDates(column *node) bool {
	first := &batch.Vector{Type: types.Date, Len: 1, Ints: []int64{format.FirstGregorianDay}}
	return column.id >= len(s.statistics) ||
		s.mayHold(condition{format.Predicate{Op: format.Less, Values: first}, column}, s.statistics[column.id])
}

// WriterOptions implements format.Delegator.
func (f *Format) WriterOptions() (map[string]string, bool) {
	o, err := readOptions(f.layout)
	options := map[string]string{
		"compression":                  strings.ToLower(compressions[o.codec].name),
		"orc.compress.size":            fmt.Sprint(o.chunkSize),
		"orc.stripe.size":              fmt.Sprint(o.stripeSize),
		"orc.row.index.stride":         fmt.Sprint(o.stride),
		"orc.dictionary.key.threshold": fmt.Sprint(o.dictionaryThreshold),
		"orc.bloom.filter.columns":     o.bloomColumns,
		"orc.bloom.filter.fpp":         fmt.Sprint(o.bloomErrorRate),
	}
	return options, err == nil && o.version2 && o.indexed
}

// Measure implements format.Delegator.
func (*Format) Measure(file format.File) (rows, rawSize int64, err error) {
	tail, err := ReadTail(file)
	if err != nil {
		return 0, 0, err
	}
	const bytesPerValue = 8
	return tail.Rows, tail.Rows*bytesPerValue*int64(tail.columns-1) + int64(tail.textBytes()), nil
}
