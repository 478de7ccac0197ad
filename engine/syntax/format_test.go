package syntax_test

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
)

// outline lists a tree's nodes in order with all that tells them apart but their places.
func outline(root syntax.Node) string {
	var b strings.Builder
	syntax.Inspect(root, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Literal:
			fmt.Fprintf(&b, "%d:%q ", n.Kind, n.Text)
		case *syntax.Name:
			fmt.Fprintf(&b, "%q ", n.Name)
		case *syntax.Call:
			fmt.Fprintf(&b, "%q/%d ", n.Name, len(n.Args))
		default:
			fmt.Fprintf(&b, "%T ", n)
		}
		return true
	})
	return b.String()
}

var operatorArities = []struct {
	name string
	args int
}{
	{"+", 2}, {"-", 2}, {"*", 2}, {"div", 2}, {"^", 2}, {"|", 2}, {"concat", 3}, {"=", 2}, {"<", 2}, {"<=>", 2},
	{"and", 3}, {"or", 2}, {"like", 2}, {"negative", 1}, {"not", 1}, {"isnull", 1}, {"in", 3}, {"between", 3},
	{"index", 2}, {"struct", 2}, {"when", 3}, {"case", 3}, {"to_dti", 1},
}

func drawExpr(t *rapid.T, depth int) syntax.Expr {
	switch form := rapid.IntRange(0, 8).Draw(t, "form"); {
	case form == 0:
		return &syntax.Literal{Kind: syntax.StringLiteral, Text: rapid.String().Draw(t, "text")}
	case form == 1:
		return &syntax.Literal{Kind: syntax.NumberLiteral, Text: rapid.StringMatching(`[0-9]{1,3}(L|\.[0-9]?(E-2)?(BD)?)?`).Draw(t, "number")}
	case form == 2 || depth == 0:
		name := rapid.OneOf(rapid.StringN(1, 5, -1), rapid.SampledFrom([]string{"select", "day", "1e5"})).Draw(t, "name")
		return &syntax.Name{Ident: syntax.Ident{Name: strings.ToLower(name), Raw: name}}
	}
	op := rapid.SampledFrom(operatorArities).Draw(t, "operator")
	call := &syntax.Call{Name: op.name, Operator: rapid.IntRange(0, 9).Draw(t, "written") > 0}
	for range op.args {
		call.Args = append(call.Args, drawExpr(t, depth-1))
	}
	return call
}

func TestPrintedTreesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := drawExpr(t, 4)
		text := syntax.Format(x)
		back, err := syntax.ParseExpr(text, syntax.Options{})
		if err != nil || outline(back) != outline(x) {
			t.Fatalf("%s: %v\n got %s\nwant %s", text, err, outline(back), outline(x))
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range expressions {
		f.Add("select " + c[0])
	}
	for _, c := range queries {
		f.Add(c[0])
	}
	for text := range commands {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		syntax.Split(text)
		s, err := syntax.Parse(text, syntax.Options{})
		if err != nil {
			if _, ok := errors.AsType[*hiveerr.Error](err); !ok {
				t.Fatalf("%T: %v", err, err)
			}
			return
		}
		syntax.Inspect(s, func(n syntax.Node) bool {
			if span := n.Where(); span.Start >= span.End || span.End > len(text) || span.Pos.Line < 1 {
				t.Fatalf("%T has the span %v", n, span)
			}
			return true
		})
		switch s.(type) {
		case *syntax.Query, *syntax.Insert:
			printed := syntax.Format(s)
			if again := syntax.Format(mustParse(t, printed)); again != printed {
				t.Fatalf("printed %s\n   then %s", printed, again)
			}
		}
	})
}

// TestMain fixes the seed of the property tests. -rapid.seed=0 draws a new one.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
