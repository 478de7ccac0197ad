// Package native is the only code that touches DuckDB's C API and its memory.
// It runs SQL, moves columns in both directions, and lets that SQL call Go kernels and read Go tables.
package native

import (
	"strconv"
	"strings"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/skepdb/skep/types"
)

type primitive struct {
	name string
	id   duck.Type
}

// No DuckDB timestamp holds both years 1 to 9999 and nanoseconds, so a batch.Time travels as a HUGEINT.
var primitives = [...]primitive{
	types.KindVoid:              {"INTEGER", duck.TypeInteger},
	types.KindBoolean:           {"BOOLEAN", duck.TypeBoolean},
	types.KindTinyInt:           {"TINYINT", duck.TypeTinyInt},
	types.KindSmallInt:          {"SMALLINT", duck.TypeSmallInt},
	types.KindInt:               {"INTEGER", duck.TypeInteger},
	types.KindBigInt:            {"BIGINT", duck.TypeBigInt},
	types.KindFloat:             {"FLOAT", duck.TypeFloat},
	types.KindDouble:            {"DOUBLE", duck.TypeDouble},
	types.KindString:            {"VARCHAR", duck.TypeVarchar},
	types.KindChar:              {"VARCHAR", duck.TypeVarchar},
	types.KindVarchar:           {"VARCHAR", duck.TypeVarchar},
	types.KindBinary:            {"BLOB", duck.TypeBlob},
	types.KindDate:              {"DATE", duck.TypeDate},
	types.KindTimestamp:         {"HUGEINT", duck.TypeHugeInt},
	types.KindTimestampTZ:       {"HUGEINT", duck.TypeHugeInt},
	types.KindIntervalYearMonth: {"INTEGER", duck.TypeInteger},
	types.KindIntervalDayTime:   {"HUGEINT", duck.TypeHugeInt},
}

// TypeName returns the DuckDB type that holds values of t.
func TypeName(t types.T) string {
	switch t.Kind {
	case types.KindDecimal:
		return "DECIMAL(" + strconv.Itoa(t.Precision) + "," + strconv.Itoa(t.Scale) + ")"
	case types.KindArray:
		return TypeName(t.Elem()) + "[]"
	case types.KindMap:
		return "MAP(" + TypeName(t.Key()) + ", " + TypeName(t.Value()) + ")"
	case types.KindStruct, types.KindUnion:
		var parts []string
		for _, member := range members(t) {
			parts = append(parts, member.Name+" "+TypeName(member.Type))
		}
		return "STRUCT(" + strings.Join(parts, ", ") + ")"
	default:
		return primitives[t.Kind].name
	}
}

// members returns the fields of the STRUCT that holds a struct or union. DuckDB has no name for an empty STRUCT,
// so a struct without fields gets a union's tag, which stays 0.
func members(t types.T) []types.Field {
	var fields []types.Field
	if hasTag(t) {
		fields = append(fields, types.Field{Name: "tag", Type: types.TinyInt})
	}
	for i, f := range t.Fields {
		fields = append(fields, types.Field{Name: "f" + strconv.Itoa(i), Type: f.Type})
	}
	return fields
}

func hasTag(t types.T) bool { return t.Kind == types.KindUnion || len(t.Fields) == 0 }

// logicalType returns TypeName's type as an object, which the caller destroys.
func logicalType(t types.T) duck.LogicalType {
	var names []string
	var parts []duck.LogicalType
	fields := t.Fields
	if t.Kind == types.KindStruct || t.Kind == types.KindUnion {
		fields = members(t)
	}
	for _, f := range fields {
		names, parts = append(names, f.Name), append(parts, logicalType(f.Type))
	}
	defer func() {
		for i := range parts {
			duck.DestroyLogicalType(&parts[i])
		}
	}()
	switch t.Kind {
	case types.KindDecimal:
		return duck.CreateDecimalType(uint8(t.Precision), uint8(t.Scale))
	case types.KindArray:
		return duck.CreateListType(parts[0])
	case types.KindMap:
		return duck.CreateMapType(parts[0], parts[1])
	case types.KindStruct, types.KindUnion:
		return duck.CreateStructType(parts, names)
	default:
		return duck.CreateLogicalType(primitives[t.Kind].id)
	}
}

// holds reports whether a DuckDB type has the memory layout of t, and destroys it.
// Vectors are read through raw pointers, so nothing is read before it has passed this check.
func holds(actual duck.LogicalType, t types.T) bool {
	defer duck.DestroyLogicalType(&actual)
	id := duck.GetTypeId(actual)
	switch t.Kind {
	case types.KindVoid:
		return true
	case types.KindDecimal:
		return id == duck.TypeDecimal &&
			int(duck.DecimalWidth(actual)) == t.Precision && int(duck.DecimalScale(actual)) == t.Scale
	case types.KindArray:
		return id == duck.TypeList && holds(duck.ListTypeChildType(actual), t.Elem())
	case types.KindMap:
		return id == duck.TypeMap &&
			holds(duck.MapTypeKeyType(actual), t.Key()) && holds(duck.MapTypeValueType(actual), t.Value())
	case types.KindStruct, types.KindUnion:
		fields := members(t)
		same := id == duck.TypeStruct && int(duck.StructTypeChildCount(actual)) == len(fields)
		for i := 0; same && i < len(fields); i++ {
			same = holds(duck.StructTypeChildType(actual, duck.IdxT(i)), fields[i].Type)
		}
		return same
	default:
		return id == primitives[t.Kind].id
	}
}
