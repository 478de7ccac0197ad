package orc

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// statistics describe the values of a column in a row group, a stripe or a file.
type statistics struct {
	count   int64 // of values that are not NULL
	hasNull bool

	ints     bounds[int64]
	floats   bounds[float64]
	strings  bounds[string]
	decimals bounds[batch.Int128] // and timestamps, as 128-bit numbers

	sum        batch.Int128 // of integers or decimals; of the lengths of strings; of booleans that are true
	overflowed bool
	floatSum   float64
}

type bounds[E any] struct {
	min, max E
	set      bool
}

func (b *bounds[E]) include(low, high E, compare func(a, b E) int) {
	if !b.set || compare(low, b.min) < 0 {
		b.min = low
	}
	if !b.set || compare(high, b.max) > 0 {
		b.max = high
	}
	b.set = true
}

func (b *bounds[E]) merge(other bounds[E], compare func(a, b E) int) {
	if other.set {
		b.include(other.min, other.max, compare)
	}
}

func (s *statistics) addToSum(value batch.Int128) {
	sum, ok := convert.Add(s.sum, value)
	s.sum, s.overflowed = sum, s.overflowed || !ok
}

func (s *statistics) merge(other *statistics) {
	s.count += other.count
	s.hasNull = s.hasNull || other.hasNull
	s.ints.merge(other.ints, cmp.Compare)
	s.floats.merge(other.floats, cmp.Compare)
	s.strings.merge(other.strings, strings.Compare)
	s.decimals.merge(other.decimals, convert.CompareInt128)
	s.addToSum(other.sum)
	s.overflowed = s.overflowed || other.overflowed
	s.floatSum += other.floatSum
}

func (s *statistics) encode(t types.T) message {
	m := message{}.count(statsCount, s.count)
	if t.IsPrimitive() {
		m = m.bytes(statisticsField(t.Kind), s.encodeTyped(t))
	}
	if s.hasNull {
		return m.count(statsHasNull, 1)
	}
	return m.count(statsHasNull, 0)
}

func (s *statistics) encodeTyped(t types.T) (m message) {
	sum, fits := convert.Int64(s.sum)
	switch {
	case t.Kind == types.KindBoolean:
		return m.counts(onlyField, sum)
	case t.Kind == types.KindBinary:
		return m.signed(onlyField, sum)
	case s.count == 0:
		return nil
	case t.IsText():
		return encodeStringBounds(s.strings).signed(statsSum, sum)
	case t.IsFloating():
		if !s.floats.set {
			s.floats.min, s.floats.max = math.NaN(), math.NaN()
		}
		return m.double(statsMin, s.floats.min).double(statsMax, s.floats.max).double(statsSum, s.floatSum)
	case t.Kind == types.KindDecimal:
		text := func(d batch.Int128) []byte { return convert.AppendShortDecimal(nil, d, t.Scale) }
		if m = m.bytes(statsMin, text(s.decimals.min)).bytes(statsMax, text(s.decimals.max)); !s.overflowed && convert.Fits(s.sum, types.MaxPrecision) {
			m = m.bytes(statsSum, text(s.sum))
		}
		return m
	case t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ:
		millis := func(t batch.Int128) int64 { return t.Hi*1000 + int64(t.Lo/nanosPerMilli) }
		nanos := func(t batch.Int128) int64 { return int64(t.Lo%nanosPerMilli) + 1 }
		low, high := s.decimals.min, s.decimals.max
		return m.signed(statsMinUTC, millis(low)).signed(statsMaxUTC, millis(high)).count(statsMinNanos, nanos(low)).count(statsMaxNanos, nanos(high))
	}
	if m = m.signed(statsMin, s.ints.min).signed(statsMax, s.ints.max); fits && t.IsInteger() {
		m = m.signed(statsSum, sum)
	}
	return m
}

// maxBoundLength is the length past which a string's statistics hold a shorter one that bounds it.
const maxBoundLength = 1024

func encodeStringBounds(b bounds[string]) (m message) {
	if len(b.min) > maxBoundLength {
		m = m.text(statsLowerBound, prefix(b.min))
	} else {
		m = m.text(statsMin, b.min)
	}
	if len(b.max) > maxBoundLength {
		if start := prefix(b.max); start[len(start)-1] < utf8.RuneSelf-1 {
			return m.text(statsUpperBound, start[:len(start)-1]+string(rune(start[len(start)-1]+1)))
		} else if next, _ := utf8.DecodeRuneInString(b.max[len(start):]); next < utf8.MaxRune {
			return m.text(statsUpperBound, start+string(utf8.MaxRune))
		}
	}
	return m.text(statsMax, b.max)
}

// prefix cuts a long string between characters.
func prefix(s string) string {
	end := maxBoundLength
	for end > 1 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}
