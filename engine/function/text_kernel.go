package function

import (
	"errors"
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
)

// maxBuiltText bounds the text that one call builds for one batch of rows.
const maxBuiltText = 1 << 30

var (
	errTextTooLong = fmt.Errorf("a function's results for one batch of rows exceed %d MiB", maxBuiltText>>20)
	// errNoValue, from a textBuilder, makes the row NULL.
	errNoValue = errors.New("no value")
)

// A textBuilder appends one row's result to dst.
type textBuilder func(dst []byte, args []*batch.Vector, row int) ([]byte, error)

// building makes a kernel whose results share one allocation. Rows with a NULL argument give NULL without build.
func building(build textBuilder) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		propagateNulls(args, out)
		return buildRows(build, args, out)
	}
}

// buildingFrom is building for a function of one string.
func buildingFrom(build func(dst []byte, s string) []byte) Kernel {
	return building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
		return build(dst, args[0].Strings[row]), nil
	})
}

type textScratch struct {
	text []byte
	ends []int
}

var textScratches = sync.Pool{New: func() any { return new(textScratch) }}

// buildRows builds each row of out that is not already NULL.
func buildRows(build textBuilder, args []*batch.Vector, out *batch.Vector) error {
	scratch := textScratches.Get().(*textScratch)
	defer textScratches.Put(scratch)
	text, ends := scratch.text[:0], scratch.ends[:0]
	for row := range out.Len {
		if !out.IsNull(row) {
			switch longer, err := build(text, args, row); {
			case err == nil && len(longer) <= maxBuiltText:
				text = longer
			case err == nil:
				return errTextTooLong
			case errors.Is(err, errNoValue):
				out.SetNull(row)
			default:
				return err
			}
		}
		ends = append(ends, len(text))
	}
	all, start := string(text), 0
	for row, end := range ends {
		out.Strings[row], start = all[start:end], end
	}
	scratch.text, scratch.ends = text, ends
	return nil
}

// firstChars returns the first n characters of s, or all of it.
func firstChars(s string, n int) string {
	if n >= len(s) {
		return s
	}
	for i := range s {
		if n <= 0 {
			return s[:i]
		}
		n--
	}
	return s
}

func allASCII(s string) bool {
	var seen byte
	for i := range len(s) {
		seen |= s[i]
	}
	return seen < utf8.RuneSelf
}

// intOr returns the row of an optional integer argument.
func intOr(args []*batch.Vector, arg, row int, absent int) int {
	if arg < len(args) {
		return int(args[arg].Ints[row])
	}
	return absent
}
