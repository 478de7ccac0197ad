package tcli

import (
	"math"
	"slices"
	"strings"

	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/session"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// A typeInfo is how Thrift and JDBC know a kind of type.
type typeInfo struct {
	kind    types.Kind
	id      hs2.TTypeId
	sqlType int // from java.sql.Types
	size    any // the most digits or characters, or nil
	digits  any // those after the point, or nil
}

const sqlOther = 1111

// typeInfos is in the order of GetTypeInfo's rows.
var typeInfos = []typeInfo{
	{types.KindVoid, hs2.TTypeId_NULL_TYPE, 0, nil, nil},
	{types.KindBoolean, hs2.TTypeId_BOOLEAN_TYPE, 16, nil, 0},
	{types.KindTinyInt, hs2.TTypeId_TINYINT_TYPE, -6, 3, 0},
	{types.KindSmallInt, hs2.TTypeId_SMALLINT_TYPE, 5, 5, 0},
	{types.KindInt, hs2.TTypeId_INT_TYPE, 4, 10, 0},
	{types.KindBigInt, hs2.TTypeId_BIGINT_TYPE, -5, 19, 0},
	{types.KindFloat, hs2.TTypeId_FLOAT_TYPE, 6, 7, 7},
	{types.KindDouble, hs2.TTypeId_DOUBLE_TYPE, 8, 15, 15},
	{types.KindString, hs2.TTypeId_STRING_TYPE, 12, math.MaxInt32, nil},
	{types.KindChar, hs2.TTypeId_CHAR_TYPE, 1, nil, nil},
	{types.KindVarchar, hs2.TTypeId_VARCHAR_TYPE, 12, nil, nil},
	{types.KindDate, hs2.TTypeId_DATE_TYPE, 91, 10, nil},
	{types.KindTimestamp, hs2.TTypeId_TIMESTAMP_TYPE, 93, 29, 9},
	{types.KindTimestampTZ, hs2.TTypeId_TIMESTAMPLOCALTZ_TYPE, sqlOther, 31, nil},
	{types.KindIntervalYearMonth, hs2.TTypeId_INTERVAL_YEAR_MONTH_TYPE, sqlOther, nil, nil},
	{types.KindIntervalDayTime, hs2.TTypeId_INTERVAL_DAY_TIME_TYPE, sqlOther, nil, nil},
	{types.KindBinary, hs2.TTypeId_BINARY_TYPE, -2, math.MaxInt32, nil},
	{types.KindDecimal, hs2.TTypeId_DECIMAL_TYPE, 3, types.MaxPrecision, nil},
	{types.KindArray, hs2.TTypeId_ARRAY_TYPE, 2003, nil, nil},
	{types.KindMap, hs2.TTypeId_MAP_TYPE, 2000, nil, nil},
	{types.KindStruct, hs2.TTypeId_STRUCT_TYPE, 2002, nil, nil},
	{types.KindUnion, hs2.TTypeId_UNION_TYPE, sqlOther, nil, nil},
}

// infoOf returns the facts of the type's kind, with the type's own sizes.
func infoOf(t types.T) typeInfo {
	info := typeInfos[slices.IndexFunc(typeInfos, func(i typeInfo) bool { return i.kind == t.Kind })]
	if t.Kind == types.KindDecimal {
		info.size, info.digits = t.Precision, t.Scale
	} else if t.Length > 0 {
		info.size = t.Length
	}
	return info
}

func (i typeInfo) name() string { return strings.ToUpper(i.kind.String()) }

func (i typeInfo) radix() any {
	if (types.T{Kind: i.kind}).IsNumeric() {
		return 10
	}
	return nil
}

func schemaOf(columns []types.Field, s *session.Session) *hs2.TTableSchema {
	schema := &hs2.TTableSchema{}
	for i, column := range columns {
		// PyHive fails on the first type's own id, and impyla on the second's.
		if column.Type.Kind == types.KindTimestampTZ && protocolOf(s) < rareTypesSince ||
			column.Type.IsInterval() && settings.IntervalsAsStrings.Get(s.Settings()) {
			column.Type = types.String
		}
		entry := &hs2.TTypeEntry{PrimitiveEntry: entryOf(column.Type)}
		schema.Columns = append(schema.Columns, &hs2.TColumnDesc{
			ColumnName: column.Name, Position: int32(i + 1), TypeDesc: &hs2.TTypeDesc{Types: []*hs2.TTypeEntry{entry}},
		})
	}
	return schema
}

func entryOf(t types.T) *hs2.TPrimitiveTypeEntry {
	entry := &hs2.TPrimitiveTypeEntry{Type: infoOf(t).id}
	number := func(n int) *hs2.TTypeQualifierValue { return &hs2.TTypeQualifierValue{I32Value: new(int32(n))} }
	switch {
	case t.Kind == types.KindDecimal:
		entry.TypeQualifiers = &hs2.TTypeQualifiers{Qualifiers: map[string]*hs2.TTypeQualifierValue{
			"precision": number(t.Precision), "scale": number(t.Scale),
		}}
	case t.Length > 0:
		entry.TypeQualifiers = &hs2.TTypeQualifiers{Qualifiers: map[string]*hs2.TTypeQualifierValue{
			"characterMaximumLength": number(t.Length),
		}}
	}
	return entry
}
