package formats

import "strings"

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

// synonyms has the class that Skep knows for others that do the same: older names, and Hadoop's own.
var synonyms = map[string]string{
	"com.hadoop.mapred.DeprecatedLzoTextInputFormat":          TextInput,
	mapred + "lib.CombineTextInputFormat":                     TextInput,
	hiveIO + "IgnoreKeyTextOutputFormat":                      TextOutput,
	mapred + "TextOutputFormat":                               TextOutput,
	mapred + "SequenceFileOutputFormat":                       SequenceOutput,
	"parquet.hive.DeprecatedParquetInputFormat":               ParquetInput,
	"parquet.hive.MapredParquetInputFormat":                   ParquetInput,
	"parquet.hive.DeprecatedParquetOutputFormat":              ParquetOutput,
	"parquet.hive.MapredParquetOutputFormat":                  ParquetOutput,
	"parquet.hive.serde.ParquetHiveSerDe":                     ParquetSerDe,
	"org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe": MultiDelimitSerDe,
	"org.apache.hadoop.hive.contrib.serde2.RegexSerDe":        RegexSerDe,
	hiveSerDes + "MetadataTypedColumnsetSerDe":                LazySimpleSerDe,
	HCatalogJSONSerDe:                                         JSONSerDe,
}

func canonical(class string) string {
	if known, ok := synonyms[class]; ok {
		return known
	}
	return class
}

// inputOf has the input format that reads the files of each output format.
var inputOf = map[string]string{
	TextOutput: TextInput, SequenceOutput: SequenceInput, RCOutput: RCInput, ORCOutput: ORCInput,
	ParquetOutput: ParquetInput, AvroOutput: AvroInput,
}
