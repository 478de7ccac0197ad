package serde

import (
	"slices"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
)

// mapKeys makes the keys of decoded maps distinct.
type mapKeys struct {
	seen map[string]int
	text []byte
}

// Which value a repeated key gets. The key stays where it first stood.
const (
	keepFirst = false
	keepLast  = true
)

// fewKeys is the size up to which a map is searched rather than indexed.
const fewKeys = 16

// dropRepeats removes from each map the entries whose key is NULL or repeated.
func (m *mapKeys) dropRepeats(maps *batch.Vector, last bool) {
	keys, values := maps.Children[0], maps.Children[1]
	for row, span := range maps.Spans {
		m.start(span)
		end := span.Start
		for entry := span.Start; entry < span.End(); entry++ {
			if keys.IsNull(entry) {
				continue
			}
			place := m.place(keys, span, end, entry)
			if place == end {
				move(keys, end, entry)
				move(values, end, entry)
				end++
			} else if last {
				move(values, place, entry)
			}
		}
		maps.Spans[row].Len = end - span.Start
	}
}

// FindRepeats marks the arrays in which an item is there twice.
func FindRepeats(arrays *batch.Vector, found []bool) {
	var m mapKeys
	for row, span := range arrays.Spans {
		m.start(span)
		for entry := span.Start; entry < span.End() && !found[row]; entry++ {
			found[row] = m.place(arrays.Children[0], span, entry, entry) != entry
		}
	}
}

func (m *mapKeys) start(span batch.Span) {
	if span.Len > fewKeys {
		m.seen = make(map[string]int, span.Len)
	}
}

// place returns where the entry's key stands among those kept before end, or end if it is new.
func (m *mapKeys) place(keys *batch.Vector, span batch.Span, end, entry int) int {
	if span.Len <= fewKeys {
		if keys.Strings != nil {
			return span.Start + indexOrLength(keys.Strings[span.Start:end], keys.Strings[entry])
		}
		place := span.Start
		for place < end && convert.Compare(keys, place, keys, entry) != 0 {
			place++
		}
		return place
	}
	m.text = convert.AppendText(m.text[:0], keys, entry, time.UTC)
	if place, ok := m.seen[string(m.text)]; ok {
		return place
	}
	m.seen[string(m.text)] = end
	return end
}

func indexOrLength(texts []string, text string) int {
	if index := slices.Index(texts, text); index >= 0 {
		return index
	}
	return len(texts)
}

func move(v *batch.Vector, to, from int) {
	if to != from {
		clearNull(v, to)
		v.Set(to, v, from)
	}
}

func clearNull(v *batch.Vector, row int) {
	if len(v.Nulls) > 0 {
		v.Nulls[row] = false
	}
	if batch.StorageOf(v.Type.Kind) != batch.InSpans {
		for _, child := range v.Children {
			clearNull(child, row)
		}
	}
}
