package syntax

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

var typedLiterals = map[string]LiteralKind{
	"date": DateLiteral, "timestamp": TimestampLiteral, "timestamplocaltz": TimestampTZLiteral,
}

func (p *parser) constant() Expr {
	x := p.optionalConstant()
	if x == nil {
		p.expected("a constant")
	}
	return x
}

// optionalConstant reads a literal, a parameter, CURRENT_DATE or CURRENT_TIMESTAMP, or returns nil.
func (p *parser) optionalConstant() Expr {
	start, t := p.at, p.peek(0)
	switch {
	case t.isAmount():
		x := p.amount()
		if intervalUnit(p.peek(0)) != "" {
			return p.interval(start, x)
		}
		return x
	case p.accept("null"):
		return &Literal{Span: t.Span}
	case p.accept("true") || p.accept("false"):
		return &Literal{Span: t.Span, Kind: BooleanLiteral, Text: t.text}
	case p.accept("?"):
		p.parameters++
		return &Parameter{Span: t.Span, Index: p.parameters - 1}
	case (t.is("current_date") || t.is("current_timestamp")) && !p.peek(1).is("("):
		return &Call{Span: t.Span, Name: p.next().text}
	case t.kind == wordToken && p.peek(1).kind == stringToken && typedLiterals[t.text] != NullLiteral:
		p.next()
		text := p.str()
		return &Literal{Span: p.since(start), Kind: typedLiterals[t.text], Text: text}
	}
	return nil
}

func (t *token) isAmount() bool { return t.kind == numberToken || t.kind == stringToken }

// amount reads a number or a string.
func (p *parser) amount() *Literal {
	if p.peek(0).kind == numberToken {
		t := p.next()
		return &Literal{Span: t.Span, Kind: NumberLiteral, Text: t.text}
	}
	start := p.at
	text := p.str()
	return &Literal{Span: p.since(start), Kind: StringLiteral, Text: text}
}

var intervalUnits = []string{"year", "month", "day", "hour", "minute", "second"}

// intervalUnit returns the singular of the unit that the token names, or "".
func intervalUnit(t *token) string {
	if unit := strings.TrimSuffix(t.text, "s"); t.kind == wordToken && slices.Contains(intervalUnits, unit) {
		return unit
	}
	return ""
}

// interval reads what follows the amount: unit, YEAR TO MONTH or DAY TO SECOND.
func (p *parser) interval(start int, amount Expr) Expr {
	unit := intervalUnit(p.peek(0))
	if unit == "" {
		p.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND")
	}
	span := p.next().Span
	switch {
	case unit == "year" && p.accept("to"):
		p.expectOne("month", "months")
		return p.operator(start, "to_ymi", amount)
	case unit == "day" && p.accept("to"):
		p.expectOne("second", "seconds")
		return p.operator(start, "to_dti", amount)
	}
	return p.operator(start, "interval", amount, &Literal{Span: span, Kind: StringLiteral, Text: unit})
}

// plainTypes are the types whose names are also functions that cast.
var plainTypes = map[string]types.T{
	"boolean": types.Boolean, "tinyint": types.TinyInt, "smallint": types.SmallInt, "int": types.Int,
	"bigint": types.BigInt, "float": types.Float, "double": types.Double, "string": types.String,
	"binary": types.Binary, "date": types.Date, "timestamp": types.Timestamp,
}

var typeSynonyms = map[string]types.T{"integer": types.Int, "real": types.Float, "timestamplocaltz": types.TimestampTZ}

func (p *parser) dataType() types.T { return p.nestedType(0) }

func (p *parser) nestedType(depth int) types.T {
	if depth > types.MaxNesting {
		p.failAt(p.peek(0), "the type is nested more than %d deep", types.MaxNesting)
	}
	part := func() types.T { return p.nestedType(depth + 1) }
	var t types.T
	switch {
	case p.accept("array", "<"):
		t = types.Array(part())
	case p.accept("map", "<"):
		key := p.primitiveType()
		p.expect(",")
		t = types.Map(key, part())
	case p.accept("uniontype", "<"):
		t = types.Union(list(p, part)...)
	case p.accept("struct", "<"):
		t = p.structFields(part)
	default:
		return p.primitiveType()
	}
	p.expect(">")
	return t
}

// structFields reads: name : type [COMMENT text], ...
func (p *parser) structFields(fieldType func() types.T) types.T {
	seen := map[string]bool{}
	return types.Struct(list(p, func() types.Field {
		name := p.ident()
		if seen[name.Name] {
			panic(hiveerr.FieldRepeated.New("%q specified more than once in structured type.", name.Raw))
		}
		seen[name.Name] = true
		p.expect(":")
		field := types.Field{Name: name.Raw, Type: fieldType()}
		p.strAfter("comment") // Hive keeps no comment of a field
		return field
	})...)
}

func (p *parser) primitiveType() types.T {
	var t types.T
	switch {
	case p.accept("timestamp", "with", "local", "time", "zone"):
		return types.TimestampTZ
	case p.accept("double", "precision"):
		return types.Double
	case p.accept("datetime"):
		panic(hiveerr.UnsupportedType.New(""))
	case p.accept("char"):
		t = types.Char(int(enclosed(p, p.integer)))
	case p.accept("varchar"):
		t = types.Varchar(int(enclosed(p, p.integer)))
	case p.acceptOne("decimal", "dec", "numeric") != "":
		t = p.decimalParameters()
	default:
		word := p.peek(0)
		if t = plainTypes[word.text]; t.IsVoid() {
			t = typeSynonyms[word.text]
		}
		if word.kind != wordToken || t.IsVoid() {
			p.expected("a type")
		}
		p.next()
	}
	if err := t.Validate(); err != nil {
		panic(&hiveerr.Error{Code: hiveerr.Generic, Class: "IllegalArgumentException", Detail: err.Error()})
	}
	return t
}

func (p *parser) decimalParameters() types.T {
	t := types.Decimal(10, 0)
	if p.accept("(") {
		if t.Precision = int(p.integer()); p.accept(",") {
			t.Scale = int(p.integer())
		}
		p.expect(")")
	}
	return t
}
