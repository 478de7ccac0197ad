//go:build integration && long

package integration

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var nestingSeed = flag.Uint64("nesting-seed", 1, "which nested calls to compare on Spark")

func TestSparkComputesEveryCallAlike(t *testing.T) { compareFunctions(t, 1) }

// TestSparkComputesNestedCallsAlike puts calls in the places of other calls' columns, which gives them new values and
// gives Spark's optimizer more to rewrite.
func TestSparkComputesNestedCallsAlike(t *testing.T) {
	const wanted = 240
	columnTypes := map[string]string{"s": "string", "txt": "string", "num": "string", "ts": "timestamp", "dt": "date", "d": "double", "i": "int", "l": "bigint", "b": "boolean"}
	column := regexp.MustCompile(`[( ](s|txt|num|ts|dt|d|i|l|b)[,) ]`)
	e, random := openOnEdges(t), rand.New(rand.NewPCG(*nestingSeed, 2))
	e.mayRefuse = true
	var lines []callLine
	for _, line := range callLines(t) {
		if line.kind == "" && !strings.Contains(line.text, " over ") {
			lines = append(lines, line)
		}
	}
	pick := func() string {
		forms := lines[random.IntN(len(lines))].forms
		return forms[random.IntN(len(forms))]
	}
	pickOfType := func(name string) string {
		for {
			form := pick()
			if got, err := e.columnsOf(e.local, "select typeof("+form+") from edges limit 1"); err == nil && strings.Trim(got[0][0], `"\`) == name {
				return form
			}
		}
	}
	var forms []comparedForm
	for len(forms) < wanted {
		outer := pick()
		at := column.FindStringSubmatchIndex(outer)
		if at == nil {
			continue
		}
		text := outer[:at[2]] + "(" + pickOfType(columnTypes[outer[at[2]:at[3]]]) + ")" + outer[at[3]:]
		if want, err := e.columnsOf(e.local, queryOf("", text)); err == nil {
			forms = append(forms, comparedForm{text: text, want: want[1:]})
		}
	}
	for some := range slices.Chunk(forms, formsPerQuery) {
		e.compare("", some)
	}
}
