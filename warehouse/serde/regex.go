package serde

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/javaregex"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// Regex is RegexSerDe: the groups of a pattern are the columns. A record that it does not match is a row of NULLs.
type Regex struct {
	layout  format.Layout
	pattern *javaregex.Regexp
}

// NewRegex returns RegexSerDe.
func NewRegex(layout format.Layout) (*Regex, error) {
	text, ok := layout.Properties["input.regex"]
	if !ok {
		return nil, missingProperty("input.regex")
	}
	for i, column := range layout.Columns {
		if !column.Type.IsPrimitive() {
			return nil, hiveerr.Semantic("RegexSerDe doesn't allow column [%d] named %s with type %s", i, column.Name, column.Type)
		}
	}
	flags := "(?s)"
	if layout.Flag("input.regex.case.insensitive", false) {
		flags = "(?si)"
	}
	pattern, err := javaregex.CompileWhole(flags + text)
	if err != nil {
		return nil, hiveerr.Semantic("input.regex is invalid: %v", err)
	}
	return &Regex{layout, pattern}, nil
}

// NewEncoder implements SerDe.
func (*Regex) NewEncoder(bool) (Encoder, error) {
	return nil, hiveerr.Unsupported("Writing with RegexSerDe")
}

// NewDecoder implements SerDe.
func (r *Regex) NewDecoder(columns []int) Decoder {
	return func(records Records, out []*batch.Vector) error {
		if r.pattern.Groups() != len(r.layout.Columns) {
			return hiveerr.Semantic("Number of matching groups doesn't match the number of columns")
		}
		for i := range columns {
			out[i].Reset(len(records.Rows))
		}
		for row := 0; row < len(records.Rows) && len(columns) > 0; row++ {
			record := records.Rows[row]
			if !records.ValidUTF8 && !utf8.ValidString(record) {
				record = convert.ValidText(record)
			}
			match, err := r.pattern.Find(record)
			if err != nil {
				return err
			}
			for i, column := range columns {
				at := 2 * (column + 1)
				if match == nil || match[at] < 0 || !r.setGroup(out[i], row, record[match[at]:match[at+1]]) {
					out[i].SetNull(row)
				}
			}
		}
		return nil
	}
}

// setGroup reads a value as the valueOf methods of Java's and Hive's classes do.
func (r *Regex) setGroup(v *batch.Vector, row int, s string) (ok bool) {
	switch t := v.Type; {
	case t.IsText():
		v.Strings[row], ok = convert.FitText(s, t), true
	case t.Kind == types.KindBinary:
		v.Strings[row], ok = s, true
	case t.IsInteger():
		n, err := strconv.ParseInt(s, 10, convert.Bits(t.Kind))
		v.Ints[row], ok = n, err == nil
	case t.IsFloating():
		v.Floats[row], ok = convert.ParseFloat(s, convert.Bits(t.Kind))
	case t.Kind == types.KindBoolean:
		v.Bools[row], ok = strings.EqualFold(s, "true"), true
	case t.Kind == types.KindDecimal:
		v.Decimals[row], ok = convert.ParseDecimal(s, t.Precision, t.Scale)
	case t.Kind == types.KindDate:
		v.Ints[row], ok = convert.ParseDate(s)
	case t.Kind == types.KindTimestamp:
		v.Times[row], ok = convert.ParseStrictTimestamp(s)
	case t.Kind == types.KindTimestampTZ:
		v.Times[row], ok = convert.ParseTimestampTZ(s, r.layout.Zone)
	}
	return ok
}
