package serde

import (
	"encoding/base64"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// shortestDate is the length below which Hive does not try to read a cell as a date or timestamp.
const shortestDate = 8

// decodePrimitives fills out, which has a row for each cell. A cell that is not a value of the type is NULL.
func (d *textDecoder) decodePrimitives(cells []string, out *batch.Vector) {
	switch t := out.Type; t.Kind {
	case types.KindBoolean:
		parseCells(cells, d.null, out, out.Bools, d.parseBoolean)
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		d.decodeIntegers(cells, out)
	case types.KindFloat:
		parseCells(cells, d.null, out, out.Floats, func(s string) (float64, bool) { return convert.ParseFloat(s, 32) })
	case types.KindDouble:
		parseCells(cells, d.null, out, out.Floats, func(s string) (float64, bool) { return convert.ParseFloat(s, 64) })
	case types.KindDecimal:
		parseCells(cells, d.null, out, out.Decimals, func(s string) (batch.Int128, bool) { return convert.ParseDecimal(s, t.Precision, t.Scale) })
	case types.KindDate:
		parseCells(cells, d.null, out, out.Ints, parseDate)
	case types.KindTimestamp:
		parseCells(cells, d.null, out, out.Times, d.parseTimestamp)
	case types.KindBinary:
		parseCells(cells, d.null, out, out.Strings, d.parseBinary)
	case types.KindString, types.KindChar, types.KindVarchar:
		d.decodeText(cells, out)
	case types.KindTimestampTZ:
		parseCells(cells, d.null, out, out.Times, func(s string) (batch.Time, bool) { return d.timestamps.parseInstant(s, d.layout.Zone) })
	case types.KindIntervalYearMonth:
		parseCells(cells, d.null, out, out.Ints, convert.ParseYearMonth)
	case types.KindIntervalDayTime:
		parseCells(cells, d.null, out, out.Times, convert.ParseDayTime)
	}
}

func parseCells[V any](cells []string, null string, out *batch.Vector, values []V, parse func(string) (V, bool)) {
	values = values[:len(cells)]
	for row, cell := range cells {
		ok := false
		if !same(cell, null) {
			values[row], ok = parse(cell)
		}
		if !ok {
			out.SetNull(row)
		}
	}
}

// decodeIntegers reads short runs of digits itself, which spares two calls for nearly every cell.
func (d *textDecoder) decodeIntegers(cells []string, out *batch.Vector) {
	kind, values := out.Type.Kind, out.Ints[:len(cells)]
	safeDigits := (convert.Bits(kind) - 1) * 3 / 10
	for row, cell := range cells {
		n, end := int64(0), 0
		for ; end < len(cell) && cell[end]-'0' <= 9; end++ {
			n = n*10 + int64(cell[end]-'0')
		}
		ok := end == len(cell) && uint(end-1) < uint(safeDigits)
		if !ok {
			n, ok = convert.ParseInt(cell, kind)
		}
		if values[row] = n; !ok || same(cell, d.null) {
			out.SetNull(row)
		}
	}
}

// parseDate is convert.ParseDate, with a short way for yyyy-mm-dd.
func parseDate(s string) (int64, bool) {
	if len(s) == len("yyyy-mm-dd") && s[4] == '-' && s[7] == '-' {
		y0, y1, y2, y3, m0, m1, d0, d1 := s[0]-'0', s[1]-'0', s[2]-'0', s[3]-'0', s[5]-'0', s[6]-'0', s[8]-'0', s[9]-'0'
		year, month, day := int(y0)*1000+int(y1)*100+int(y2)*10+int(y3), int(m0)*10+int(m1), int(d0)*10+int(d1)
		if max(y0, y1, y2, y3, m0, m1, d0, d1) <= 9 && uint(month-1) < 12 && day > 0 && (day <= 28 || day <= convert.DaysInMonth(year, month)) {
			return convert.Days(year, month, day), true
		}
	}
	return convert.ParseDate(s)
}

// same is ==, without a call for strings of one length that differ at once.
func same(a, b string) bool { return len(a) == len(b) && (a == "" || a[0] == b[0] && a == b) }

func (d *textDecoder) decodeText(cells []string, out *batch.Vector) {
	copy(out.Strings, cells)
	for row, cell := range cells {
		if same(cell, d.null) {
			out.SetNull(row)
		}
	}
	if d.escaped {
		for row, s := range out.Strings {
			out.Strings[row] = d.unescape(s)
		}
	}
	format.FitTexts(out, d.valid)
}

func (d *textDecoder) unescape(s string) string {
	first := strings.IndexByte(s, d.escape)
	if first < 0 {
		return s
	}
	text := d.arena.bytes
	text = append(text, s[:first]...)
	for i := first; i < len(s); i++ {
		b := s[i]
		if b == d.escape && i+1 < len(s) {
			i++
			switch b = s[i]; b {
			case 'n':
				b = '\n'
			case 'r':
				b = '\r'
			}
		}
		text = append(text, b)
	}
	return d.arena.keep(text)
}

func (d *textDecoder) parseBoolean(s string) (value, ok bool) {
	if d.shortBools && len(s) == 1 {
		return strings.Contains("tT1", s), strings.Contains("tT1fF0", s)
	}
	value = strings.EqualFold(s, "true")
	return value, value || len(s) == len("false") && strings.EqualFold(s, "false")
}

func (d *textDecoder) parseTimestamp(s string) (batch.Time, bool) {
	if len(s) < shortestDate {
		return batch.Time{}, false
	}
	return d.timestamps.parse(s)
}

// parseBinary takes a cell that is not Base64 for the bytes themselves.
func (d *textDecoder) parseBinary(s string) (string, bool) {
	if d.base64 {
		if decoded, ok := appendBase64Decoded(d.arena.bytes, s); ok {
			return d.arena.keep(decoded), true
		}
	}
	return s, true
}

// appendBase64Decoded decodes as Java does: padding is optional, and line ends are not skipped.
func appendBase64Decoded(dst []byte, s string) ([]byte, bool) {
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(s, "=") {
		encoding = base64.StdEncoding
	}
	decoded, err := encoding.AppendDecode(dst, []byte(s))
	return decoded, err == nil && !strings.ContainsAny(s, "\r\n")
}

// appendPrimitive appends a value's text before any escaping.
func appendPrimitive(dst []byte, v *batch.Vector, row int, zone *time.Location) []byte {
	switch v.Type.Kind {
	case types.KindString, types.KindVarchar:
		return append(dst, v.Strings[row]...)
	case types.KindBinary:
		return base64.RawStdEncoding.AppendEncode(dst, []byte(v.Strings[row]))
	default:
		return convert.AppendText(dst, v, row, zone)
	}
}
