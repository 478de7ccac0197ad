package format

import (
	"unicode/utf8"
	"unsafe"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// Lend returns the bytes as a string without copying them, for a batch that is lent until they next change.
func Lend(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) } //nolint:gosec // See batch.Vector.

// FitTexts makes the strings that were read into a vector values of its type: valid UTF-8, unless they are known
// to be, and within the length of a char or varchar.
func FitTexts(v *batch.Vector, valid bool) {
	if !valid {
		for row, s := range v.Strings {
			if !utf8.ValidString(s) {
				v.Strings[row] = convert.ValidText(s)
			}
		}
	}
	if v.Type.Kind == types.KindString {
		return
	}
	length, padded := v.Type.Length, v.Type.Kind == types.KindChar
	for row, s := range v.Strings {
		if len(s) > length || padded && s != "" && s[len(s)-1] == ' ' {
			v.Strings[row] = convert.FitText(s, v.Type)
		}
	}
}
