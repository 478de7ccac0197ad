package cases

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var edgeValues = map[string][]string{
	"tinyint":        {"0", "-1", "7", "127", "-128"},
	"int":            {"0", "-1", "25", "46341", "2147483647", "-2147483648"},
	"bigint":         {"0", "-1", "-35", "3037000500", "9223372036854775807", "-9223372036854775808"},
	"float":          {"0", "-0.4", "2.5", "1.005", "3e38", "NaN"},
	"double":         {"0", "-0.0", "-0.4", "2.5", "0.49999999999999994", "1e308", "-Infinity", "NaN"},
	"decimal(4,2)":   {"0", "-0.5", "2.25", "99.99", "-99.95"},
	"decimal(18,9)":  {"0", "-0.5", "1e-9", "999999999.999999999"},
	"decimal(38,0)":  {"0", "-5", "5e37", "99999999999999999999999999999999999999"},
	"decimal(38,19)": {"0", "-2.5", "1e-19", "9999999999999999999.9999999999999999999"},
}

// A constant call is computed by its Go kernel, and one over columns mostly by DuckDB. The two must agree.
func TestConstantsAndColumnsAgree(t *testing.T) {
	calls := []string{
		"@ + #", "@ - #", "@ * #", "@ / #", "@ % #", "pmod(@, #)", "-@", "@ * 3", "@ + 1", "@ % 7", "floor(@)", "ceil(@)", "round(@)", "round(@, 1)",
		"bround(@, -1)", "cast(@ as int)", "cast(@ as float)", "cast(@ as double)", "cast(@ as decimal(3,1))", "cast(@ as string)",
	}
	session, r := open(t, t.TempDir()), rand.New(rand.NewPCG(1, 2))
	selected := func(a, b string) string {
		return "select " + strings.NewReplacer("@", a, "#", b).Replace(strings.Join(calls, ", "))
	}
	for _, kind := range slices.Sorted(maps.Keys(edgeValues)) {
		others := edgeValues[kind]
		for _, value := range edgeValues[kind] {
			for _, other := range []string{value, others[r.IntN(len(others))]} {
				a, b := fmt.Sprintf("cast('%s' as %s)", value, kind), fmt.Sprintf("cast('%s' as %s)", other, kind)
				rows := fmt.Sprintf(" from (select explode(array(%s)) a) x, (select explode(array(%s)) b) y", a, b)
				folded, computed := answer(t.Context(), session, selected(a, b)), answer(t.Context(), session, selected("a", "b")+rows)
				if len(folded) != 2 || len(computed) != 2 || folded[1] != computed[1] {
					t.Errorf("%s and %s:\nconstants %s\ncolumns   %s", a, b, folded[len(folded)-1], computed[len(computed)-1])
				}
			}
		}
	}
}
