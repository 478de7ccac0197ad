package function

import (
	"strings"

	"github.com/skepdb/skep/types"
)

// ImplicitlyConvertible reports whether Hive converts from one type to the other without a cast.
func ImplicitlyConvertible(from, to types.T) bool {
	switch {
	case from.IsVoid():
		return true
	case !from.IsPrimitive() || !to.IsPrimitive():
		return from.Equal(to)
	case to.IsText():
		return from.IsText() || from.IsNumeric() || from.IsDateTime()
	case from.IsText():
		return to.Kind == types.KindDouble
	}
	return from.Kind == to.Kind || from.IsNumeric() && to.IsNumeric() && from.Kind < to.Kind
}

// CommonType returns the type that holds the values of both, as the branches of an IF or the items of an array need.
func CommonType(a, b types.T) (types.T, bool) {
	if t, ok := typeWithinGroup(a, b); ok {
		return t, true
	}
	switch {
	case a.IsText() && (b.IsNumeric() || b.IsDateTime()), b.IsText() && (a.IsNumeric() || a.IsDateTime()):
		// Hive keeps a char or varchar here, and so cuts the other side's text.
		return types.String, true
	case a.Kind == types.KindStruct:
		return commonParts(a, b, CommonType)
	}
	return commonParts(a, b, sameButForVoid)
}

// UnionType returns the type of a column whose values come from both sides of a set operation.
func UnionType(a, b types.T) (types.T, bool) {
	if t, ok := typeWithinGroup(a, b); ok {
		return t, true
	}
	return commonParts(a, b, sameButForVoid)
}

// ComparisonType returns the type in which values of the two types are compared.
func ComparisonType(a, b types.T) (types.T, bool) {
	if t, ok := typeWithinGroup(a, b); ok {
		return t, true
	}
	switch {
	case a.IsText() && b.IsDateTime():
		return b, true
	case b.IsText() && a.IsDateTime():
		return a, true
	case readsAsDouble(a) && readsAsDouble(b):
		return types.Double, true
	case a.Kind == types.KindStruct:
		return commonParts(a, b, ComparisonType)
	}
	return commonParts(a, b, sameButForVoid)
}

func readsAsDouble(t types.T) bool {
	return t.IsNumeric() || t.IsText() || t.Kind == types.KindTimestamp
}

// typeWithinGroup unites two numbers, two texts or two points in time, and anything with NULL.
func typeWithinGroup(a, b types.T) (types.T, bool) {
	if a.Kind < b.Kind {
		a, b = b, a
	}
	switch {
	case b.IsVoid() || a.Equal(b):
		return a, true
	case a.Kind == types.KindDecimal && b.IsNumeric():
		whole := max(wholeDigitsOf(a), wholeDigitsOf(b))
		scale := min(max(a.Scale, b.Scale), types.MaxPrecision-whole)
		return types.Decimal(whole+scale, scale), true
	case a.IsText() && a.Kind == b.Kind:
		a.Length = max(a.Length, b.Length)
		return a, true
	case a.IsText() && b.IsText():
		return types.String, true
	}
	return a, a.IsNumeric() && b.IsNumeric() || a.IsDateTime() && b.IsDateTime()
}

// wholeDigitsOf returns how many digits an integer or decimal type has before the point.
func wholeDigitsOf(t types.T) int {
	digits := map[types.Kind]int{types.KindTinyInt: 3, types.KindSmallInt: 5, types.KindInt: 10, types.KindBigInt: 19}
	return digits[t.Kind] + t.Precision - t.Scale
}

func sameButForVoid(a, b types.T) (types.T, bool) {
	switch {
	case a.IsVoid():
		return b, true
	case b.IsVoid() || a.Equal(b):
		return a, true
	}
	return commonParts(a, b, sameButForVoid)
}

// commonParts unites two complex types of one shape part by part.
func commonParts(a, b types.T, unite func(a, b types.T) (types.T, bool)) (types.T, bool) {
	if a.IsPrimitive() || a.Kind != b.Kind || len(a.Fields) != len(b.Fields) {
		return types.T{}, false
	}
	result := types.T{Kind: a.Kind}
	for i, field := range a.Fields {
		t, ok := unite(field.Type, b.Fields[i].Type)
		if !ok || !strings.EqualFold(field.Name, b.Fields[i].Name) {
			return types.T{}, false
		}
		result.Fields = append(result.Fields, types.Field{Name: field.Name, Type: t})
	}
	return result, true
}
