package settings

// MaskingAlgorithm chooses the digest of mask_hash.
var MaskingAlgorithm = choice("hive.masking.algo", "The digest that mask_hash gives.", "sha256", "sha512")

// GoogleRegex changes the syntax of RLIKE's patterns.
var GoogleRegex = flag("hive.use.googleregex.engine", false, "RLIKE takes the patterns of RE2, which never backtracks, and not Java's.")
