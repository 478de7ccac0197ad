package parquet

import (
	"fmt"
	"math"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

const noFieldID = -1

// A declarer builds the schema that Hive gives a table, and the shredders that fill it.
type declarer struct {
	unit   schema.TimeUnitType // of INT64 timestamps; unknown for INT96
	leaves int
}

var timeUnits = map[string]schema.TimeUnitType{
	"millis": schema.TimeUnitMillis, "micros": schema.TimeUnitMicros, "nanos": schema.TimeUnitNanos,
}

func (w *writer) declare(layout format.Layout) (*schema.GroupNode, error) {
	d := declarer{unit: schema.TimeUnitUnknown}
	if settings.ParquetWriteInt64Timestamp.Get(layout.Settings) {
		d.unit = timeUnits[settings.ParquetTimestampUnit.Get(layout.Settings)]
	}
	var nodes schema.FieldList
	for _, column := range layout.Columns {
		node, s, err := d.declare(column.Name, column.Type, pq.Repetitions.Optional)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", column.Name, err)
		}
		nodes, w.columns = append(nodes, node), append(w.columns, s)
	}
	return schema.NewGroupNode("hive_schema", pq.Repetitions.Required, nodes, noFieldID)
}

func (d *declarer) declare(name string, t types.T, repetition pq.Repetition) (schema.Node, *shredder, error) {
	s := &shredder{name: name, required: repetition == pq.Repetitions.Required}
	if t.IsPrimitive() {
		s.leaf, s.encoder = d.leaves, newEncoder(t, unitsPerSecond[d.unit])
		d.leaves++
		node, err := d.primitive(name, t, repetition)
		return node, s, err
	}
	if t.Kind == types.KindUnion || len(t.Fields) == 0 {
		return nil, nil, unwritable(t)
	}
	var nodes schema.FieldList
	for i, f := range t.Fields {
		inner := pq.Repetitions.Optional
		switch {
		case t.Kind == types.KindArray:
			f.Name = "array_element"
		case t.Kind == types.KindMap && i == 0:
			f.Name, inner = "key", pq.Repetitions.Required
		case t.Kind == types.KindMap:
			f.Name = "value"
		}
		node, child, err := d.declare(f.Name, f.Type, inner)
		if err != nil {
			return nil, nil, err
		}
		nodes, s.children = append(nodes, node), append(s.children, child)
	}
	node, err := group(name, t.Kind, repetition, nodes)
	return node, s, err
}

func group(name string, kind types.Kind, repetition pq.Repetition, nodes schema.FieldList) (schema.Node, error) {
	if kind == types.KindStruct {
		return schema.NewGroupNode(name, repetition, nodes, noFieldID)
	}
	entry, logical := "bag", schema.NewListLogicalType()
	if kind == types.KindMap {
		entry, logical = "key_value", schema.MapLogicalType{}
	}
	repeated, err := schema.NewGroupNode(entry, pq.Repetitions.Repeated, nodes, noFieldID)
	if err != nil {
		return nil, err
	}
	return schema.NewGroupNodeLogical(name, repetition, schema.FieldList{repeated}, logical, noFieldID)
}

func unwritable(t types.T) error { return hiveerr.Unsupported("Writing the type %s to Parquet", t) }

func (d *declarer) primitive(name string, t types.T, repetition pq.Repetition) (schema.Node, error) {
	physical, length := pq.Types.Int32, -1
	var logical schema.LogicalType = schema.NoLogicalType{}
	switch t.Kind {
	case types.KindBoolean:
		physical = pq.Types.Boolean
	case types.KindTinyInt, types.KindSmallInt:
		logical = schema.NewIntLogicalType(int8(convert.Bits(t.Kind)), true)
	case types.KindInt:
	case types.KindBigInt:
		physical = pq.Types.Int64
	case types.KindFloat:
		physical = pq.Types.Float
	case types.KindDouble:
		physical = pq.Types.Double
	case types.KindDecimal:
		physical, length = pq.Types.FixedLenByteArray, decimalBytes(t.Precision)
		logical = schema.NewDecimalLogicalType(int32(t.Precision), int32(t.Scale))
	case types.KindString, types.KindChar, types.KindVarchar:
		physical, logical = pq.Types.ByteArray, schema.StringLogicalType{}
	case types.KindBinary:
		physical = pq.Types.ByteArray
	case types.KindDate:
		logical = schema.DateLogicalType{}
	case types.KindTimestamp:
		if physical = pq.Types.Int96; d.unit != schema.TimeUnitUnknown {
			physical, logical = pq.Types.Int64, schema.NewTimestampLogicalType(false, d.unit)
		}
	default:
		return nil, unwritable(t)
	}
	return schema.NewPrimitiveNodeLogical(name, repetition, logical, physical, length, noFieldID)
}

// decimalBytes returns the fewest bytes that hold any number of that many digits, with its sign.
func decimalBytes(precision int) int {
	return int(math.Ceil((float64(precision)*math.Log2(10) + 1) / 8))
}
