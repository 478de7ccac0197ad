package syntax

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/skepdb/skep/types"
)

// Format prints an expression, a relation, a query or an INSERT on one line, as text that reads back to the same.
// Names are quoted where they were, or must be.
func Format(n Node) string {
	var w printer
	w.print(n)
	return w.String()
}

type printer struct{ strings.Builder }

// print writes each part: a string as it is, a list with commas, and a piece of the tree as HiveQL.
func (w *printer) print(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			w.WriteString(part)
		case int64:
			w.WriteString(strconv.FormatInt(part, 10))
		case Ident:
			w.WriteString(formatName(part.Raw, part.Quoted))
		case TableName:
			w.printIf(part.Database.Name != "", part.Database, ".")
			w.print(part.Name)
		case types.T:
			w.WriteString(FormatType(part))
		case []Ident:
			commas(w, part, func(name Ident) { w.print(name) })
		case []Expr:
			commas(w, part, w.expr)
		case []SortKey:
			commas(w, part, w.sortKey)
		case []Property:
			commas(w, part, func(p Property) { w.print(QuoteString(p.Key), "=", QuoteString(p.Value)) })
		case *WindowSpec:
			w.window(part)
		case Expr:
			w.expr(part)
		case QueryBody:
			w.queryBody(part)
		case Relation:
			w.relation(part)
		case *Insert:
			w.insert(part)
		default:
			fmt.Fprintf(w, "<%T>", part)
		}
	}
}

func (w *printer) printIf(condition bool, parts ...any) {
	if condition {
		w.print(parts...)
	}
}

func commas[T any](w *printer, items []T, item func(T)) {
	for i, x := range items {
		w.printIf(i > 0, ", ")
		item(x)
	}
}

func formatName(name string, quoted bool) string {
	if quoted || name == "" || isDigit(name[0]) || name[0] == '_' || run(name, 0, isWordByte) < len(name) ||
		reserved[strings.ToLower(name)] {
		return QuoteName(name)
	}
	return name
}

// FormatType prints a type as a statement must spell it, with the names of fields quoted where they need it.
func FormatType(t types.T) string {
	if t.IsPrimitive() {
		return t.String()
	}
	parts := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		if parts[i] = FormatType(f.Type); t.Kind == types.KindStruct {
			parts[i] = formatName(f.Name, false) + ":" + parts[i]
		}
	}
	return t.Kind.String() + "<" + strings.Join(parts, ",") + ">"
}

func (w *printer) expr(x Expr) {
	switch x := x.(type) {
	case *Literal:
		w.literal(x)
	case *Name:
		w.print(x.Ident)
	case *Field:
		if constant, ok := x.Of.(*Literal); ok {
			w.print("(", constant, ")") // or the dot would join a number
		} else {
			w.operand(x.Of)
		}
		w.print(".", x.Name)
	case *Star:
		for _, name := range x.Qualifier {
			w.print(name, ".")
		}
		w.print("*")
	case *Call:
		if !x.Operator || !w.operator(x) {
			w.call(x)
		}
	case *Cast:
		w.print("CAST(", x.Value, " AS ", x.Type)
		w.printIf(x.Format != nil, " FORMAT ", x.Format)
		w.print(")")
	case *Subquery:
		w.subquery(x)
	case *Parameter:
		w.print("?")
	case *Aliased:
		w.print(x.Value, " AS ", x.Alias)
	}
}

func (w *printer) literal(l *Literal) {
	switch l.Kind {
	case NullLiteral:
		w.print("NULL")
	case BooleanLiteral, NumberLiteral:
		w.print(l.Text)
	default:
		prefix := [...]string{DateLiteral: "DATE ", TimestampLiteral: "TIMESTAMP ", TimestampTZLiteral: "TIMESTAMPLOCALTZ "}
		w.print(prefix[l.Kind], QuoteString(l.Text))
	}
}

// operand prints x, in parentheses if an operator beside it could take a part of it.
func (w *printer) operand(x Expr) {
	open := false
	switch x := x.(type) {
	case *Call:
		open = x.Operator && x.Name != "index" && x.Name != "struct"
	case *Subquery:
		open = x.Kind != ScalarSubquery
	}
	w.printIf(open, "(")
	w.expr(x)
	w.printIf(open, ")")
}

func (w *printer) subquery(s *Subquery) {
	switch s.Kind {
	case ExistsSubquery:
		w.print("EXISTS ")
	case AnySubquery, AllSubquery:
		w.operand(s.Left)
		w.printIf(s.Kind == AllSubquery, " ", s.Op, " ALL ")
		w.printIf(s.Kind == AnySubquery && s.Op == "=", " IN ")
		w.printIf(s.Kind == AnySubquery && s.Op != "=", " ", s.Op, " ANY ")
	case ScalarSubquery:
	}
	w.print("(", s.Query, ")")
}

var (
	prefixForms = map[string]string{"negative": "-", "positive": "+", "~": "~", "not": "NOT "}
	suffixForms = map[string]string{
		"isnull": " IS NULL", "isnotnull": " IS NOT NULL", "istrue": " IS TRUE", "isnottrue": " IS NOT TRUE",
		"isfalse": " IS FALSE", "isnotfalse": " IS NOT FALSE",
	}
	listForms  = map[string]string{"in": " IN (", "likeany": " LIKE ANY (", "likeall": " LIKE ALL ("}
	infixForms = wordSet("+ - * / div % & | ^ concat = <> < <= > >= <=> and or like rlike")
)

// operator prints a call in the form that it was written in, and reports whether it has such a form.
func (w *printer) operator(c *Call) bool {
	switch {
	case prefixForms[c.Name] != "":
		w.print(prefixForms[c.Name])
		w.operand(c.Args[0])
	case suffixForms[c.Name] != "":
		w.operand(c.Args[0])
		w.print(suffixForms[c.Name])
	case listForms[c.Name] != "":
		w.operand(c.Args[0])
		w.print(listForms[c.Name], c.Args[1:], ")")
	case infixForms[c.Name]:
		w.operands(c.Args, " "+strings.ToUpper(strings.Replace(c.Name, "concat", "||", 1))+" ")
	default:
		return w.keywordForm(c)
	}
	return true
}

func (w *printer) operands(args []Expr, separator string) {
	for i, x := range args {
		w.printIf(i > 0, separator)
		w.operand(x)
	}
}

func (w *printer) keywordForm(c *Call) bool {
	switch c.Name {
	case "between":
		w.operand(c.Args[0])
		w.print(" BETWEEN ")
		w.operands(c.Args[1:], " AND ")
	case "index":
		w.operand(c.Args[0])
		w.print("[", c.Args[1], "]")
	case "struct":
		w.print("(", c.Args, ")")
	case "when":
		w.print("CASE")
		w.branches(c.Args)
	case "case":
		w.print("CASE ", c.Args[0])
		w.branches(c.Args[1:])
	case "interval":
		w.print("INTERVAL (", c.Args[0], ") ", strings.ToUpper(c.Args[1].(*Literal).Text))
	case "to_ymi":
		w.print("INTERVAL (", c.Args[0], ") YEAR TO MONTH")
	case "to_dti":
		w.print("INTERVAL (", c.Args[0], ") DAY TO SECOND")
	default:
		return false
	}
	return true
}

func (w *printer) branches(args []Expr) {
	for ; len(args) > 1; args = args[2:] {
		w.print(" WHEN ", args[0], " THEN ", args[1])
	}
	w.printIf(len(args) > 0, " ELSE ", args)
	w.print(" END")
}

func (w *printer) call(c *Call) {
	w.printIf(c.Database != "", formatName(c.Database, false), ".")
	if c.Database == "" && callableWords[c.Name] && c.Name != "cast" && c.Name != "extract" && (c.Name != "floor" || len(c.Args) == 1) {
		w.print(c.Name, "(")
	} else {
		w.print(formatName(c.Name, false), "(")
	}
	w.printIf(c.Distinct, "DISTINCT ")
	w.printIf(c.Star, "*")
	w.print(c.Args, ")")
	w.printIf(c.WithinGroup != nil, " WITHIN GROUP (ORDER BY ", c.WithinGroup, ")")
	w.print([...]string{RespectNulls: " RESPECT NULLS", IgnoreNulls: " IGNORE NULLS"}[c.Nulls])
	w.printIf(c.Over != nil, " OVER ", c.Over)
}

func (w *printer) sortKey(k SortKey) {
	w.expr(k.Expr)
	w.printIf(k.Descending, " DESC")
	w.printIf(k.NullsFirst, " NULLS FIRST")
	w.printIf(k.NullsLast, " NULLS LAST")
}

func (w *printer) window(s *WindowSpec) {
	var inner printer
	inner.printIf(s.Base.Name != "", s.Base)
	inner.partitioning(s.PartitionBy, s.OrderBy)
	if f := s.Frame; f != nil {
		inner.printIf(f.Range, " RANGE")
		inner.printIf(!f.Range, " ROWS")
		inner.print(" BETWEEN ", f.Start.String(), " AND ", f.End.String())
	}
	w.print("(", strings.TrimPrefix(inner.String(), " "), ")")
}

func (w *printer) partitioning(partitionBy []Expr, orderBy []SortKey) {
	printKeys(w, " PARTITION BY ", partitionBy)
	w.printIf(orderBy != nil, " ORDER BY ", orderBy)
}

// printKeys prints a clause whose list may stand in parentheses, and so must if its first key starts with one.
func printKeys[K any](w *printer, clause string, keys []K) {
	var list printer
	list.print(keys)
	if text := list.String(); strings.HasPrefix(text, "(") {
		w.print(clause, "(", text, ")")
	} else if text != "" {
		w.print(clause, text)
	}
}

func (b Bound) String() string {
	if b.Side == 0 {
		return "CURRENT ROW"
	}
	amount := strconv.FormatInt(b.Amount, 10)
	if b.Unbounded {
		amount = "UNBOUNDED"
	}
	if b.Side < 0 {
		return amount + " PRECEDING"
	}
	return amount + " FOLLOWING"
}
