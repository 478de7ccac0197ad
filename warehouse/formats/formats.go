// Package formats finds the code for the Java classes by which Hive's catalog describes a table's files.
package formats

import (
	"cmp"
	"io"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/avro"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/orc"
	"github.com/skepdb/skep/warehouse/parquet"
	"github.com/skepdb/skep/warehouse/sequence"
	"github.com/skepdb/skep/warehouse/serde"
	"github.com/skepdb/skep/warehouse/text"
)

// For returns the format of a layout. A class that Skep does not have is refused by name.
func For(layout format.Layout) (format.Format, error) {
	input := canonical(layout.InputFormat)
	f, err := named(input, layout)
	if err == nil && needsRetyping(layout) {
		f, err = retype(f, layout)
	}
	if err != nil {
		return nil, err
	}
	if layout.OutputFormat != "" && inputOf[canonical(layout.OutputFormat)] != input {
		return readOnly{f, layout}, nil
	}
	return f, nil
}

// A readOnly is the format of a layout whose output format is unknown, or makes files that its input format cannot read.
type readOnly struct {
	format.Format
	layout format.Layout
}

func (r readOnly) NewWriter(io.Writer) (format.Writer, error) {
	return nil, hiveerr.Unsupported("Writing with the output format %s for the input format %s", r.layout.OutputFormat, r.layout.InputFormat)
}

func named(input string, layout format.Layout) (format.Format, error) {
	switch input {
	case TextInput:
		s, err := rowSerDe(layout)
		if err != nil {
			return nil, err
		}
		return text.New(layout, s)
	case SequenceInput:
		s, err := rowSerDe(layout)
		if err == nil {
			s, err = serde.InCharset(s, layout)
		}
		return sequence.New(layout, s), err
	case RCInput:
		s, err := columnarSerDe(layout)
		return sequence.NewRC(layout, s), err
	case ORCInput:
		return orc.New(layout), nil
	case ParquetInput:
		return parquet.New(layout), nil
	case AvroInput:
		return avro.New(layout)
	}
	return nil, hiveerr.Unsupported("The input format %s", layout.InputFormat)
}

// rowSerDe returns the SerDe of a layout whose files hold a record for each row.
func rowSerDe(layout format.Layout) (serde.SerDe, error) {
	switch canonical(cmp.Or(layout.SerDe, LazySimpleSerDe)) {
	case LazySimpleSerDe:
		return serde.NewDelimited(layout)
	case MultiDelimitSerDe:
		return serde.NewMultiDelimited(layout)
	case DelimitedJSONSerDe:
		return serde.NewDelimitedJSON(layout)
	case LazyBinarySerDe:
		return serde.NewBinary(layout), nil
	case CSVSerDe:
		return serde.NewCSV(layout)
	case JSONSerDe:
		return serde.NewJSON(layout)
	case RegexSerDe:
		return serde.NewRegex(layout)
	}
	return nil, unsupportedSerDe(layout)
}

func columnarSerDe(layout format.Layout) (serde.Columnar, error) {
	switch layout.SerDe {
	case ColumnarSerDe:
		return serde.NewDelimited(layout)
	case BinaryColumnarSerDe:
		return serde.NewBinary(layout), nil
	}
	return nil, unsupportedSerDe(layout)
}

func unsupportedSerDe(layout format.Layout) error {
	return hiveerr.Unsupported("The SerDe %s with %s", layout.SerDe, layout.InputFormat)
}

// Check returns an error if a file is plainly not of the layout's format.
func Check(layout format.Layout, file format.File) error {
	f, err := named(canonical(layout.InputFormat), layout)
	if checker, ok := f.(format.Checker); ok && err == nil {
		return checker.Check(file)
	}
	return nil // What Skep cannot read, it cannot judge.
}

// Columns returns the columns that a layout's SerDe gives a table whose declared columns are the layout's, and their
// comments if the SerDe has its own. It refuses columns and properties that the SerDe cannot work with.
func Columns(layout format.Layout) (columns []types.Field, comments []string, err error) {
	switch canonical(layout.SerDe) {
	case AvroSerDe:
		return avro.Columns(layout)
	case CSVSerDe:
		for _, column := range layout.Columns {
			columns = append(columns, types.Field{Name: column.Name, Type: types.String})
		}
		return columns, nil, nil
	case RegexSerDe, MultiDelimitSerDe, JSONSerDe:
		_, err = rowSerDe(layout)
	case LazySimpleSerDe, ColumnarSerDe:
		_, err = serde.NewDelimited(layout)
	}
	return layout.Columns, nil, err
}
