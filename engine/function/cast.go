package function

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	for name, t := range map[string]types.T{
		"boolean": types.Boolean, "byte": types.TinyInt, "short": types.SmallInt, "integer": types.Int,
		"long": types.BigInt, "float": types.Float, "double": types.Double,
	} {
		register(Func{
			Name: "udfto" + name, Doc: fmt.Sprintf("udfto%s(x) is CAST(x AS %s).", name, strings.ToUpper(t.String())),
			Bind: matches(primitiveParam).then(func(c *Call) (Binding, error) {
				if strict := settings.StrictTimestampConversion; c.Args[0].IsDateTime() && strict.Get(c.Settings) {
					return Binding{}, wrongArguments("Casting DATE/TIMESTAMP types to NUMERIC is prohibited (%s)", strict.Name)
				}
				return WrittenCast(c.Args[0], t, c.Env)
			}),
		})
	}
}

// Cast converts a value to a type, with NULL for one that the type cannot hold. The binding always has a Kernel.
func Cast(from, to types.T, env *Env) (Binding, error) {
	if !convert.Castable(from, to) {
		return Binding{}, wrongArguments("cannot cast %s to %s", from, to)
	}
	b := Binding{Result: to, DuckDB: nativeCast(from, to), Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		return convert.Vector(args[0], out, env.Zone)
	}}
	if (from.IsInteger() || from.Kind == types.KindBoolean) && to.Kind == types.KindTimestamp && settings.IntTimestampInSeconds.Get(env.Settings) {
		b.Params = []types.T{types.BigInt}
		b.Kernel = monadic(func(seconds int64) (batch.Time, bool) { return convert.DecimalToTime(convert.Int128(seconds), 0) })
	}
	return b, nil
}

// WrittenCast is Cast where the statement asks for it. That reads a timestamp as a float or double in whole seconds of
// the session's zone, where an implicit cast takes it as UTC and keeps its fraction.
func WrittenCast(from, to types.T, env *Env) (Binding, error) {
	if from.Kind != types.KindTimestamp || !to.IsFloating() {
		return Cast(from, to, env)
	}
	return Binding{Result: to, Variant: WholeSeconds, Kernel: monadic(func(t batch.Time) (float64, bool) {
		return narrowed(float64(convert.Instant(t, env.Zone).Seconds), to.Kind), true
	})}, nil
}

// WholeSeconds is the Variant of a written cast that differs from the implicit one.
const WholeSeconds = "whole seconds"

// exactDoubleDigits is how many decimal digits a double always holds.
const exactDoubleDigits = 15

// nativeCast returns the template of a cast that DuckDB makes as Hive does, or "".
func nativeCast(from, to types.T) string {
	const plain = "$1" // The engine casts it to the result.
	switch {
	case from.IsVoid() && !to.IsNumeric() && !to.IsText():
		return "NULL"
	case from.IsVoid() || from.Equal(to): // assert_true is void, and must still run.
		return plain
	case from.IsText() && to.IsText():
		return nativeTextCast(from, to)
	case isExact(from) && to.Kind == types.KindDecimal:
		if from.Scale <= to.Scale && wholeDigitsOf(from) <= wholeDigitsOf(to) {
			return plain
		}
		return "TRY_CAST($1 AS $T)"
	case from.Kind == types.KindDecimal:
		if to.Kind == types.KindDouble && from.Precision <= exactDoubleDigits {
			return plain
		}
	case from.IsNumeric() && to.IsNumeric() && from.Kind < to.Kind,
		from.Kind == types.KindBoolean && to.IsInteger(),
		from.IsInteger() && to.Kind == types.KindString:
		return plain
	}
	return ""
}

func nativeTextCast(from, to types.T) string {
	template := "$1"
	if to.Length > 0 && (from.Length == 0 || from.Length > to.Length) {
		template = fmt.Sprintf("left($1, %d)", to.Length)
	}
	if to.Kind == types.KindChar {
		template = "rtrim(" + template + ", ' ')"
	}
	return template
}

// isExact reports whether t is an integer or a decimal.
func isExact(t types.T) bool { return t.IsInteger() || t.Kind == types.KindDecimal }

// alwaysNull is the binding of a call whose answer is NULL whatever its rows.
func alwaysNull(t types.T) Binding {
	value := batch.NewVector(t, 1)
	value.SetNull(0)
	return Binding{Result: t, Value: value}
}

// fixed is the binding of a call whose answer is known.
func fixed[E element](t types.T, answer E) Binding {
	value := batch.NewVector(t, 1)
	values[E](value)[0] = answer
	return Binding{Result: t, Value: value}
}
