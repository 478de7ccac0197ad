package lower

// Setup is what a Spark session must have run. It names classes of Hive's that come with Spark, and that answer as
// Hive 4 does where Spark's functions of the same names do not.
var Setup = []string{
	hiveFunction("hive_get_json_object", "UDFJson"),
	hiveFunction("hive_hash", "generic.GenericUDFHash"),
	hiveFunction("hive_parse_url", "UDFParseUrl"),
	hiveFunction("hive_regexp_extract", "UDFRegExpExtract"),
}

func hiveFunction(name, class string) string {
	return "CREATE OR REPLACE TEMPORARY FUNCTION " + name + " AS 'org.apache.hadoop.hive.ql.udf." + class + "'"
}
