package cases

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// same reports whether an answer is the recorded one. An error must be an error, with the same code where Hive has
// a numbered one; a refusal as "not supported" matches only itself.
func same(statement string, want, got []string) bool {
	if len(want) == 0 || len(got) == 0 {
		return len(want) == len(got)
	}
	if w, g := strings.Fields(want[0]), strings.Fields(got[0]); w[0] == "ERROR" {
		code, _ := strconv.Atoi(w[2])
		return g[0] == "ERROR" && (g[1] == "0A000") == (w[1] == "0A000") && (code < 10000 || code >= 20000 || g[2] == w[2])
	}
	if want[0] != got[0] {
		return false
	}
	if want, got = want[1:], got[1:]; !isOrdered(statement) {
		want, got = slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))
	}
	return slices.EqualFunc(want, got, sameRow)
}

var (
	comment     = regexp.MustCompile(`(?m)^\s*--.*$`)
	parentheses = regexp.MustCompile(`\([^()]*\)`)
	ordering    = regexp.MustCompile(`(?i)\border\s+by\b|^\s*(show|desc)`)
	double      = regexp.MustCompile(`^-?\d+(\.\d+(e[-+]\d+)?|e[-+]\d+)$`)
)

// isOrdered reports whether the order of rows counts: for SHOW, DESCRIBE and an outermost ORDER BY.
func isOrdered(statement string) bool {
	bare := comment.ReplaceAllString(statement, "")
	for parentheses.MatchString(bare) {
		bare = parentheses.ReplaceAllString(bare, "")
	}
	return ordering.MatchString(bare)
}

// sameRow lets doubles differ in their last digits.
func sameRow(want, got string) bool {
	return slices.EqualFunc(strings.Split(want, "\t"), strings.Split(got, "\t"), func(want, got string) bool {
		if want == got || !double.MatchString(want) || !double.MatchString(got) {
			return want == got
		}
		w, _ := strconv.ParseFloat(want, 64)
		g, _ := strconv.ParseFloat(got, 64)
		return math.Abs(w-g) <= 1e-12*max(math.Abs(w), math.Abs(g))
	})
}

// difference shows a few lines of both answers, from just before the first that differs.
func difference(want, got []string) string {
	first := 0
	for first+1 < min(len(want), len(got)) && want[first] == got[first] && want[first+1] == got[first+1] {
		first++
	}
	excerpt := func(label string, lines []string) string {
		return label + strings.Join(lines[first:min(len(lines), first+8)], "\n"+label)
	}
	return excerpt("  want ", want) + "\n" + excerpt("  got  ", got)
}

func TestComparison(t *testing.T) {
	for _, c := range []struct {
		statement, want, got string
		same                 bool
	}{
		{"select a from (select a from t order by a) s", "a:int|1|2", "a:int|2|1", true},
		{"select a from t order by a", "a:int|1|2", "a:int|2|1", false},
		{"show tables", "a:int|1|2", "a:int|2|1", false},
		{"select a", "a:int|1", "a:bigint|1", false},
		{"select a", "a:int|1", "a:int|1|1", false},
		{"select a", "a:double|0.30000000000000004", "a:double|0.3", true},
		{"select a", "a:double|0.300001", "a:double|0.3", false},
		{"select a", "ERROR 42S02 10001 x", "ERROR 42000 40000 x", false},
		{"select a", "ERROR 42000 40000 x", "ERROR 42000 10004 y", true},
		{"select a", "ERROR 42000 40000 x", "ERROR 0A000 40000 x", false},
		{"select a", "ERROR 42000 40000 x", "a:int", false},
	} {
		if same(c.statement, strings.Split(c.want, "|"), strings.Split(c.got, "|")) != c.same {
			t.Errorf("%+v", c)
		}
	}
}
