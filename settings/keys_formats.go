package settings

// The keys that decide how files are read and written.
var (
	CheckTextValues = flag("skep.text.check.values", true,
		"Refuse to write a value that a text table would not give back, such as one that holds a delimiter. Hive writes it as it is.")
	ExtendedBooleans = flag("hive.lazysimple.extended_boolean_literal", false, "Delimited text also spells booleans as t, f, 1 and 0.")
	RecordDelimiter  = text("textinputformat.record.delimiter", "", "What ends a record when a text file is read, in place of the line ends.")

	CompressOutput = flag("hive.exec.compress.output", false, "Compress the text, SequenceFile, RCFile and Avro files that statements write.")
	OutputCodec    = text("mapreduce.output.fileoutputformat.compress.codec", "",
		"The class of the codec for hive.exec.compress.output. Empty means org.apache.hadoop.io.compress.DefaultCodec.")
	OldOutputCodec = text("mapred.output.compression.codec", "", "The older name for mapreduce.output.fileoutputformat.compress.codec.")
)
