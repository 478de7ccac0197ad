package bytescan

// match gives each mask a bit for every b in its block of text.
//
//go:noescape
func match(masks []uint64, text string, b byte)
