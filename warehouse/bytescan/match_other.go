//go:build !amd64

package bytescan

func match(masks []uint64, text string, b byte) { matchWords(masks, text, b) }
