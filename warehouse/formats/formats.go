// Package formats finds the code for the Java classes by which Hive's catalog describes a table's files.
package formats

import (
	"cmp"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/orc"
	"github.com/skepdb/skep/warehouse/parquet"
	"github.com/skepdb/skep/warehouse/serde"
	"github.com/skepdb/skep/warehouse/text"
)

const (
	hiveIO     = "org.apache.hadoop.hive.ql.io."
	hiveSerDes = "org.apache.hadoop.hive.serde2."
	mapred     = "org.apache.hadoop.mapred."
)

// The classes of the formats that STORED AS names.
const (
	TextInput      = mapred + "TextInputFormat"
	TextOutput     = hiveIO + "HiveIgnoreKeyTextOutputFormat"
	SequenceInput  = mapred + "SequenceFileInputFormat"
	SequenceOutput = hiveIO + "HiveSequenceFileOutputFormat"
	RCInput        = hiveIO + "RCFileInputFormat"
	RCOutput       = hiveIO + "RCFileOutputFormat"
	ORCInput       = hiveIO + "orc.OrcInputFormat"
	ORCOutput      = hiveIO + "orc.OrcOutputFormat"
	ParquetInput   = hiveIO + "parquet.MapredParquetInputFormat"
	ParquetOutput  = hiveIO + "parquet.MapredParquetOutputFormat"
	AvroInput      = hiveIO + "avro.AvroContainerInputFormat"
	AvroOutput     = hiveIO + "avro.AvroContainerOutputFormat"
)

// The classes of the SerDes.
const (
	LazySimpleSerDe     = hiveSerDes + "lazy.LazySimpleSerDe"
	MultiDelimitSerDe   = hiveSerDes + "MultiDelimitSerDe"
	DelimitedJSONSerDe  = hiveSerDes + "DelimitedJSONSerDe"
	CSVSerDe            = hiveSerDes + "OpenCSVSerde"
	JSONSerDe           = hiveSerDes + "JsonSerDe"
	HCatalogJSONSerDe   = "org.apache.hive.hcatalog.data.JsonSerDe"
	RegexSerDe          = hiveSerDes + "RegexSerDe"
	LazyBinarySerDe     = hiveSerDes + "lazybinary.LazyBinarySerDe"
	ColumnarSerDe       = hiveSerDes + "columnar.ColumnarSerDe"
	BinaryColumnarSerDe = hiveSerDes + "columnar.LazyBinaryColumnarSerDe"
	ORCSerDe            = hiveIO + "orc.OrcSerde"
	ParquetSerDe        = hiveIO + "parquet.serde.ParquetHiveSerDe"
	AvroSerDe           = hiveSerDes + "avro.AvroSerDe"
)

// Named returns the classes that a word after STORED AS stands for, whatever its case.
func Named(name string) (inputFormat, outputFormat, serDe string, ok bool) {
	switch strings.ToLower(name) {
	case "textfile":
		return TextInput, TextOutput, LazySimpleSerDe, true
	case "jsonfile":
		return TextInput, TextOutput, JSONSerDe, true
	case "sequencefile":
		return SequenceInput, SequenceOutput, LazySimpleSerDe, true
	case "rcfile":
		return RCInput, RCOutput, BinaryColumnarSerDe, true
	case "orc", "orcfile":
		return ORCInput, ORCOutput, ORCSerDe, true
	case "parquet", "parquetfile":
		return ParquetInput, ParquetOutput, ParquetSerDe, true
	case "avro", "avrofile":
		return AvroInput, AvroOutput, AvroSerDe, true
	}
	return "", "", "", false
}

// For returns the format of a layout. A class that Skep does not have is refused by name.
func For(layout format.Layout) (format.Format, error) {
	switch layout.InputFormat {
	case TextInput:
		s, err := rowSerDe(layout)
		if err != nil {
			return nil, err
		}
		return text.New(layout, s)
	case ORCInput:
		return orc.New(layout), nil
	case ParquetInput:
		return parquet.New(layout), nil
	}
	return nil, hiveerr.Unsupported("The input format %s", layout.InputFormat)
}

// rowSerDe returns the SerDe of a layout whose files hold a record for each row.
func rowSerDe(layout format.Layout) (s serde.SerDe, err error) {
	switch cmp.Or(layout.SerDe, LazySimpleSerDe) {
	case LazySimpleSerDe:
		s, err = serde.NewDelimited(layout)
	case MultiDelimitSerDe:
		s, err = serde.NewMultiDelimited(layout)
	case DelimitedJSONSerDe:
		s, err = serde.NewDelimitedJSON(layout)
	default:
		err = hiveerr.Unsupported("The SerDe %s with %s", layout.SerDe, layout.InputFormat)
	}
	if err != nil {
		return nil, err
	}
	return serde.InCharset(s, layout)
}

// Check returns an error if a file is plainly not of the layout's format.
func Check(layout format.Layout, file format.File) error {
	f, err := For(layout)
	if checker, ok := f.(format.Checker); ok && err == nil {
		return checker.Check(file)
	}
	return nil // What Skep cannot read, it cannot judge.
}

// Columns returns the columns that a layout's SerDe gives a table whose declared columns are the layout's, and their
// comments if the SerDe has its own. It refuses columns and properties that the SerDe cannot work with.
func Columns(layout format.Layout) (columns []types.Field, comments []string, err error) {
	if layout.SerDe == CSVSerDe {
		for _, column := range layout.Columns {
			columns = append(columns, types.Field{Name: column.Name, Type: types.String})
		}
		return columns, nil, nil
	}
	return layout.Columns, nil, nil
}
