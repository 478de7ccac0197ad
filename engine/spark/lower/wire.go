package lower

import (
	"encoding/hex"
	"errors"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// WireType returns the type in which the values of another leave Spark. Its server would cut timestamps short, and
// gives complex values as text that cannot be read back.
func WireType(t types.T) types.T {
	switch storage := batch.StorageOf(t.Kind); {
	case t.IsVoid() || storage == batch.InBools:
		return types.Boolean
	case storage == batch.InInts && t.IsPrimitive():
		return types.BigInt
	case storage == batch.InFloats:
		return types.Double
	case t.Kind == types.KindBinary:
		return t
	}
	return types.String
}

// ToWire prints a column as its WireType.
func (p *Printer) ToWire(column string, t types.T) string {
	if t.IsPrimitive() {
		return cast(PlainValue(column, t), WireType(t))
	}
	return "IF(" + column + " IS NULL, NULL, " + p.spell(column, t) + ")"
}

// PlainValue prints a primitive as a value whose text ParsePlain reads.
func PlainValue(sql string, t types.T) string {
	switch t.Kind {
	case types.KindDate:
		return "unix_date(" + sql + ")"
	case types.KindTimestamp, types.KindTimestampTZ:
		return nanos(sql)
	}
	return sql
}

// spell prints any value as text: N for NULL, or else a number, a colon and what follows. The number is a primitive's
// length in bytes, the count of an array's or map's entries, or a union's tag.
func (p *Printer) spell(sql string, t types.T) string {
	var number, rest string
	switch t.Kind {
	case types.KindArray:
		item := p.variable()
		number, rest = "size("+sql+")", "array_join(transform("+sql+", "+item+" -> "+p.spell(item, t.Elem())+"), '')"
	case types.KindMap:
		entry := p.variable()
		pair := "concat(" + p.spell(entry+".key", t.Key()) + ", " + p.spell(entry+".value", t.Value()) + ")"
		number, rest = "size("+sql+")", "array_join(transform(map_entries("+sql+"), "+entry+" -> "+pair+"), '')"
	case types.KindStruct, types.KindUnion:
		parts := []string{"''"}
		for i, field := range t.Fields {
			parts = append(parts, p.spell(sql+"."+fieldName(i), field.Type))
		}
		if number, rest = "0", "concat("+list(parts)+")"; t.Kind == types.KindUnion {
			number = sql + ".tag"
		}
	default:
		switch rest = "CAST(" + PlainValue(sql, t) + " AS STRING)"; {
		case t.Kind == types.KindBinary:
			rest = "hex(" + sql + ")"
		case t.IsText():
			rest = "make_valid_utf8(" + sql + ")"
		}
		number = "octet_length(" + rest + ")"
	}
	return "IF(" + sql + " IS NULL, 'N', concat(CAST(" + number + " AS STRING), ':', " + rest + "))"
}

// ErrWire says that Spark gave other values than ToWire asks for.
var ErrWire = errors.New("Spark sent rows that are not of the query's types")

// FromWire fills a vector from the rows of its WireType that start at first.
func FromWire(wire *batch.Vector, first int, out *batch.Vector) (err error) {
	if wire.Type.Kind != WireType(out.Type).Kind {
		return ErrWire
	}
	switch storage := batch.StorageOf(out.Type.Kind); {
	case out.Type.IsVoid():
	case storage == batch.InBools:
		copy(out.Bools, wire.Bools[first:])
	case storage == batch.InFloats:
		copy(out.Floats, wire.Floats[first:])
	case storage == batch.InStrings:
		copy(out.Strings, wire.Strings[first:])
	case wire.Type.Kind == types.KindBigInt:
		copy(out.Ints, wire.Ints[first:])
	default:
		for row := 0; row < out.Len && err == nil; row++ {
			if wire.IsNull(first + row) {
				continue
			} else if text := wire.Strings[first+row]; out.Type.IsPrimitive() {
				err = ParsePlain(text, out, row)
			} else if text, err = unspell(text, out, row); text != "" {
				err = ErrWire
			}
		}
	}
	for row := 0; len(wire.Nulls) > 0 && row < out.Len; row++ {
		if wire.Nulls[first+row] {
			out.SetNull(row)
		}
	}
	return err
}

// unspell reads one value from the start of what spell printed, and returns the rest.
func unspell(text string, out *batch.Vector, row int) (rest string, err error) {
	if rest, null := strings.CutPrefix(text, "N"); null {
		out.SetNull(row)
		return rest, nil
	}
	digits, rest, _ := strings.Cut(text, ":")
	n, err := strconv.Atoi(digits)
	if err != nil || n < 0 || n > len(rest) {
		return "", ErrWire
	}
	rows := batch.Span{Start: row, Len: 1}
	switch out.Type.Kind {
	case types.KindArray, types.KindMap:
		rows = out.AddEntries(row, n)
	case types.KindUnion:
		if out.Ints[row] = int64(n); n >= len(out.Children) {
			return "", ErrWire
		}
	case types.KindStruct:
	default:
		return rest[n:], ParsePlain(rest[:n], out, row)
	}
	for entry := rows.Start; entry < rows.End(); entry++ {
		for _, child := range out.Children {
			if rest, err = unspell(rest, child, entry); err != nil {
				return "", err
			}
		}
	}
	return rest, nil
}

// ParsePlain reads Spark's text of a PlainValue into a row.
func ParsePlain(text string, out *batch.Vector, row int) (err error) {
	ok := true
	switch t := out.Type; batch.StorageOf(t.Kind) {
	case batch.InBools:
		out.Bools[row], err = strconv.ParseBool(text)
	case batch.InInts:
		out.Ints[row], err = strconv.ParseInt(text, 10, 64)
	case batch.InFloats:
		out.Floats[row], ok = convert.ParseFloat(text, convert.Bits(t.Kind))
	case batch.InDecimals:
		out.Decimals[row], ok = convert.ParseDecimal(text, t.Precision, t.Scale)
	case batch.InTimes:
		out.Times[row], err = parseNanos(text)
	case batch.InStrings:
		if out.Strings[row] = text; t.Kind == types.KindBinary {
			var decoded []byte
			decoded, err = hex.DecodeString(text)
			out.Strings[row] = string(decoded)
		}
	case batch.InSpans, batch.InNone:
		ok = false
	}
	if err != nil || !ok {
		return ErrWire
	}
	return nil
}

func parseNanos(text string) (t batch.Time, err error) {
	const nanoDigits = 9
	digits, negative := strings.CutPrefix(text, "-")
	point := max(len(digits)-nanoDigits, 0)
	if t.Nanos, err = strconv.ParseInt(digits[point:], 10, 64); err == nil && point > 0 {
		t.Seconds, err = strconv.ParseInt(digits[:point], 10, 64)
	}
	if negative {
		if t.Seconds = -t.Seconds; t.Nanos > 0 {
			t.Seconds, t.Nanos = t.Seconds-1, convert.NanosPerSecond-t.Nanos
		}
	}
	return t, err
}
