package usercode

import (
	"cmp"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formats"
	"github.com/skepdb/skep/warehouse/serde"
	"github.com/skepdb/skep/warehouse/text"
)

// scriptFormats returns how rows are written to a script, and how they are read from it.
func (s *Statement) scriptFormats(t *syntax.Transform, in, out []types.Field) (input, output *text.Format, err error) {
	writer := cmp.Or(t.RecordWriter, settings.ScriptRecordWriter.Get(s.settings))
	reader := cmp.Or(t.RecordReader, settings.ScriptRecordReader.Get(s.settings))
	if writer != settings.ScriptRecordWriter.Get(settings.Values{}) {
		return nil, nil, hiveerr.Unsupported("The record writer %s", writer)
	}
	if reader != settings.ScriptRecordReader.Get(settings.Values{}) {
		return nil, nil, hiveerr.Unsupported("The record reader %s", reader)
	}
	if input, err = s.scriptFormat(t.InputFormat, in, formats.DelimitedJSONSerDe, false); err != nil {
		return nil, nil, err
	}
	output, err = s.scriptFormat(t.OutputFormat, out, settings.ScriptSerDe.Get(s.settings), t.Columns == nil)
	return input, output, err
}

// scriptFormat returns the format that a clause describes. Without one, it is the usual SerDe with tabs between fields.
func (s *Statement) scriptFormat(clause *syntax.RowFormat, columns []types.Field, usualSerDe string, lastTakesRest bool) (*text.Format, error) {
	const separator, tab, controlA = "serialization.format", "9", "1"
	// A script's lines are its own business, so a value may hold a delimiter; and no setting for files applies.
	values, err := settings.Values{}.With(settings.CheckTextValues.Name, "false")
	if err != nil {
		return nil, err
	}
	escaped := settings.EscapeScriptInput.Get(s.settings)
	properties := map[string]string{separator: tab}
	layout := format.Layout{SerDe: usualSerDe, Columns: columns, Properties: properties, Settings: values, Zone: settings.Zone(s.settings)}
	switch {
	case clause == nil:
		if escaped {
			properties[separator] = controlA
		}
		if lastTakesRest {
			properties["serialization.last.column.takes.rest"] = "true"
		}
	case clause.SerDe != "":
		layout.SerDe = clause.SerDe
		for _, p := range clause.Properties {
			properties[p.Key] = p.Value
		}
	default:
		layout.SerDe, properties[separator] = formats.LazySimpleSerDe, controlA
		if err := describeDelimited(clause, properties); err != nil {
			return nil, err
		}
	}
	if escaped {
		return formats.Lines(layout, func(s serde.SerDe) serde.SerDe { return escapedLines{s} })
	}
	return formats.Lines(layout, nil)
}

func describeDelimited(clause *syntax.RowFormat, properties map[string]string) error {
	if end := clause.Lines; end != nil && *end != "\n" && *end != "10" {
		return hiveerr.Semantic("LINES TERMINATED BY only supports newline '\\n' right now")
	}
	for name, value := range map[string]*string{
		"field.delim": clause.Fields, "escape.delim": clause.Escape, "collection.delim": clause.Items,
		"mapkey.delim": clause.Keys, "serialization.null.format": clause.Null,
	} {
		if value != nil {
			properties[name] = *value
		}
	}
	return nil
}

// escapedLines is hive.transform.escape.input: the script sees tabs between fields, and escapes within them.
type escapedLines struct{ serde.SerDe }

var (
	lineEscaper   = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x01", "\t")
	lineUnescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t", "\t", "\x01")
)

func (e escapedLines) NewEncoder(bool) (serde.Encoder, error) {
	encode, err := e.SerDe.NewEncoder(false)
	var line []byte
	return func(dst []byte, b *batch.Batch, row int) (_ []byte, err error) {
		line, err = encode(line[:0], b, row)
		return append(dst, lineEscaper.Replace(format.Lend(line))...), err
	}, err
}

func (e escapedLines) NewDecoder(columns []int) serde.Decoder {
	decode := e.SerDe.NewDecoder(columns)
	var lines []string
	return func(records serde.Records, out []*batch.Vector) error {
		lines = lines[:0]
		for _, line := range records.Rows {
			lines = append(lines, lineUnescaper.Replace(line))
		}
		return decode(serde.Records{Rows: lines, ValidUTF8: records.ValidUTF8}, out)
	}
}
