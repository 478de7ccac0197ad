package lower

import (
	"fmt"
	"slices"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	for _, name := range []string{
		"cast", "positive", "to_date", "interval_year_month", "interval_day_time",
		"udftoboolean", "udftobyte", "udftoshort", "udftointeger", "udftolong", "udftofloat", "udftodouble",
	} {
		register(map[string]rule{name: lowerCast})
	}
}

func lowerCast(c *call) string {
	if c.Variant == function.WholeSeconds {
		return cast(seconds(c.instant(c.args[0])), types.Double)
	}
	return c.Cast(c.args[0], c.typeOf(0), c.Result)
}

// Cast prints Hive's cast of a value, which gives NULL for one that the type cannot hold.
func (p *Printer) Cast(sql string, from, to types.T) string {
	if from.Equal(to) {
		return sql
	}
	return cast(p.convert(sql, from, to), to)
}

// convert prints what Spark's own cast to the type then finishes.
func (p *Printer) convert(sql string, from, to types.T) string {
	switch {
	case from.IsVoid(): // assert_true is void, and must still run.
		return sql
	case to.IsVoid(), from.Kind == types.KindDate && (to.IsNumeric() || to.Kind == types.KindBoolean):
		return "NULL"
	case !to.IsPrimitive():
		return p.convertParts(sql, from, to)
	case to.IsText():
		return fitText(p.toText(sql, from), from, to)
	case to.Kind == types.KindBinary && from.Kind == types.KindChar:
		return padded(sql, from)
	case to.Kind == types.KindBinary:
		return p.toText(sql, from)
	case from.IsText():
		return p.fromText(sql, to)
	case to.IsDateTime():
		return p.toDateTime(sql, from, to)
	case from.IsDateTime():
		return p.timeToNumber(sql, from, to)
	case from.Kind == types.KindDecimal && to.IsInteger():
		bound := uint64(1) << (convert.Bits(to.Kind) - 1)
		if from.Precision-from.Scale < len(fmt.Sprint(bound)) {
			return sql
		}
		return p.fill(fmt.Sprintf("IF($1 > %s AND $1 < %s, $1, NULL)", cast(fmt.Sprint("-", bound+1, "BD"), from), cast(fmt.Sprint(bound, "BD"), from)), sql)
	case from.IsInteger() && to.Kind == types.KindFloat:
		return cast(sql, to) + " + 0F" // Spark's optimizer would drop this cast from under one to double.
	case from.IsFloating() && to.Kind == types.KindDecimal:
		// Hive rounds the digits that Java prints, and reads no exponent of three digits.
		return p.fill("IF($1 <> 0 AND abs($1) < 1E-99, NULL, CAST($1 AS STRING))", sql)
	case from.Kind == types.KindBoolean && to.Kind == types.KindDecimal:
		return cast(sql, types.Int)
	}
	return sql
}

func (p *Printer) convertParts(sql string, from, to types.T) string {
	if len(from.Fields) == len(to.Fields) && slices.EqualFunc(from.Fields, to.Fields, sameValues) {
		return sql
	}
	if to.Kind == types.KindMap && !sameValues(from.Fields[0], to.Fields[0]) {
		// Hive keeps both of two keys that have become equal.
		converted := p.variable()
		return p.fill("transform(array("+p.rebuildAs("$1", from, to)+"), "+converted+" -> IF(size("+converted+") <> size($1), "+
			giveUp("A cast that makes two keys of a map equal")+", "+converted+"))[0]", sql)
	}
	return p.rebuildAs(sql, from, to)
}

func (p *Printer) rebuildAs(sql string, from, to types.T) string {
	return p.rebuild(sql, to, func(part string, i int) string {
		if i >= len(from.Fields) {
			return cast("NULL", to.Fields[i].Type)
		}
		return p.Cast(part, from.Fields[i].Type, to.Fields[i].Type)
	})
}

// sameValues reports whether a cast between two parts changes nothing but the names of fields.
func sameValues(from, to types.Field) bool {
	if a, b := from.Type, to.Type; !a.IsPrimitive() {
		return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, sameValues)
	}
	return from.Type.Equal(to.Type) || from.Type.IsText() && to.Type.Kind == types.KindString
}

// padded prints a char with its trailing spaces, and leaves other text as it is.
func padded(sql string, t types.T) string {
	if t.Kind != types.KindChar {
		return sql
	}
	return fmt.Sprintf("rpad(%s, %d, ' ')", sql, t.Length)
}

func fitText(sql string, from, to types.T) string {
	if to.Length > 0 && (from.Length == 0 || from.Length > to.Length) {
		sql = fmt.Sprintf("substring(%s, 1, %d)", sql, to.Length)
	}
	if to.Kind == types.KindChar {
		return "rtrim(" + sql + ")"
	}
	return sql
}

func (p *Printer) toText(sql string, from types.T) string {
	switch from.Kind {
	case types.KindString, types.KindChar, types.KindVarchar:
		return sql
	case types.KindBoolean:
		return "upper(CAST(" + sql + " AS STRING))"
	case types.KindBinary:
		return "decode(" + sql + ", 'UTF-8')"
	case types.KindDecimal: // The plain cast gives a small number an exponent.
		return "try_cast(" + sql + " AS STRING)"
	case types.KindTimestampTZ:
		return p.fill("regexp_replace(CAST($1 AS STRING), $2, $3) || $4", p.wall(sql), Quote(`:\d\d$`), Quote("$0.0"), Quote(" "+p.Env.Zone.String()))
	case types.KindIntervalYearMonth:
		return p.fill("concat(IF($1 < 0, '-', ''), abs($1) DIV 12, '-', abs($1) % 12)", cast(sql, types.BigInt))
	case types.KindIntervalDayTime:
		clock := "date_format(timestamp_nanos(abs($1) % " + nanosPerDay + "), ' HH:mm:ss.SSSSSSSSS')"
		return p.fill("concat(IF($1 < 0, '-', ''), abs($1) DIV "+nanosPerDay+", "+clock+")", sql)
	default:
		return cast(sql, types.String)
	}
}

func (p *Printer) timeToNumber(sql string, from, to types.T) string {
	instant := sql
	if from.Kind == types.KindTimestamp {
		instant = p.instant(sql)
	}
	switch {
	case to.Kind == types.KindBoolean:
		return nanos(instant) + " <> 0"
	case to.IsInteger():
		return "try_cast(" + seconds(instant) + " AS " + TypeName(to) + ")"
	}
	double := p.fill("(CAST("+seconds("$1")+" AS DOUBLE) + CAST("+fraction("$1")+" AS DOUBLE) / 1E9)", sql)
	return p.convert(double, types.Double, to)
}

func (p *Printer) toDateTime(sql string, from, to types.T) string {
	switch {
	case from.Kind == types.KindTimestampTZ:
		return p.wall(sql)
	case to.Kind == types.KindTimestampTZ:
		return p.instant(cast(sql, types.Timestamp))
	case from.IsDateTime():
		return sql
	case from.IsFloating():
		decimal := "CAST(CAST(CAST($1 AS DOUBLE) AS STRING) AS DECIMAL(38,23))"
		return p.toDateTime(p.fill(decimal, sql), types.Decimal(types.MaxPrecision, 23), to)
	case from.Kind == types.KindDecimal:
		return p.fill(withinHiveTime("$1", "", "CAST($1 - $1 % 0.000000001BD AS DECIMAL(24,9)) * 1000000000BD"), p.narrowSeconds(sql, from))
	case settings.IntTimestampInSeconds.Get(p.Env.Settings):
		return p.fill(withinHiveTime("$1", "", "$1 * 1000000000BD"), cast(sql, types.BigInt))
	}
	return p.fill(withinHiveTime("$1", "000", "$1 * 1000000BD"), cast(sql, types.BigInt))
}

// narrowSeconds gives a decimal few enough digits for Spark to keep them all in a difference.
func (p *Printer) narrowSeconds(sql string, t types.T) string {
	const wholeDigits, maxScale = 15, 22
	if t.Scale > maxScale {
		sql = p.fill("IF($1 < 0, ceil($1, 9), floor($1, 9))", sql)
	}
	scale := min(t.Scale, maxScale)
	return cast(sql, types.Decimal(wholeDigits+scale, scale))
}

// withinHiveTime prints the timestamp that lies some nanoseconds after 1970, or NULL if the count that they come
// from is beyond Hive's dates. zeros turns a number of seconds into the count's unit.
func withinHiveTime(count, zeros, nanoseconds string) string {
	const limit = "185542587014401"
	return "IF(" + count + " > -" + limit + zeros + " AND " + count + " < " + limit + zeros + ", " + fromNanos(nanoseconds) + ", NULL)"
}
