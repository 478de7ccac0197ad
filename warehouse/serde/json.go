package serde

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/hivejson"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// JSON is both of Hive's JsonSerDes: a record is an object with a member for each column.
type JSON struct {
	layout         format.Layout
	reader         hivejson.Reader
	nullEmptyLines bool
}

// NewJSON returns JsonSerDe.
func NewJSON(layout format.Layout) (*JSON, error) {
	binary := layout.Property("json.binary.format", "base64")
	raw := strings.EqualFold(binary, "rawstring")
	if !raw && !strings.EqualFold(binary, "base64") {
		return nil, hiveerr.Semantic("json.binary.format is base64 or rawstring, not %q", binary)
	}
	timestamps, err := newTimestampFormats(layout)
	return &JSON{layout: layout, nullEmptyLines: layout.Flag("text.null.empty.line", false), reader: hivejson.Reader{
		IgnoreUnknownFields: layout.Flag("text.ignore.extra.fields", true), StringifyComplex: layout.Flag("json.stringify.complex.fields", true),
		ColumnIndexNames: true, RawBinary: raw, ParseTimestamp: timestamps.parse,
	}}, err
}

// TakesBlankLines reports whether an empty record is a row.
func (j *JSON) TakesBlankLines() bool { return j.nullEmptyLines }

// NewDecoder implements SerDe.
func (j *JSON) NewDecoder(columns []int) Decoder {
	fields := make([]types.Field, len(j.layout.Columns))
	for i, column := range j.layout.Columns {
		if fields[i] = column; column.Type.IsPrimitive() { // The cheapest type, for the columns that are not asked for.
			fields[i].Type = types.String
		}
	}
	rows := batch.NewVector(types.Struct(fields...), 0)
	return func(records Records, out []*batch.Vector) error {
		for i, column := range columns {
			rows.Children[column] = out[i]
		}
		rows.Reset(len(records.Rows))
		for row, record := range records.Rows {
			if !records.ValidUTF8 && !utf8.ValidString(record) {
				record = convert.ValidText(record)
			}
			switch {
			case record == "" && j.nullEmptyLines:
				rows.SetNull(row)
			case record == "":
				return errors.New("Encountered an empty row in the text file (the property text.null.empty.line reads it as NULLs)")
			default:
				if err := j.reader.Read(record, rows, row); err != nil {
					return fmt.Errorf("%w, in the row %.80q", err, record)
				}
			}
		}
		return nil
	}
}

// NewEncoder implements SerDe.
func (j *JSON) NewEncoder(bool) (Encoder, error) {
	for _, kind := range []types.Kind{types.KindTimestampTZ, types.KindIntervalYearMonth, types.KindIntervalDayTime} {
		if types.Struct(j.layout.Columns...).Contains(kind) {
			return nil, hiveerr.Unsupported("Writing %s with JsonSerDe", kind)
		}
	}
	names := make([][]byte, len(j.layout.Columns))
	for i, column := range j.layout.Columns {
		names[i] = appendName(nil, column)
	}
	return func(dst []byte, b *batch.Batch, row int) ([]byte, error) {
		dst = append(dst, '{')
		for i, name := range names {
			dst = append(j.appendValue(append(dst, name...), b.Columns[i], row), ',')
		}
		return closeList(dst, '}'), nil
	}, nil
}

func appendName(dst []byte, f types.Field) []byte {
	return append(appendQuoted(dst, strings.ToLower(f.Name)), ':')
}

func appendQuoted(dst []byte, s string) []byte {
	return append(convert.AppendEscaped(append(dst, '"'), s), '"')
}

func (j *JSON) appendValue(dst []byte, v *batch.Vector, row int) []byte {
	switch t := &v.Type; {
	case v.IsNull(row):
		return append(dst, "null"...)
	case t.Kind == types.KindStruct:
		dst = append(dst, '{')
		for i, f := range t.Fields {
			dst = append(j.appendValue(appendName(dst, f), v.Children[i], row), ',')
		}
		return closeList(dst, '}')
	case t.Kind == types.KindUnion:
		dst = append(strconv.AppendInt(append(dst, `{"`...), v.Ints[row], 10), `":`...)
		return append(j.appendValue(dst, v.Children[v.Ints[row]], row), '}')
	case t.Kind == types.KindArray:
		dst = append(dst, '[')
		for entry := v.Spans[row].Start; entry < v.Spans[row].End(); entry++ {
			dst = append(j.appendValue(dst, v.Children[0], entry), ',')
		}
		return closeList(dst, ']')
	case t.Kind == types.KindMap:
		dst = append(dst, '{')
		for entry := v.Spans[row].Start; entry < v.Spans[row].End(); entry++ {
			dst = append(j.appendValue(append(j.appendKey(dst, v.Children[0], entry), ':'), v.Children[1], entry), ',')
		}
		return closeList(dst, '}')
	default:
		return j.appendPrimitive(dst, v, row)
	}
}

// closeList puts a bracket in place of the last item's comma.
func closeList(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

func (j *JSON) appendKey(dst []byte, keys *batch.Vector, entry int) []byte {
	start := len(dst)
	if dst = j.appendValue(dst, keys, entry); dst[start] == '"' {
		return dst
	}
	return appendQuoted(dst[:start], string(dst[start:]))
}

func (j *JSON) appendPrimitive(dst []byte, v *batch.Vector, row int) []byte {
	switch t := &v.Type; {
	case t.Kind == types.KindBinary && j.reader.RawBinary:
		return appendQuoted(dst, convert.ValidText(v.Strings[row]))
	case t.Kind == types.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(v.Strings[row])), '"')
	case t.IsFloating() && (math.IsNaN(v.Floats[row]) || math.IsInf(v.Floats[row], 0)):
		return append(convert.AppendText(append(dst, '"'), v, row, time.UTC), '"')
	default:
		return convert.AppendJSON(dst, v, row, time.UTC)
	}
}
