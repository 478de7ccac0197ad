package function

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var updateDocs = flag.Bool("update-docs", false, "write docs/functions.md anew")

const docsPath = "../../docs/functions.md"

const docsHead = `# Built-in functions

` + "`SHOW FUNCTIONS` and `DESCRIBE FUNCTION`" + ` give the same list and text. [compatibility/functions.md](compatibility/functions.md)
has the differences from Hive, and [user-code.md](user-code.md) tells how to add your own functions.

This page is made from the declarations in engine/function by ` + "`go test ./engine/function -run TestDocs -update-docs`" + `.
`

func functionsPage() string {
	escape := strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;", "$", `\$`)
	page := docsHead
	for kind, title := range []string{Scalar: "Scalar functions and operators", Aggregate: "Aggregates", Window: "Window functions", Table: "Table functions"} {
		page += "\n## " + title + "\n\n| Name | What it does |\n| --- | --- |\n"
		for _, name := range Names() {
			if f := Lookup(name); f.Name == name && f.Kind == Kind(kind) {
				names := strings.Join(append([]string{name}, f.Aliases...), "`, `")
				page += fmt.Sprintf("| `%s` | %s |\n", strings.ReplaceAll(names, "|", `\|`), escape.Replace(f.Doc))
			}
		}
	}
	return page
}

func TestDocsAreCurrent(t *testing.T) {
	want := functionsPage()
	if *updateDocs {
		if err := os.WriteFile(docsPath, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(docsPath); err != nil || string(got) != want {
		t.Errorf("docs/functions.md is stale (%v): run go test ./engine/function -run TestDocs -update-docs", err)
	}
}

func TestEachFunctionHasASentenceOfHelp(t *testing.T) {
	sentence := regexp.MustCompile(`^\S.* .*\.$`)
	for _, name := range Names() {
		if doc := Lookup(name).Doc; !sentence.MatchString(doc) {
			t.Errorf("the help of %s is %q", name, doc)
		}
	}
}
