package numberpattern

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestGroupedRoundsTheExactValue(t *testing.T) {
	r, grouped := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`^-?\d{1,3}(,\d{3})*(\.\d+)?$`)
	for range 20_000 {
		f, places := float64(r.Int64N(2e8)-1e8)*5/math.Pow10(r.IntN(8)), r.IntN(6)
		pattern := Grouped(places)
		got := string(pattern.AppendFloat(nil, f))
		if want := strconv.FormatFloat(f, 'f', places, 64); strings.ReplaceAll(got, ",", "") != want || !grouped.MatchString(got) {
			t.Fatalf("%v to %d places is %s, want %s with commas", f, places, got, want)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("$#,##0.0#;(#)", -1234.5)
	f.Add("##0.##E00'x'%", 1e-9)
	f.Fuzz(func(t *testing.T, text string, x float64) {
		pattern, err := Compile(text)
		if got := string(pattern.AppendFloat(nil, x)); err == nil && !strings.ContainsAny(got, "0123456789∞\uFFFD") {
			t.Errorf("%v by %q is %q, which has no digit", x, text, got)
		}
	})
}
