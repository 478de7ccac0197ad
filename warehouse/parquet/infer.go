package parquet

import (
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// InferColumns returns the columns of a table that holds a file's rows as they are.
// Bytes that the file does not call text have the type bytes.
func InferColumns(file format.File, bytes types.T) ([]types.Field, error) {
	s, err := cachedSummary(file)
	if err != nil {
		return nil, err
	}
	return inferrer{bytes}.fields(s.schema.Root()), nil
}

type inferrer struct{ bytes types.T }

func (in inferrer) fields(group *schema.GroupNode) []types.Field {
	fields := make([]types.Field, group.NumFields())
	for i := range fields {
		fields[i] = types.Field{Name: group.Field(i).Name(), Type: in.field(group.Field(i))}
	}
	return fields
}

func (in inferrer) field(node schema.Node) types.T {
	if node.RepetitionType() == pq.Repetitions.Repeated {
		return types.Array(in.value(node))
	}
	return in.value(node)
}

// value returns the type of one occurrence of a node.
func (in inferrer) value(node schema.Node) types.T {
	group, isGroup := node.(*schema.GroupNode)
	if !isGroup {
		switch node.LogicalType().(type) {
		case schema.StringLogicalType, schema.EnumLogicalType, schema.JSONLogicalType:
			return types.String
		}
		return storedType(node.(*schema.PrimitiveNode), in.bytes)
	}
	if group.NumFields() == 1 && group.Field(0).RepetitionType() == pq.Repetitions.Repeated {
		entry := in.value(group.Field(0))
		switch group.LogicalType().(type) {
		case schema.ListLogicalType:
			if name := group.Field(0).Name(); len(entry.Fields) == 1 && entry.Kind == types.KindStruct && name != "array" && name != group.Name()+"_tuple" {
				entry = entry.Fields[0].Type
			}
			return types.Array(entry)
		case schema.MapLogicalType:
			if len(entry.Fields) == 2 {
				return types.Map(entry.Fields[0].Type, entry.Fields[1].Type)
			}
		}
	}
	return types.Struct(in.fields(group)...)
}
