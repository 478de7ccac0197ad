package hiveerr

// UnsupportedType is the refusal of the type DATETIME.
var UnsupportedType = Code{10099, "42000", "DATETIME type isn't supported yet. Please use DATE or TIMESTAMP instead"}
