// Package lower prints a plan's expressions as Spark SQL that answers as the local engine does, or refuses them.
//
// A lowering holds for every value of its arguments. Where a few values would differ, it fails the statement in
// Spark when it meets one, and Raised turns that failure into a refusal.
package lower

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

// Settings are what a Spark session must have set. A statement's own time zone is named in its SQL.
var Settings = map[string]string{
	"spark.sql.ansi.enabled":                                  "false",
	"spark.sql.decimalOperations.allowPrecisionLoss":          "true",
	"spark.sql.legacy.codingErrorAction":                      "true",
	"spark.sql.legacy.decimal.retainFractionDigitsOnTruncate": "false",
	"spark.sql.legacy.disableMapKeyNormalization":             "true",
	"spark.sql.legacy.javaCharsets":                           "true",
	"spark.sql.legacy.sizeOfNull":                             "true",
	"spark.sql.legacy.statisticalAggregate":                   "false",
	"spark.sql.legacy.timeParserPolicy":                       "CORRECTED",
	"spark.sql.mapKeyDedupPolicy":                             "LAST_WIN",
	"spark.sql.optimizer.excludedRules":                       caseConversionRule,
	"spark.sql.parser.escapedStringLiterals":                  "false",
	"spark.sql.session.timeZone":                              "UTC",
	"spark.sql.timestampNanosTypes.enabled":                   "true",
	"spark.sql.timestampType":                                 "TIMESTAMP_LTZ",
}

// caseConversionRule takes upper(lower(s)) for upper(s), which it is not for every letter.
const caseConversionRule = "org.apache.spark.sql.catalyst.optimizer.SimplifyCaseConversionExpressions"

// A Printer prints the expressions of one statement. What it prints can stand anywhere without parentheses, and has
// the TypeName of its Hive type. After a refusal it prints text that means nothing: see Err.
type Printer struct {
	Env *function.Env
	// Column and Subquery print what belongs to the query around an expression.
	Column   func(*plan.Column) string
	Subquery func(*plan.Subquery) string
	// Constant, unless nil, computes an expression that reads no column, or gives nil if that fails.
	Constant func(plan.Expr) *batch.Vector

	err       error
	variables int
}

// Err returns the first refusal.
func (p *Printer) Err() error { return p.err }

// refuse records that Spark has no faithful form of what the format names.
func (p *Printer) refuse(format string, args ...any) string {
	if p.err == nil {
		p.err = refusal(fmt.Sprintf(format, args...))
	}
	return "NULL"
}

// A rule prints a call. Its result is then cast to the call's type.
type rule func(*call) string

// rules has every function that Spark can compute, by its declared name. Each family's file adds to it from init.
var rules = map[string]rule{}

func register(family map[string]rule) {
	for name, r := range family {
		if rules[name] != nil {
			panic("lower: " + name + " is declared twice")
		}
		rules[name] = r
	}
}

// Names returns, sorted, the declared names of the functions that Spark computes for some or all of their arguments.
func Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(rules)), func(name string) bool { return function.Lookup(name) == nil })
}

// A call is what a rule sees.
type call struct {
	*Printer
	*plan.Call
	args   []string
	consts []*batch.Vector // nil for an argument that varies by row
	group  group           // of an aggregate or window function
}

// Expr prints a scalar expression, or a table function's array of rows.
func (p *Printer) Expr(e plan.Expr) string {
	sql, _ := p.expr(e)
	return sql
}

// expr also returns the value of a constant.
func (p *Printer) expr(e plan.Expr) (string, *batch.Vector) {
	switch e := e.(type) {
	case *plan.Column:
		return p.Column(e), nil
	case *plan.Subquery:
		return p.Subquery(e), nil
	case *plan.Literal:
		return p.Literal(e.Value, 0), e.Value
	case *plan.Call:
		value := e.Value
		if value == nil && p.Constant != nil && plan.IsConstant(e) {
			value = p.Constant(e)
		}
		if value != nil {
			return p.Literal(value, 0), value
		}
		return p.apply(e, group{}), nil
	}
	return p.refuse("The expression %T", e), nil
}

func (p *Printer) apply(e *plan.Call, g group) string {
	if e.UserDefined {
		return p.refuse("The user-defined %s", e.Name)
	}
	// What follows a name is a cast's pattern or an ordered set's order.
	name := e.Name
	if end := strings.IndexAny(name, " ["); end > 0 {
		name = name[:end]
	}
	r := rules[name]
	if strings.HasSuffix(e.Name, " input") {
		r = rules[e.Name]
	}
	if r == nil {
		return p.refuse("The function %s", name)
	}
	c := &call{Printer: p, Call: e, group: g}
	for _, arg := range e.Args {
		sql, value := p.expr(arg)
		c.args, c.consts = append(c.args, sql), append(c.consts, value)
	}
	sql := r(c)
	if e.Result.Kind == types.KindBoolean && sql != "NULL" {
		return "(" + sql + ")" // Spark's analyzer looks for bare conditions.
	}
	return cast(sql, e.Result)
}

// is returns the rule that fills a template with the call's arguments.
func is(template string) rule { return func(c *call) string { return c.sql(template) } }

// sql fills a template with the call's arguments.
func (c *call) sql(template string) string { return c.fill(template, c.args...) }

func (c *call) typeOf(arg int) types.T { return c.Args[arg].ResultType() }

// unsupported refuses this use of a function, which the format describes.
func (c *call) unsupported(format string, args ...any) string {
	return c.refuse("The function %s %s", c.Name, fmt.Sprintf(format, args...))
}

// unsupportedTypes refuses the types of the call's arguments.
func (c *call) unsupportedTypes() string {
	names := make([]string, len(c.Args))
	for i := range names {
		names[i] = c.typeOf(i).String()
	}
	return c.unsupported("of (%s)", strings.Join(names, ", "))
}

// constant returns an argument that is given, constant and not NULL, or else nil.
func (c *call) constant(arg int) *batch.Vector {
	if arg < len(c.consts) && c.consts[arg] != nil && !c.consts[arg].IsNull(0) {
		return c.consts[arg]
	}
	return nil
}

// isNull reports whether an argument is the constant NULL.
func (c *call) isNull(arg int) bool {
	return arg < len(c.consts) && c.consts[arg] != nil && c.consts[arg].IsNull(0)
}

func (c *call) text(arg int) (string, bool) {
	if v := c.constant(arg); v != nil && len(v.Strings) > 0 {
		return v.Strings[0], true
	}
	return "", false
}

func (c *call) integer(arg int) (int64, bool) {
	if v := c.constant(arg); v != nil && v.Type.IsInteger() {
		return v.Ints[0], true
	}
	return 0, false
}
