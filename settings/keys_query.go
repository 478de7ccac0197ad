package settings

// The keys that decide how a query is read.
var (
	QuotedIdentifiers = choice("hive.support.quoted.identifiers",
		"What backticks hold: any name (column), a regular expression over column names (none), or a name that double quotes may also hold (standard).",
		"column", "none", "standard")
	NullsLast = flag("hive.default.nulls.last", true,
		"NULL sorts as the largest value. Hive 2 and 3 sorted it as the smallest.")
	OrderByPosition   = flag("hive.orderby.position.alias", true, "A number in ORDER BY is a position in the select list.")
	GroupByPosition   = flag("hive.groupby.position.alias", false, "A number in GROUP BY is a position in the select list.")
	AnyByPosition     = flag("hive.groupby.orderby.position.alias", false, "The older name for turning both kinds of position on.")
	UniqueColumnNames = flag("hive.resultset.use.unique.column.names", true,
		"Result columns that come from a table are named table.column.")
	MapredMode = text("hive.mapred.mode", "",
		"strict turns all the hive.strict.checks on, and any other word turns them all off.")
	StrictTypeSafety = flag("hive.strict.checks.type.safety", true,
		"Refuse comparisons that may lose precision: bigint or decimal with text, and bigint with double.")
	StrictOrderBy          = flag("hive.strict.checks.orderby.no.limit", false, "Refuse ORDER BY without LIMIT.")
	StrictOffset           = flag("hive.strict.checks.offset.no.orderby", false, "Refuse OFFSET without ORDER BY.")
	InsertIntoExternal     = flag("hive.insert.into.external.tables", true, "INSERT may write to external tables.")
	StrictPartitionFilter  = flag("hive.strict.checks.no.partition.filter", false, "Refuse to read a partitioned table without a filter on a partition column.")
	StrictCartesianProduct = flag("hive.strict.checks.cartesian.product", false, "Refuse a join that has no equality between its sides.")
	MergeCardinalityCheck  = flag("hive.merge.cardinality.check", true, "MERGE fails when several source rows match one row of the table.")
	GeneratedNamePrefix    = text("hive.autogen.columnalias.prefix.label", "_c", "What the name of a result column with no alias starts with.")
	DefaultPartitionName   = text("hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__",
		"The partition that takes rows whose dynamic partition value is NULL or empty.")
)

// Strict reports whether a hive.strict.checks key is in force, given hive.mapred.mode.
func Strict(check Key[bool], values Values) bool {
	if mode := MapredMode.Get(values); mode != "" {
		return mode == "strict"
	}
	return check.Get(values)
}
