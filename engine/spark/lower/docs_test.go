package lower

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/types"
)

var updateDocs = flag.Bool("update-docs", false, "write the list of refused functions anew")

const docsPath = "../../../docs/compatibility/spark-functions.md"

// needsNoRule reports whether a function has its answer before any engine runs, or is planned as a sort.
func needsNoRule(f *function.Func) bool {
	return f.Name == "noop" || slices.ContainsFunc([][]types.T{nil, {types.Date}}, func(args []types.T) bool {
		if len(args) > 0 && f.Name != "typeof" {
			return false
		}
		b, err := f.Bind(&function.Call{Env: &function.Env{Zone: time.UTC}, Name: f.Name, Args: args})
		return err == nil && b.Value != nil
	})
}

func TestDocsListTheRefusedFunctions(t *testing.T) {
	var refused []string
	for _, name := range function.Names() {
		if f := function.Lookup(name); rules[f.Name] == nil && !needsNoRule(f) {
			refused = append(refused, "`"+name+"`")
		}
	}
	page, err := os.ReadFile(docsPath)
	if err != nil {
		t.Fatal(err)
	}
	const opening = "Spark runs every built-in function but these: "
	want := opening + strings.Join(refused, ", ") + ".\n"
	if *updateDocs {
		page = regexp.MustCompile(opening+".*\n").ReplaceAllLiteral(page, []byte(want))
		if err := os.WriteFile(docsPath, page, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.Contains(string(page), want) {
		t.Error("the list is stale: run go test ./engine/spark/lower -run TestDocs -update-docs")
	}
}
