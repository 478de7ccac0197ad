package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// CanStore reports whether Spark's writer of a format makes a column that Hive and Skep read as the type.
func CanStore(provider string, t types.T) bool {
	switch t.Kind {
	case types.KindTimestamp: // Readers shift Spark's by their own zone.
		return provider == "parquet" && isUTC(timezone.System())
	case types.KindMap:
		if provider == "orc" { // That writer sorts the keys.
			return false
		}
	case types.KindVoid, types.KindChar, types.KindTimestampTZ, types.KindIntervalYearMonth, types.KindIntervalDayTime, types.KindUnion:
		return false
	}
	return (t.IsPrimitive() || len(t.Fields) > 0) &&
		!slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !CanStore(provider, f.Type) })
}

// WrittenTypeName returns the type in which Spark writes a table's column: a struct's fields have their names.
func WrittenTypeName(t types.T) string {
	if t.Kind == types.KindTimestamp {
		return "TIMESTAMP"
	} else if t.IsPrimitive() {
		return TypeName(t)
	}
	parts := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		if parts[i] = WrittenTypeName(field.Type); t.Kind == types.KindStruct {
			parts[i] = Name(field.Name) + ": " + parts[i]
		}
	}
	return strings.ToUpper(t.Kind.String()) + "<" + list(parts) + ">"
}

const unstorable = "Writing nanoseconds, or a day before 1582-10-15,"

// ToStored prints a column as its WrittenTypeName. It fails the statement at a value that Spark's writer would cut
// short, or that readers would take in another calendar.
func (p *Printer) ToStored(column string, t types.T) string {
	return "CAST(" + p.checkStorable(column, t) + " AS " + WrittenTypeName(t) + ")"
}

func (p *Printer) checkStorable(sql string, t types.T) string {
	switch {
	case t.Kind == types.KindDate:
		return fmt.Sprintf("IF(unix_date(%s) < %d, %s, %[1]s)", sql, format.FirstGregorianDay, giveUp(unstorable))
	case t.Kind == types.KindTimestamp:
		return fmt.Sprintf("IF(%s %% 1000 <> 0 OR %[1]s < %d * %s, %s, %s)", nanos(sql), format.FirstGregorianDay, nanosPerDay, giveUp(unstorable), micros(sql))
	case t.Contains(types.KindDate) || t.Contains(types.KindTimestamp):
		return p.rebuild(sql, t, func(part string, i int) string { return p.checkStorable(part, t.Fields[i].Type) })
	}
	return sql
}

// scratchType is the type with its timestamps as counts of nanoseconds, of which Parquet's own hold only 584 years.
func scratchType(t types.T) types.T {
	if t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampTZ {
		return types.IntervalDayTime
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Type = scratchType(field.Type)
	}
	return t
}

// ScratchTypeName returns the type in which Spark keeps a column in Parquet for itself.
func ScratchTypeName(t types.T) string { return TypeName(scratchType(t)) }

// ToScratch prints a column as its ScratchTypeName.
func (p *Printer) ToScratch(column string, t types.T) string {
	return cast(p.changeTimestamps(column, t, nanos), scratchType(t))
}

// FromScratch is the inverse of ToScratch.
func (p *Printer) FromScratch(column string, t types.T) string {
	return p.changeTimestamps(column, t, fromNanos)
}

func (p *Printer) changeTimestamps(sql string, t types.T, change func(string) string) string {
	switch {
	case scratchType(t).Equal(t):
		return sql
	case t.IsPrimitive():
		return change(sql)
	}
	return p.rebuild(sql, t, func(part string, i int) string { return p.changeTimestamps(part, t.Fields[i].Type, change) })
}
