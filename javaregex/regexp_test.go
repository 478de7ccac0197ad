package javaregex

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// What patterns match is checked against Hive's answers in testdata/cases/functions/patterns.case.

func TestBadPatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{"(", "a)", "[a", "[b-a]", "*a", `\`, `\p{Nothing}`, `\k<none>`, "a{2,1}", `\y`, strings.Repeat("(", 100_000)} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%.20q compiles", pattern)
		}
	}
}

// FuzzPattern compares the direct searches with the general matcher, which a pattern in a group always gets.
func FuzzPattern(f *testing.F) {
	for _, pattern := range []string{"ab", `[^\d&&[a-z5]]`, `\s`, `(?i)é|b+?`, `(?<n>a)\k<n>`, `\Qa.\E`, `(?<=a)b*+$`, ""} {
		f.Add(pattern, "aab a.5 é好")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) || len(text) > 16 {
			return
		}
		direct, err := Compile(pattern)
		if err != nil {
			return
		}
		general, err := Compile("(?:" + pattern + ")(?=)")
		if err != nil {
			return // A comment or a quotation has swallowed the end.
		}
		got, gotErr := direct.AppendSplit(nil, text, -1)
		want, wantErr := general.AppendSplit(nil, text, -1)
		if gotErr == nil && wantErr == nil && !slices.Equal(got, want) {
			t.Errorf("%q splits %q into %q, and in a group into %q", pattern, text, got, want)
		}
	})
}
