package wire

import (
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// Statistics describe some columns of a table or partition.
type Statistics struct {
	Of struct {
		WholeTable      bool
		Database, Table string
		Partition       string `wire:"optional"`
	}
	Columns []ColumnStatistics
}

// ColumnStatistics describe a column, in the one member of Data that fits its type.
type ColumnStatistics struct {
	Column, Type string
	Data         struct {
		Boolean   *truths
		Long      *bounds[int64]
		Double    *bounds[float64]
		String    *lengths
		Binary    *binaryLengths
		Decimal   *bounds[decimal]
		Date      *bounds[count]
		Timestamp *bounds[count]
	}
}

type truths struct{ Trues, Falses, Nulls int64 }

type bounds[T any] struct {
	Low, High       *T
	Nulls, Distinct int64
	Sketch          []byte `wire:"optional"`
}

type lengths struct {
	Longest         int64
	Average         float64
	Nulls, Distinct int64
	Sketch          []byte `wire:"optional"`
}

type binaryLengths struct {
	Longest int64
	Average float64
	Nulls   int64
}

// A count is of the days or seconds since 1970.
type count struct{ N int64 }

type decimal struct {
	Unscaled []byte // in two's complement
	Scale    int16  `wire:"3"`
}

const secondsPerDay = 24 * 60 * 60

// ColumnStatisticsOf returns a column's statistics as they travel. Those of a timestamp go as seconds in Long,
// since clients before Hive 4 know no other form.
func ColumnStatisticsOf(s metastore.ColumnStatistics) ColumnStatistics {
	c := ColumnStatistics{Column: s.Column, Type: s.Type}
	t, _ := types.Parse(s.Type) // One that is not known has the plainest form.
	switch {
	case t.Kind == types.KindBoolean:
		c.Data.Boolean = &truths{s.Trues, s.Falses, s.Nulls}
	case t.IsText():
		c.Data.String = &lengths{s.MaxLength, s.AverageLength, s.Nulls, s.Distinct, s.BitVector}
	case t.Kind == types.KindFloat || t.Kind == types.KindDouble:
		c.Data.Double = boundsOf(s, func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
	case t.Kind == types.KindDecimal:
		c.Data.Decimal = boundsOf(s, parseDecimal)
	case t.IsNumeric():
		c.Data.Long = boundsOf(s, func(text string) (int64, error) { return strconv.ParseInt(text, 10, 64) })
	case t.Kind == types.KindDate:
		c.Data.Date = boundsOf(s, func(text string) (count, error) {
			day, err := time.Parse(time.DateOnly, text)
			return count{day.Unix() / secondsPerDay}, err
		})
	case t.Kind == types.KindTimestamp:
		c.Data.Long = boundsOf(s, func(text string) (int64, error) {
			moment, err := time.Parse(time.DateTime, text)
			return moment.Unix(), err
		})
	default:
		c.Data.Binary = &binaryLengths{s.MaxLength, s.AverageLength, s.Nulls}
	}
	return c
}

func boundsOf[T any](s metastore.ColumnStatistics, parse func(string) (T, error)) *bounds[T] {
	known := func(text string) *T {
		if value, err := parse(text); err == nil {
			return &value
		}
		return nil
	}
	return &bounds[T]{known(s.Min), known(s.Max), s.Nulls, s.Distinct, s.BitVector}
}

// Stored returns the statistics as the catalog keeps them.
func (c ColumnStatistics) Stored() metastore.ColumnStatistics {
	s, d := metastore.ColumnStatistics{Column: c.Column, Type: c.Type}, c.Data
	moment := func(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.DateTime) }
	switch {
	case d.Boolean != nil:
		s.Trues, s.Falses, s.Nulls = d.Boolean.Trues, d.Boolean.Falses, d.Boolean.Nulls
	case d.String != nil:
		s.MaxLength, s.AverageLength, s.Nulls, s.Distinct, s.BitVector = d.String.Longest, d.String.Average, d.String.Nulls, d.String.Distinct, d.String.Sketch
	case d.Binary != nil:
		s.MaxLength, s.AverageLength, s.Nulls = d.Binary.Longest, d.Binary.Average, d.Binary.Nulls
	case strings.EqualFold(c.Type, "timestamp"):
		d.Long.store(&s, moment)
	default:
		d.Long.store(&s, func(n int64) string { return strconv.FormatInt(n, 10) })
	}
	d.Double.store(&s, func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) })
	d.Decimal.store(&s, decimal.text)
	d.Date.store(&s, func(days count) string { return time.Unix(days.N*secondsPerDay, 0).UTC().Format(time.DateOnly) })
	d.Timestamp.store(&s, func(seconds count) string { return moment(seconds.N) })
	return s
}

func (b *bounds[T]) store(s *metastore.ColumnStatistics, format func(T) string) {
	if b == nil {
		return
	}
	if s.Nulls, s.Distinct, s.BitVector = b.Nulls, b.Distinct, b.Sketch; b.Low != nil {
		s.Min = format(*b.Low)
	}
	if b.High != nil {
		s.Max = format(*b.High)
	}
}

func parseDecimal(text string) (decimal, error) {
	whole, fraction, _ := strings.Cut(text, ".")
	n, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok {
		return decimal{}, strconv.ErrSyntax
	}
	size := n.BitLen()/8 + 1
	if n.Sign() < 0 {
		n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(8*size)))
	}
	return decimal{n.FillBytes(make([]byte, size)), int16(len(fraction))}, nil
}

// text is empty for what no DECIMAL holds.
func (d decimal) text() string {
	const maxDigits = 38
	if len(d.Unscaled) == 0 || len(d.Unscaled) > maxDigits || d.Scale > maxDigits || d.Scale < -maxDigits {
		return ""
	}
	n := new(big.Int).SetBytes(d.Unscaled)
	if d.Unscaled[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(d.Unscaled))))
	}
	value, _ := new(big.Rat).SetString(n.String() + "e" + strconv.Itoa(-int(d.Scale)))
	return value.FloatString(max(int(d.Scale), 0))
}
