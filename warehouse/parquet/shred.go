package parquet

import (
	"errors"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// A shredder turns a column, or a part of one, into the levels and values of its leaves.
type shredder struct {
	name     string
	required bool // a map's key
	children []*shredder

	leaf    int
	encoder encoder

	top, own, entries levels // kept for their memory
	present           []int32
}

// levels has an entry for each value that a leaf will have, counting NULLs and empty collections above it.
type levels struct {
	rows                     []int32 // the row in the vector at hand, or absent
	definitions, repetitions []int16
}

const absent = -1

func (l *levels) reset() {
	l.rows, l.definitions, l.repetitions = l.rows[:0], l.definitions[:0], l.repetitions[:0]
}

func (l *levels) add(row int32, definition, repetition int16) {
	l.rows, l.definitions = append(l.rows, row), append(l.definitions, definition)
	l.repetitions = append(l.repetitions, repetition)
}

func (s *shredder) writeColumn(group file.BufferedRowGroupWriter, v *batch.Vector, n int) error {
	// A top-level column starts from the same levels in every batch.
	top := &s.top
	for row := len(top.rows); row < n; row++ {
		top.add(int32(row), 0, 0)
	}
	return s.write(group, v, levels{top.rows[:n], top.definitions[:n], top.repetitions[:n]}, 0)
}

// write takes the parent's levels, and the number of collections that lie around v.
func (s *shredder) write(group file.BufferedRowGroupWriter, v *batch.Vector, parent levels, depth int16) error {
	own, err := s.define(v, parent)
	if err != nil {
		return err
	}
	if v.Type.IsPrimitive() {
		column, err := group.Column(s.leaf)
		if err != nil {
			return err
		}
		return s.encoder(column, v, s.present, own)
	}
	if v.Type.Kind != types.KindStruct {
		depth++
		own = s.expand(v, own, depth)
	}
	for i, child := range s.children {
		if err := child.write(group, v.Children[i], own, depth); err != nil {
			return err
		}
	}
	return nil
}

// define raises the definition levels of the rows that are not NULL, and lists them in s.present.
func (s *shredder) define(v *batch.Vector, parent levels) (levels, error) {
	s.own = levels{append(s.own.rows[:0], parent.rows...), append(s.own.definitions[:0], parent.definitions...), parent.repetitions}
	s.present = s.present[:0]
	step := int16(1)
	if s.required {
		step = 0
	}
	for i, row := range parent.rows {
		switch {
		case row == absent:
		case !v.IsNull(int(row)):
			s.own.definitions[i] += step
			s.present = append(s.present, row)
		case s.required:
			return s.own, errors.New("a Parquet map cannot have a NULL key")
		default:
			s.own.rows[i] = absent
		}
	}
	return s.own, nil
}

// expand gives each entry of the arrays or maps its own levels.
func (s *shredder) expand(v *batch.Vector, own levels, depth int16) levels {
	s.entries.reset()
	for i, row := range own.rows {
		definition, repetition := own.definitions[i], own.repetitions[i]
		if row == absent || v.Spans[row].Len == 0 {
			s.entries.add(absent, definition, repetition)
			continue
		}
		for entry := v.Spans[row].Start; entry < v.Spans[row].End(); entry++ {
			s.entries.add(int32(entry), definition+1, repetition)
			repetition = depth
		}
	}
	return s.entries
}
