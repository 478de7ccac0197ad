package lower

import (
	"strconv"
	"strings"

	"github.com/skepdb/skep/types"
)

// TypeName returns the Spark type that holds the values of a Hive type.
//
//	char, varchar                   STRING, already cut to the length; a char has no trailing spaces
//	timestamp                       TIMESTAMP_NTZ(9)
//	timestamp with local time zone  TIMESTAMP_NTZ(9), as clocks in UTC show it
//	interval_year_month             INT, in months
//	interval_day_time               DECIMAL(28,0), in nanoseconds
//	struct                          STRUCT<f0, f1, ...>: fields go by position
//	uniontype                       STRUCT<tag: INT, f0, f1, ...>, with NULL for all alternatives but one
func TypeName(t types.T) string {
	switch t.Kind {
	case types.KindChar, types.KindVarchar:
		return "STRING"
	case types.KindTimestamp, types.KindTimestampTZ:
		return "TIMESTAMP_NTZ(9)"
	case types.KindIntervalYearMonth:
		return "INT"
	case types.KindIntervalDayTime:
		return "DECIMAL(28,0)"
	case types.KindArray:
		return "ARRAY<" + TypeName(t.Elem()) + ">"
	case types.KindMap:
		return "MAP<" + TypeName(t.Key()) + ", " + TypeName(t.Value()) + ">"
	case types.KindStruct, types.KindUnion:
		var fields []string
		if t.Kind == types.KindUnion {
			fields = append(fields, "tag: INT")
		}
		for i, field := range t.Fields {
			fields = append(fields, fieldName(i)+": "+TypeName(field.Type))
		}
		return "STRUCT<" + list(fields) + ">"
	default:
		return strings.ToUpper(t.String())
	}
}

func fieldName(index int) string { return "f" + strconv.Itoa(index) }

// cast is Spark's own cast, which its optimizer drops where the type is already right.
func cast(sql string, t types.T) string { return "CAST(" + sql + " AS " + TypeName(t) + ")" }

// packUnion prints a union from its tag and its alternatives.
func packUnion(tag string, alternatives []string) string {
	return "named_struct('tag', " + tag + ", " + strings.TrimPrefix(pack(alternatives...), "named_struct(")
}

// rebuild prints a value of a complex type with each of its parts changed.
func (p *Printer) rebuild(sql string, t types.T, change func(part string, index int) string) string {
	switch t.Kind {
	case types.KindArray:
		item := p.variable()
		return "transform(" + sql + ", " + item + " -> " + change(item, 0) + ")"
	case types.KindMap:
		entry := p.variable()
		return "map_from_entries(transform(map_entries(" + sql + "), " + entry + " -> " + pack(change(entry+".key", 0), change(entry+".value", 1)) + "))"
	}
	whole := p.variable()
	parts := make([]string, len(t.Fields))
	for i := range parts {
		parts[i] = change(whole+"."+fieldName(i), i)
	}
	packed := pack(parts...)
	if t.Kind == types.KindUnion {
		packed = packUnion(whole+".tag", parts)
	}
	return "transform(array(" + sql + "), " + whole + " -> IF(" + whole + " IS NULL, NULL, " + packed + "))[0]"
}
