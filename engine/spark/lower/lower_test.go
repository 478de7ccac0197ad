package lower

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

var escape = regexp.MustCompile(`\\u[0-9a-f]{4}|\\\\`)

// unquote reads a string literal as Spark does.
func unquote(sql string) string {
	return escape.ReplaceAllStringFunc(sql[1:len(sql)-1], func(s string) string {
		if code, err := strconv.ParseUint(s[2:], 16, 16); err == nil {
			return string(rune(code))
		}
		return `\`
	})
}

func FuzzQuotedTextStaysText(f *testing.F) {
	for _, s := range []string{"", `'); DROP TABLE t; --`, `\`, `\u0027`, "${env:HOME}", "$1 #x -> \x00\n", "数据😀"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		sql := Quote(s)
		if !utf8.ValidString(s) {
			return
		}
		if strings.ContainsAny(sql[1:len(sql)-1], "'$\n\x00") || unquote(sql) != s {
			t.Errorf("%q is quoted as %s", s, sql)
		}
		if filled := new(Printer).fill("f("+sql+", $1)", "x"); filled != "f("+sql+", x)" {
			t.Errorf("a template makes %s of %s", filled, sql)
		}
	})
}

func TestRaisedErrorsComeBack(t *testing.T) {
	for _, want := range []error{errors.New("it's $5: <b>"), refusal("A thing"), hiveerr.ConstraintBroken.New("a CHECK")} {
		text := unquote(strings.TrimSuffix(strings.TrimPrefix(raise(want), "raise_error("), ")"))
		got := Raised("Job aborted: [USER_RAISED_EXCEPTION] " + text + " SQLSTATE: P0001")
		wantCoded, _ := errors.AsType[*hiveerr.Error](want)
		gotCoded, _ := errors.AsType[*hiveerr.Error](got)
		if got == nil || got.Error() != want.Error() || wantCoded != nil && gotCoded.Code.SQLState != wantCoded.Code.SQLState {
			t.Errorf("%v comes back as %v", want, got)
		}
		if err := Raised("[PARSE_SYNTAX_ERROR] near " + raise(want)); err != nil {
			t.Errorf("an error that only quotes the statement is taken for %v", err)
		}
	}
}

func printerOfColumn() *Printer {
	return &Printer{Column: func(*plan.Column) string { return "c" }}
}

func callOf(name string, args ...plan.Expr) *plan.Call {
	return &plan.Call{Name: name, Args: args, Binding: function.Binding{Result: types.Double}}
}

func TestNestedCallsGrowLinearly(t *testing.T) {
	var e plan.Expr = &plan.Column{Type: types.Double}
	const depth = 100
	for range depth {
		e = callOf("asin", e)
	}
	if sql := printerOfColumn().Expr(e); len(sql) > 300*depth {
		t.Errorf("%d calls take %d bytes", depth, len(sql))
	}
}

func TestRandomArgumentIsComputedOnce(t *testing.T) {
	if sql := printerOfColumn().Expr(callOf("asin", callOf("rand"))); strings.Count(sql, "rand()") != 1 {
		t.Error(sql)
	}
}

func TestUserFunctionOfBuiltInNameIsRefused(t *testing.T) {
	p, e := printerOfColumn(), callOf("function sqrt", &plan.Column{Type: types.Double})
	e.UserDefined = true
	if p.Expr(e); !hiveerr.Is(p.Err(), hiveerr.NotSupported) || !strings.Contains(p.Err().Error(), "sqrt") {
		t.Errorf("got %v", p.Err())
	}
}
