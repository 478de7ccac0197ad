package hiveerr

// Errors in statements that fit the grammar, which the parser can nevertheless see.
var (
	UnsupportedType  = Code{10099, "42000", "DATETIME type isn't supported yet. Please use DATE or TIMESTAMP instead"}
	NameHasDot       = Code{10420, "42000", "Table or database name may not contain dot(.) character"}
	NameOfThreeParts = Code{10431, "42000", "Table Meta Ref extension is not supported for table"}
	FieldRepeated    = Code{10423, "42000", "Attribute"}
)
