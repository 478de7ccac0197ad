package settings

// Compatibility decides the type of a quotient of integers.
var Compatibility = choice("hive.compat", "What dividing two integers gives: a double (0.12) or a decimal (latest).", "0.12", "latest")
