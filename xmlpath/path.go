// Package xmlpath evaluates XPath 1.0 over XML texts as Hive does: with no regard for namespaces.
package xmlpath

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"
)

// maxPathLength bounds an expression, and with it how deep its evaluation recurses.
const maxPathLength = 10_000

// A Path is a compiled expression, with the memory for one document at a time. One goroutine uses it.
type Path struct {
	expr     *xpath.Expr
	prefixes bool
	doc      document
	nodes    []int
}

// A name in a step matches whatever the prefix, which only name() shows.
var callsName = regexp.MustCompile(`(^|[^-\w])name\s*\(`)

// Compile reads an expression.
func Compile(text string) (*Path, error) {
	if len(text) > maxPathLength {
		return nil, fmt.Errorf("an XPath expression may have at most %d bytes", maxPathLength)
	}
	expr, err := xpath.Compile(text)
	return &Path{expr: expr, prefixes: callsName.MatchString(text)}, err
}

// A Result is the value of an expression. It lasts until its Path's next use.
type Result struct {
	scalar any // a bool, float64 or string; nil for nodes
	doc    *document
	nodes  []int
}

// Evaluate applies the expression to a document.
func (p *Path) Evaluate(text string) (result Result, err error) {
	if err := p.doc.parse(text); err != nil {
		return result, fmt.Errorf("malformed XML: %w", err)
	}
	defer func() { // The xpath package reports a wrong operand by a panic.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("invalid XPath expression %.200q: %v", p.expr, fault)
		}
	}()
	value := p.expr.Evaluate(&cursor{doc: &p.doc, prefixes: p.prefixes})
	found, ok := value.(*xpath.NodeIterator)
	if !ok {
		return Result{scalar: value}, nil
	}
	for p.nodes = p.nodes[:0]; found.MoveNext(); {
		p.nodes = append(p.nodes, found.Current().(*cursor).at)
	}
	slices.Sort(p.nodes)
	return Result{doc: &p.doc, nodes: slices.Compact(p.nodes)}, nil
}

// AppendTexts adds the text of each node that is no element. It reports false if the result is not nodes.
func (r Result) AppendTexts(dst []string) ([]string, bool) {
	for _, at := range r.nodes {
		if n := &r.doc.nodes[at]; n.kind != xpath.ElementNode && n.kind != xpath.RootNode {
			dst = append(dst, n.text)
		}
	}
	return dst, r.scalar == nil
}

// String is XPath's string().
func (r Result) String() string {
	switch value := r.scalar.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case float64:
		if value == 0 {
			return "0"
		}
		return strings.Replace(strings.TrimPrefix(strconv.FormatFloat(value, 'f', -1, 64), "+"), "Inf", "Infinity", 1)
	}
	if len(r.nodes) == 0 {
		return ""
	}
	return r.doc.value(r.nodes[0])
}

// Number is XPath's number().
func (r Result) Number() float64 {
	switch value := r.scalar.(type) {
	case float64:
		return value
	case bool:
		if value {
			return 1
		}
		return 0
	}
	text := strings.Trim(r.String(), " \t\r\n")
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "-.0123456789") == "" {
		return number
	}
	return math.NaN()
}

// Boolean is XPath's boolean().
func (r Result) Boolean() bool {
	switch value := r.scalar.(type) {
	case bool:
		return value
	case float64:
		return value != 0 && !math.IsNaN(value)
	case string:
		return value != ""
	}
	return len(r.nodes) > 0
}
