package settings

// MaskingAlgorithm chooses the digest of mask_hash.
var MaskingAlgorithm = choice("hive.masking.algo", "The digest that mask_hash gives.", "sha256", "sha512")
