package hiveerr

// UnwritableValue is the refusal of a value that a table's format would not give back.
var UnwritableValue = Code{Num: 40000, SQLState: "22000"}
