package orc

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A condition is a predicate on a column whose statistics describe the values that the table gets from it.
type condition struct {
	format.Predicate
	column *node
}

// keepsOrder reports whether reading a column as a type leaves its values as they are.
func keepsOrder(from, to types.T) bool {
	return from.IsPrimitive() && from.Equal(to) || from.IsInteger() && to.IsInteger() && from.Kind < to.Kind ||
		from.Kind == types.KindVarchar && to.Kind == types.KindString
}

// mayMatch reports whether rows with these statistics, one for each column, may meet all the conditions.
func (s *scan) mayMatch(statistics []message) bool {
	return !slices.ContainsFunc(s.conditions, func(c condition) bool {
		return c.column.id < len(statistics) && !s.mayHold(c, statistics[c.column.id])
	})
}

// matchingRanges returns the parts of rows whose groups may meet all the conditions.
func (r *stripeReader) matchingRanges(rows rowRange) []rowRange {
	var tests []func(group int64) bool
	for _, c := range r.conditions {
		if index := r.index(c.column.id); index != nil {
			tests = append(tests, func(group int64) bool {
				statistics := index[group].repeated(entryStatistics, &r.fault)
				return len(statistics) == 0 || r.mayHold(c, statistics[0])
			})
		}
		if test := r.bloomTest(c); test != nil {
			tests = append(tests, test)
		}
	}
	if tests == nil {
		return []rowRange{rows}
	}
	return groupsThat([]rowRange{rows}, r.stride, func(group rowRange) bool {
		return !slices.ContainsFunc(tests, func(test func(int64) bool) bool { return !test(group.from / r.stride) })
	})
}

// groupsThat returns the row groups that pass a test, with neighbours joined.
func groupsThat(ranges []rowRange, stride int64, pass func(group rowRange) bool) (kept []rowRange) {
	for _, rows := range ranges {
		for from := rows.from; from < rows.to; from += stride {
			switch group := (rowRange{from, min(from+stride, rows.to)}); {
			case !pass(group):
			case len(kept) > 0 && kept[len(kept)-1].to == from:
				kept[len(kept)-1].to = group.to
			default:
				kept = append(kept, group)
			}
		}
	}
	return kept
}

func (s *scan) mayHold(c condition, statistics message) bool {
	var damage error
	hasValues, hasNull := true, true
	var typed [statsHasNull]message
	for id, f := range statistics.fields(&damage) {
		switch {
		case id == statsCount:
			hasValues = f.number > 0
		case id == statsHasNull:
			hasNull = f.number != 0
		case id < statsHasNull:
			typed[id] = f.bytes
		}
	}
	switch {
	case damage != nil:
		return true
	case c.Op == format.IsNull:
		return hasNull
	case c.Op == format.IsNotNull || !hasValues:
		return hasValues
	}
	bounds := batch.NewVector(c.Values.Type, 2)
	return !s.readBounds(c.column.Kind, &typed, bounds) || overlaps(bounds, c.Predicate)
}

// The rows of a vector of bounds.
const lower, upper = 0, 1

func overlaps(bounds *batch.Vector, p format.Predicate) bool {
	switch p.Op {
	case format.Less:
		return convert.Compare(bounds, lower, p.Values, 0) < 0
	case format.LessOrEqual:
		return convert.Compare(bounds, lower, p.Values, 0) <= 0
	case format.Greater:
		return convert.Compare(bounds, upper, p.Values, 0) > 0
	case format.GreaterOrEqual:
		return convert.Compare(bounds, upper, p.Values, 0) >= 0
	default:
		for i := range p.Values.Len {
			if convert.Compare(bounds, lower, p.Values, i) <= 0 && convert.Compare(bounds, upper, p.Values, i) >= 0 {
				return true
			}
		}
		return false
	}
}

// typedFields returns the fields of the statistics that are particular to a type, by number. Absent ones are nil.
func typedFields(m message) (fields [statsMaxNanos + 1]*field) {
	var damage error
	for id, f := range m.fields(&damage) {
		if int(id) < len(fields) {
			fields[id] = &f
		}
	}
	if damage != nil {
		clear(fields[:])
	}
	return fields
}

// readBounds sets values that none of the column's lies outside, and reports whether the statistics give such.
func (s *scan) readBounds(kind types.Kind, typed *[statsHasNull]message, bounds *batch.Vector) bool {
	return s.readBound(kind, typed, bounds, lower) && s.readBound(kind, typed, bounds, upper)
}

func (s *scan) readBound(kind types.Kind, typed *[statsHasNull]message, bounds *batch.Vector, side int) (ok bool) {
	fields := typedFields(typed[statisticsField(kind)])
	f := fields[statsMin+side]
	switch kind {
	case types.KindTimestamp, types.KindTimestampTZ:
		f = fields[statsMinUTC+side]
	case types.KindString, types.KindVarchar:
		f = cmp.Or(f, fields[statsLowerBound+side])
	case types.KindBoolean, types.KindBinary, types.KindChar: // The padding of a char changes its order.
		return false
	default:
	}
	if f == nil {
		return false
	}
	switch batch.StorageOf(kind) {
	case batch.InInts:
		if bounds.Ints[side] = f.signed(); kind == types.KindDate && s.hybrid {
			return bounds.Ints[side] >= format.FirstGregorianDay
		}
		return true
	case batch.InFloats: // Writers leave NaN out of the bounds, so only the sum shows it.
		bounds.Floats[side] = f.double()
		return fields[statsSum] != nil && !math.IsNaN(fields[statsSum].double()) && !math.IsNaN(f.double())
	case batch.InDecimals:
		bounds.Decimals[side], ok = convert.ParseDecimal(string(f.bytes), bounds.Type.Precision, bounds.Type.Scale)
		return ok && (!s.byJava || s.writerVersion != versionWithWrongDecimals)
	case batch.InStrings:
		bounds.Strings[side] = string(f.bytes)
		return s.writerVersion >= versionWithStringStatistics && utf8.Valid(f.bytes)
	default:
		// Writers round the milliseconds in different ways, and some have counted them in another zone.
		margin := int64(2)
		if !s.byJava {
			margin = convert.SecondsPerDay
		}
		bounds.Times[side].Seconds = f.signed()/1000 + margin*int64(2*side-1)
		return s.writerVersion >= versionWithTimeStatistics && (!s.hybrid || convert.DayOf(bounds.Times[side]) >= format.FirstGregorianDay)
	}
}

// statisticsField returns the field of ColumnStatistics that is particular to a primitive kind.
func statisticsField(kind types.Kind) protowire.Number {
	switch kind {
	case types.KindBoolean:
		return statsBooleans
	case types.KindFloat, types.KindDouble:
		return statsDoubles
	case types.KindString, types.KindChar, types.KindVarchar:
		return statsStrings
	case types.KindDecimal:
		return statsDecimals
	case types.KindDate:
		return statsDates
	case types.KindBinary:
		return statsBinary
	case types.KindTimestamp, types.KindTimestampTZ:
		return statsTimes
	default:
		return statsIntegers
	}
}
