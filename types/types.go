// Package types describes Hive's data types and the rules that relate them.
package types

import (
	"slices"
	"strconv"
	"strings"
)

// A Kind is a type without its parameters.
type Kind uint8

// The numeric kinds stand in Hive's order of implicit widening.
const (
	KindVoid Kind = iota
	KindBoolean
	KindTinyInt
	KindSmallInt
	KindInt
	KindBigInt
	KindDecimal
	KindFloat
	KindDouble
	KindString
	KindChar
	KindVarchar
	KindBinary
	KindDate
	KindTimestamp
	KindTimestampTZ
	KindIntervalYearMonth
	KindIntervalDayTime
	KindArray
	KindMap
	KindStruct
	KindUnion
)

var kindNames = [...]string{
	"void", "boolean", "tinyint", "smallint", "int", "bigint", "decimal", "float", "double",
	"string", "char", "varchar", "binary", "date", "timestamp", "timestamp with local time zone",
	"interval_year_month", "interval_day_time", "array", "map", "struct", "uniontype",
}

func (k Kind) String() string { return kindNames[k] }

// Hive's bounds on type parameters.
const (
	MaxPrecision     = 38
	MaxCharLength    = 255
	MaxVarcharLength = 65535
)

// T is a Hive type. The zero T is void, the type of a bare NULL. Values are never changed once made.
type T struct {
	Kind             Kind
	KeepsCase        bool    // a struct's JSON has its fields' names as they are, not in lower case
	Precision, Scale int     // decimal
	Length           int     // char and varchar, in characters
	Fields           []Field // an array's element, a map's key and value, a struct's fields, a union's alternatives
}

// A Field is a named type: a column, or a part of a complex type.
type Field struct {
	Name string
	Type T
}

// The types that take no parameters.
var (
	Void              = T{Kind: KindVoid}
	Boolean           = T{Kind: KindBoolean}
	TinyInt           = T{Kind: KindTinyInt}
	SmallInt          = T{Kind: KindSmallInt}
	Int               = T{Kind: KindInt}
	BigInt            = T{Kind: KindBigInt}
	Float             = T{Kind: KindFloat}
	Double            = T{Kind: KindDouble}
	String            = T{Kind: KindString}
	Binary            = T{Kind: KindBinary}
	Date              = T{Kind: KindDate}
	Timestamp         = T{Kind: KindTimestamp}
	TimestampTZ       = T{Kind: KindTimestampTZ}
	IntervalYearMonth = T{Kind: KindIntervalYearMonth}
	IntervalDayTime   = T{Kind: KindIntervalDayTime}
)

// Decimal returns decimal(precision, scale).
func Decimal(precision, scale int) T { return T{Kind: KindDecimal, Precision: precision, Scale: scale} }

// Char returns char(length).
func Char(length int) T { return T{Kind: KindChar, Length: length} }

// Varchar returns varchar(length).
func Varchar(length int) T { return T{Kind: KindVarchar, Length: length} }

// Array returns array<elem>.
func Array(elem T) T { return T{Kind: KindArray, Fields: []Field{{Type: elem}}} }

// Map returns map<key,value>.
func Map(key, value T) T { return T{Kind: KindMap, Fields: []Field{{Type: key}, {Type: value}}} }

// Struct returns a struct of the fields.
func Struct(fields ...Field) T { return T{Kind: KindStruct, Fields: fields} }

// Union returns a uniontype of the alternatives.
func Union(alternatives ...T) T {
	t := T{Kind: KindUnion}
	for _, a := range alternatives {
		t.Fields = append(t.Fields, Field{Type: a})
	}
	return t
}

// Elem returns an array's element type.
func (t T) Elem() T { return t.Fields[0].Type }

// Key returns a map's key type.
func (t T) Key() T { return t.Fields[0].Type }

// Value returns a map's value type.
func (t T) Value() T { return t.Fields[1].Type }

// FieldIndex returns the position of the named struct field, whatever its case, or -1.
func (t T) FieldIndex(name string) int {
	return slices.IndexFunc(t.Fields, func(f Field) bool { return strings.EqualFold(f.Name, name) })
}

// IsVoid reports whether t is the type of a bare NULL.
func (t T) IsVoid() bool { return t.Kind == KindVoid }

// IsInteger reports whether t is tinyint, smallint, int or bigint.
func (t T) IsInteger() bool { return t.Kind >= KindTinyInt && t.Kind <= KindBigInt }

// IsFloating reports whether t is float or double.
func (t T) IsFloating() bool { return t.Kind == KindFloat || t.Kind == KindDouble }

// IsNumeric reports whether t is an integer, decimal or floating type.
func (t T) IsNumeric() bool { return t.Kind >= KindTinyInt && t.Kind <= KindDouble }

// IsText reports whether t is string, char or varchar.
func (t T) IsText() bool { return t.Kind >= KindString && t.Kind <= KindVarchar }

// IsDateTime reports whether t is date or one of the timestamp types.
func (t T) IsDateTime() bool { return t.Kind >= KindDate && t.Kind <= KindTimestampTZ }

// IsInterval reports whether t is one of the interval types.
func (t T) IsInterval() bool { return t.Kind == KindIntervalYearMonth || t.Kind == KindIntervalDayTime }

// IsPrimitive reports whether t has no parts. Void counts as primitive.
func (t T) IsPrimitive() bool { return t.Kind < KindArray }

// Contains reports whether t or any of its parts has the kind.
func (t T) Contains(kind Kind) bool {
	return t.Kind == kind || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(kind) })
}

// Equal reports whether the types are the same. The case of field names does not count.
func (t T) Equal(u T) bool {
	return t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale && t.Length == u.Length &&
		slices.EqualFunc(t.Fields, u.Fields, func(f, g Field) bool {
			return strings.EqualFold(f.Name, g.Name) && f.Type.Equal(g.Type)
		})
}

// String returns the type's name as the metastore spells it.
func (t T) String() string {
	name := t.Kind.String()
	switch {
	case t.Kind == KindDecimal:
		return name + "(" + strconv.Itoa(t.Precision) + "," + strconv.Itoa(t.Scale) + ")"
	case t.Kind == KindChar || t.Kind == KindVarchar:
		return name + "(" + strconv.Itoa(t.Length) + ")"
	case t.IsPrimitive():
		return name
	}
	parts := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		parts[i] = f.Type.String()
		if t.Kind == KindStruct {
			parts[i] = f.Name + ":" + parts[i]
		}
	}
	return name + "<" + strings.Join(parts, ",") + ">"
}
