package avro

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/binio"
	"github.com/skepdb/skep/warehouse/format"
)

// A decoder reads the values of a block.
type decoder struct {
	*binio.Reader
	clock       format.Clock
	emptyValues int // how many values of the block have taken no bytes
}

// The bounds on what a file's size does not bound.
const (
	maxEmptyValues = 1 << 22
	maxDepth       = 1000
)

// A valueReader reads one value into a row that holds a zero value.
type valueReader func(v *batch.Vector, row int)

// each calls read for every entry of an array or map. Entries come in runs, each after its count.
func (d *decoder) each(read func()) {
	for count := d.Varint(); count != 0; count = d.Varint() {
		if count < 0 { // The run's size follows.
			count = -count
			d.Varint()
		}
		for ; count > 0 && d.Err == nil; count-- {
			before := d.Left()
			read()
			d.noteEmpty(before)
		}
	}
}

func (d *decoder) noteEmpty(leftBefore int64) {
	if d.Left() == leftBefore {
		if d.emptyValues++; d.emptyValues > maxEmptyValues {
			d.Fail(fmt.Errorf("a block has more than %d values of no size", maxEmptyValues))
		}
	}
}

// index reads a number that chooses one of some branches or symbols, and reports whether it does.
func (d *decoder) index(count int) (int, bool) {
	i := d.Varint()
	if uint64(i) >= uint64(count) {
		d.Fail(errors.New("a union's branch or an enum's symbol is out of range"))
	}
	return int(i), d.Err == nil
}

func (d *decoder) skip(s *schema, depth int) {
	switch s.kind {
	case unionKind:
		if i, ok := d.index(len(s.parts)); ok {
			d.skip(s.parts[i], depth)
		}
	case nullKind:
	case intKind, longKind, enumKind, booleanKind:
		d.Varint()
	case bytesKind, stringKind:
		d.Bytes()
	case floatKind:
		d.Take(4)
	case doubleKind:
		d.Take(8)
	case fixedKind:
		d.Take(int64(s.attributes.number("size")))
	default:
		d.skipParts(s, depth+1)
	}
}

func (d *decoder) skipParts(s *schema, depth int) {
	if depth > maxDepth {
		d.Fail(fmt.Errorf("a value nests more than %d deep", maxDepth))
	}
	if s.kind == recordKind {
		before := d.Left()
		for i := 0; i < len(s.fields) && d.Err == nil; i++ {
			d.skip(s.fields[i].schema, depth)
		}
		d.noteEmpty(before)
		return
	}
	d.each(func() {
		if s.kind == mapKind {
			d.Bytes()
		}
		d.skip(s.parts[0], depth)
	})
}

// failing returns a reader for a value that cannot be read. As in Avro, that is no fault until the value occurs.
func (d *decoder) failing(format string, args ...any) valueReader {
	return func(*batch.Vector, int) { d.Fail(fmt.Errorf(format, args...)) }
}

// resolve returns a reader of values written with one schema into a vector of the type of another.
func (d *decoder) resolve(written, wanted *schema) valueReader {
	switch {
	case written.kind == unionKind:
		return d.resolveBranches(written, wanted)
	case written.kind == nullKind:
		return (*batch.Vector).SetNull
	case wanted.kind == unionKind:
		return d.resolveChoice(written, wanted)
	case !promotes(written.kind, wanted.kind):
		return d.failing("Found %s, expecting %s", written.kind, wanted.kind)
	}
	switch wanted.kind {
	case recordKind:
		return d.resolveRecord(written, wanted)
	case arrayKind, mapKind:
		return d.resolveEntries(written, wanted)
	default:
		return d.primitive(written, wanted)
	}
}

// promotions has the other kinds that each may be read as.
var promotions = map[kind][]kind{
	intKind: {longKind, floatKind, doubleKind}, longKind: {floatKind, doubleKind}, floatKind: {doubleKind},
	stringKind: {bytesKind}, bytesKind: {stringKind}, enumKind: {stringKind}, fixedKind: {bytesKind},
}

func promotes(from, to kind) bool { return from == to || slices.Contains(promotions[from], to) }

func (d *decoder) resolveBranches(written, wanted *schema) valueReader {
	branches := make([]valueReader, len(written.parts))
	return func(v *batch.Vector, row int) {
		if i, ok := d.index(len(branches)); ok {
			if branches[i] == nil {
				branches[i] = d.resolve(written.parts[i], wanted)
			}
			branches[i](v, row)
		}
	}
}

func (d *decoder) resolveChoice(written, wanted *schema) valueReader {
	choices := wanted.choices()
	tag := slices.IndexFunc(choices, func(s *schema) bool { return s.kind == written.kind && s.shortName() == written.shortName() })
	if tag < 0 {
		tag = slices.IndexFunc(choices, func(s *schema) bool { return promotes(written.kind, s.kind) })
	}
	if tag < 0 {
		return d.failing("Found %s, expecting a union without it", written.kind)
	}
	read := d.resolve(written, choices[tag])
	if !wanted.isHiveUnion() {
		return read
	}
	return func(v *batch.Vector, row int) {
		v.Ints[row] = int64(tag)
		for i, child := range v.Children {
			if i != tag {
				child.SetNull(row)
			}
		}
		read(v.Children[tag], row)
	}
}

// sourceOf returns which written field gives a wanted one: by name, by an alias, or by name whatever its case.
func sourceOf(wanted field, written []field) int {
	aliases := wanted.attributes.texts("aliases")
	for _, matches := range []func(field) bool{
		func(f field) bool { return f.name == wanted.name },
		func(f field) bool { return slices.Contains(aliases, f.name) },
		func(f field) bool { return strings.EqualFold(f.name, wanted.name) },
	} {
		if i := slices.IndexFunc(written, matches); i >= 0 {
			return i
		}
	}
	return -1
}

func (d *decoder) resolveRecord(written, wanted *schema) valueReader {
	type step struct {
		read   valueReader // nil to skip the field
		target int
		schema *schema
	}
	steps := make([]step, len(written.fields))
	for i, f := range written.fields {
		steps[i].schema = f.schema
	}
	for target, f := range wanted.fields {
		if i := sourceOf(f, written.fields); i >= 0 && steps[i].read == nil {
			steps[i].read, steps[i].target = d.resolve(written.fields[i].schema, f.schema), target
		} else {
			steps = append(steps, step{read: d.defaultOf(f), target: target})
		}
	}
	return func(v *batch.Vector, row int) {
		for _, s := range steps {
			if s.read != nil {
				s.read(v.Children[s.target], row)
			} else {
				d.skip(s.schema, 0)
			}
		}
	}
}

// defaultOf returns a reader that takes nothing from the block, and gives a field's default.
func (d *decoder) defaultOf(f field) valueReader {
	value, ok := f.attributes["default"]
	if ok && value == nil {
		return (*batch.Vector).SetNull
	}
	encoded, valid := appendDefault(nil, f.schema, value)
	if !ok || !valid {
		return d.failing("missing required field %s, for which the table's schema has no valid default", f.name)
	}
	own := decoder{Reader: &binio.Reader{}, clock: format.Clock{Zone: d.clock.Zone}}
	read := own.resolve(f.schema, f.schema)
	return func(v *batch.Vector, row int) {
		own.Rest = format.Lend(encoded)
		read(v, row)
	}
}

func (d *decoder) resolveEntries(written, wanted *schema) valueReader {
	read := d.resolve(written.parts[0], wanted.parts[0])
	if wanted.kind == arrayKind {
		return func(v *batch.Vector, row int) {
			items := v.Children[0]
			start := items.Len
			d.each(func() { read(items, items.Grow(1)) })
			v.Spans[row] = batch.Span{Start: start, Len: items.Len - start}
		}
	}
	var entries []mapEntry
	return func(v *batch.Vector, row int) {
		entries = entries[:0]
		d.each(func() {
			key, before := d.Bytes(), d.Rest
			d.skip(written.parts[0], 0)
			entries = append(entries, mapEntry{key: key, value: before})
		})
		after, ordered := d.Rest, inHashOrder(entries)
		start := v.AddEntries(row, len(ordered)).Start
		for i := 0; i < len(ordered) && d.Err == nil; i++ {
			v.Children[0].Strings[start+i], d.Rest = ordered[i].key, ordered[i].value
			read(v.Children[1], start+i)
		}
		if d.Err == nil {
			d.Rest = after
		}
	}
}

type mapEntry struct {
	key, value string // the block from the value on
	hash       uint32
}

// inHashOrder puts a map's entries in the order in which Hive shows them, that of Java's HashMap. Of those with one
// key it keeps the last.
func inHashOrder(entries []mapEntry) []mapEntry {
	mask := uint32(max(16, 1<<bits.Len(uint(max(len(entries)*4-1, 0)/3))) - 1)
	for i := range entries {
		var hash uint32
		for _, r := range entries[i].key {
			if high, low := utf16.EncodeRune(r); r > 0xFFFF {
				hash, r = 31*hash+uint32(high), low
			}
			hash = 31*hash + uint32(r)
		}
		entries[i].hash = (hash ^ hash>>16) & mask
	}
	slices.SortStableFunc(entries, func(a, b mapEntry) int { return cmp.Compare(a.hash, b.hash) })
	kept := entries[:0]
	const searched = 64 // Only keys made to collide fill a bucket further.
	for _, e := range entries {
		at := len(kept) - 1
		for at >= 0 && len(kept)-at < searched && kept[at].hash == e.hash && kept[at].key != e.key {
			at--
		}
		if at >= 0 && kept[at].key == e.key {
			kept[at] = e
		} else {
			kept = append(kept, e)
		}
	}
	return kept
}

func (d *decoder) primitive(written, wanted *schema) valueReader {
	switch t := primitiveType(wanted); t.Kind {
	case types.KindBoolean:
		return func(v *batch.Vector, row int) { v.Bools[row] = d.Byte() == 1 }
	case types.KindInt:
		return func(v *batch.Vector, row int) { v.Ints[row] = int64(int32(d.Varint())) }
	case types.KindBigInt:
		return func(v *batch.Vector, row int) { v.Ints[row] = d.Varint() }
	case types.KindFloat:
		read := d.number(written.kind)
		return func(v *batch.Vector, row int) { v.Floats[row] = float64(float32(read())) }
	case types.KindDouble:
		read := d.number(written.kind)
		return func(v *batch.Vector, row int) { v.Floats[row] = read() }
	case types.KindDate:
		return func(v *batch.Vector, row int) { v.Ints[row] = d.clock.Date(int64(int32(d.Varint()))) }
	case types.KindTimestamp:
		return d.timestamp(written.logicalType())
	case types.KindDecimal:
		read, scale := d.text(written, wanted), t.Scale
		if written.logicalType() == "decimal" {
			scale = written.attributes.number("scale")
		}
		return func(v *batch.Vector, row int) { format.SetDecimal(v, row, read(), int64(scale)) }
	default:
		read := d.text(written, wanted)
		return func(v *batch.Vector, row int) { v.Strings[row] = read() }
	}
}

func (d *decoder) number(k kind) func() float64 {
	switch k {
	case floatKind:
		return func() float64 { return float64(math.Float32frombits(bits.ReverseBytes32(uint32(d.BigEndian(4))))) }
	case doubleKind:
		return func() float64 { return math.Float64frombits(bits.ReverseBytes64(d.BigEndian(8))) }
	default:
		return func() float64 { return float64(d.Varint()) }
	}
}

func (d *decoder) timestamp(logicalType string) valueReader {
	unit, local := strings.CutPrefix(logicalType, "local-")
	perSecond := cmp.Or(map[string]int64{"timestamp-micros": 1e6, "timestamp-nanos": 1e9}[unit], 1e3)
	return func(v *batch.Vector, row int) {
		t := convert.TimeOf(d.Varint(), perSecond)
		if !local {
			t.Seconds = d.clock.Wall(t.Seconds)
		}
		v.Times[row] = t
	}
}

func (d *decoder) text(written, wanted *schema) func() string {
	switch written.kind {
	case fixedKind:
		size := int64(written.attributes.number("size"))
		return func() string { return d.Take(size) }
	case enumKind:
		symbols := slices.Clone(written.symbols)
		for i, symbol := range symbols {
			if fallback := wanted.attributes.text("default"); fallback != "" && !slices.Contains(wanted.symbols, symbol) {
				symbols[i] = fallback
			}
		}
		return func() string {
			if i, ok := d.index(len(symbols)); ok {
				return symbols[i]
			}
			return ""
		}
	default:
		return d.Bytes
	}
}
