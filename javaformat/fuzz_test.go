package javaformat

import (
	"math"
	"strconv"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// What formats give is checked against Hive's answers in testdata/cases/functions/java_calls.case.

// FuzzFormat also checks that a double, printed with enough digits, reads back.
func FuzzFormat(f *testing.F) {
	f.Add("%,08.2f %<g %<a %2$(d %2$#x %2$tc %3$-5.2S%n", -999.995, int64(-7))
	f.Add("%.0e %c %h %%", math.SmallestNonzeroFloat64, int64(math.MinInt64))
	f.Fuzz(func(t *testing.T, text string, x float64, n int64) {
		args := []*batch.Vector{batch.NewVector(types.Double, 1), batch.NewVector(types.BigInt, 1), batch.NewVector(types.String, 1)}
		args[0].Floats[0], args[1].Ints[0], args[2].Strings[0] = x, n, "é好ß"
		if format, err := Parse(text, time.UTC); err == nil && utf8.ValidString(text) {
			if out, _ := format.Append(nil, args, 0); !utf8.Valid(out) {
				t.Errorf("%q gives %q", text, out)
			}
		}
		for _, exact := range []string{"%.20e", "%.20g", "%.350f", "%a"} {
			format, err := Parse(exact, time.UTC)
			if err != nil {
				t.Fatal(err)
			}
			out, _ := format.Append(nil, args, 0)
			if back, err := strconv.ParseFloat(string(out), 64); err != nil || back != x && !math.IsNaN(x) {
				t.Errorf("%s of %v is %s", exact, x, out)
			}
		}
	})
}
