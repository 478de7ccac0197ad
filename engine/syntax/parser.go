package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/hiveerr"
)

// MaxDepth is how deep a tree may be, so that no recursive walk of one can exhaust the stack.
// Lists, and chains of AND, OR, || or one set operator, are flat and may be of any length.
const MaxDepth = 1000

// Options are the settings that change how text is read.
type Options struct {
	// StandardQuotes makes double quotes enclose names, as hive.support.quoted.identifiers=standard does.
	StandardQuotes bool
}

// Parse reads one statement, which may end with a semicolon. Its errors are of type *hiveerr.Error.
func Parse(text string, o Options) (Statement, error) { return parse(text, o, (*parser).statement) }

// ParseExpr reads one expression.
func ParseExpr(text string, o Options) (Expr, error) { return parse(text, o, (*parser).expr) }

// parse applies a rule to the whole text. Rules report a fault by panicking with it.
func parse[N Node](text string, o Options, rule func(*parser) N) (_ N, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *hiveerr.Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	p := parser{src: text, tokens: lex(text, o)}
	node := rule(&p)
	for p.accept(";") {
	}
	if p.peek(0).kind != endToken {
		p.expected("the end of the statement")
	}
	checkDepth(node)
	return node, nil
}

// checkDepth catches the trees that grow deep with no recursion in the parser, such as that of a + b + c.
func checkDepth(root Node) {
	depth := 0
	var visit func(Node)
	visit = func(n Node) {
		if depth++; depth > MaxDepth {
			panic(tooDeep(n.Where().Pos))
		}
		children(n, visit)
		depth--
	}
	visit(root)
}

func syntaxError(pos hiveerr.Pos, detail string) *hiveerr.Error {
	return &hiveerr.Error{Code: hiveerr.Generic, Class: hiveerr.ClassParse, Pos: pos, Detail: detail}
}

func tooDeep(pos hiveerr.Pos) *hiveerr.Error {
	return syntaxError(pos, fmt.Sprintf("the statement is nested more than %d deep", MaxDepth))
}

type parser struct {
	src        string
	tokens     []token
	at         int
	depth      int
	parameters int
}

func (p *parser) token(i int) *token { return &p.tokens[min(i, len(p.tokens)-1)] }

func (p *parser) peek(ahead int) *token { return p.token(p.at + ahead) }

func (p *parser) next() *token {
	p.at++
	return p.peek(-1)
}

// sees reports whether the keywords or symbols come next, in order.
func (p *parser) sees(texts ...string) bool {
	for i, text := range texts {
		if !p.peek(i).is(text) {
			return false
		}
	}
	return true
}

// accept takes all of the keywords or symbols, or none.
func (p *parser) accept(texts ...string) bool {
	if !p.sees(texts...) {
		return false
	}
	p.at += len(texts)
	return true
}

func (p *parser) expect(texts ...string) {
	for _, text := range texts {
		p.expectOne(text)
	}
}

// acceptOne takes any one of the keywords or symbols and returns it, or returns "".
func (p *parser) acceptOne(texts ...string) string {
	if slices.ContainsFunc(texts, p.peek(0).is) {
		return p.next().text
	}
	return ""
}

func (p *parser) expectOne(texts ...string) string {
	text := p.acceptOne(texts...)
	if text == "" {
		p.expected(strings.ReplaceAll(strings.ToUpper(strings.Join(texts, "\n")), "\n", " or "))
	}
	return text
}

func (p *parser) written(t *token) string { return p.src[t.Start:t.End] }

// expected fails at the next token, saying what should have been there.
func (p *parser) expected(what string) {
	var near []string
	for i := range 3 {
		if p.peek(i).kind == endToken {
			near = append(near, "'<EOF>'")
			break
		}
		near = append(near, fmt.Sprintf("'%.60s'", p.written(p.peek(i))))
	}
	p.failAt(p.peek(0), "cannot recognize input near %s: expected %s", strings.Join(near, " "), what)
}

func (p *parser) failAt(n Node, format string, args ...any) {
	panic(syntaxError(n.Where().Pos, fmt.Sprintf(format, args...)))
}

func (p *parser) refuse(feature string) { panic(hiveerr.Unsupported("%s", feature)) }

// descend counts one level of recursion, which ascend gives back.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxDepth {
		panic(tooDeep(p.peek(0).Pos))
	}
}

func (p *parser) ascend() { p.depth-- }

// since returns the span from the token at start to the last one taken.
func (p *parser) since(start int) Span {
	first := p.token(start)
	return Span{first.Pos, first.Start, p.peek(-1).End}
}

// list reads: item {, item}.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// enclosed reads: ( item ).
func enclosed[T any](p *parser, item func() T) T {
	p.expect("(")
	v := item()
	p.expect(")")
	return v
}

// enclosedList reads: ( item {, item} ).
func enclosedList[T any](p *parser, item func() T) []T {
	return enclosed(p, func() []T { return list(p, item) })
}

func (t *token) isName() bool {
	return t.kind == quotedToken || t.kind == wordToken && !reserved[t.text]
}

func (p *parser) ident() Ident {
	if t := p.peek(0); t.kind == wordToken && reserved[t.text] {
		p.expected(fmt.Sprintf("a name (%s is a reserved word: write %s)", strings.ToUpper(t.text), QuoteName(t.text)))
	} else if !t.isName() {
		p.expected("a name")
	}
	return p.anyIdent()
}

// anyIdent takes the next token as a name, though it be reserved.
func (p *parser) anyIdent() Ident {
	t := p.next()
	if t.kind == quotedToken {
		return Ident{Span: t.Span, Name: strings.ToLower(t.text), Raw: t.text, Quoted: true}
	}
	return Ident{Span: t.Span, Name: t.text, Raw: p.written(t)}
}

func (p *parser) idents() []Ident { return enclosedList(p, p.ident) }

// alias reads: [[AS] name]. The words that start a clause yet are not reserved are told apart by what follows.
func (p *parser) alias() Ident {
	t, after := p.peek(0), p.peek(1)
	if p.accept("as") || t.isName() && !after.is("by") && (!t.is("limit") || after.kind != numberToken) {
		return p.ident()
	}
	return Ident{}
}

// tableName reads: [database .] name. As in Hive, `database.name` means the same.
func (p *parser) tableName() TableName {
	start := p.at
	n := TableName{Name: p.ident()}
	if p.accept(".") {
		n.Database, n.Name = n.Name, p.ident()
	} else if database, name, ok := strings.Cut(n.Name.Raw, "."); ok && database != "" && name != "" {
		n.Database = Ident{n.Name.Span, strings.ToLower(database), database, true}
		n.Name = Ident{n.Name.Span, strings.ToLower(name), name, true}
	}
	if p.sees(".") && p.peek(1).isName() {
		panic(hiveerr.NameOfThreeParts.New("%s: the name has a third part, %s", n, p.peek(1).text))
	}
	n.Span = p.since(start)
	n.Database.Name, n.Name.Name = strings.TrimSpace(n.Database.Name), strings.TrimSpace(n.Name.Name) // as Hive's catalog does
	return n
}

// undottedName is tableName where Hive does not take `database.table` in one pair of quotes.
func (p *parser) undottedName() TableName {
	if first := p.peek(0); first.kind == quotedToken && strings.Contains(first.text, ".") {
		panic(hiveerr.NameHasDot.At(first.Pos, first.text))
	}
	return p.tableName()
}

// str reads a string, joining those that are adjacent.
func (p *parser) str() string {
	if p.peek(0).kind != stringToken {
		p.expected("a string")
	}
	if p.peek(1).kind != stringToken {
		return p.next().text
	}
	var s strings.Builder
	for p.peek(0).kind == stringToken {
		s.WriteString(p.next().text)
	}
	return s.String()
}

// strAfter reads: [keywords string].
func (p *parser) strAfter(keywords ...string) *string {
	if !p.accept(keywords[0]) {
		return nil
	}
	p.expect(keywords[1:]...)
	return new(p.str())
}

// textAfter is strAfter for the clauses in which an empty string is as good as none.
func (p *parser) textAfter(keywords ...string) string {
	if s := p.strAfter(keywords...); s != nil {
		return *s
	}
	return ""
}

func (p *parser) integer() int64 {
	n, err := strconv.ParseInt(p.peek(0).text, 10, 64)
	if p.peek(0).kind != numberToken || err != nil {
		p.expected("a whole number")
	}
	p.next()
	return n
}
