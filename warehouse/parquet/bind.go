package parquet

import (
	"fmt"
	"strings"
	"time"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A binder matches a table's columns with the schema of a file.
type binder struct {
	*Format
	shape
}

func (f *Format) binder(s summary) binder { return binder{f, s.shape} }

// A field is a column, or a part of one, and where the levels of the file's leaves put it.
type field struct {
	Type types.T
	place
	children []*field // nil for what the file lacks
	position int      // of a column or a struct's field, among those of its group
	unusual  bool     // the file lays it out in a way that readers disagree on
	// leaf has the field's values, or for a nested field the levels that give its structure.
	leaf *leaf
}

// narrowed leaves out the struct fields that are not selected.
func (f *field) narrowed(s types.Selection) *field {
	if f == nil || !s.Drops(f.Type) {
		return f
	}
	narrow := *f
	narrow.Type, narrow.children = s.Narrow(f.Type), nil
	for _, i := range s.Kept(f.Type) {
		child := f.children[i].narrowed(s.Of(i))
		if narrow.children = append(narrow.children, child); child != nil {
			narrow.leaf = child.leaf
		}
	}
	return &narrow
}

// A place says how to read a pair of repetition and definition levels.
type place struct {
	depth   int16 // a pair starts a value if its repetition level is at most this
	exists  int16 // and its definition level at least this
	present int16 // the value is NULL below this definition level
}

// entries returns the place of the entries of an array or map.
func (p place) entries() place { return place{p.depth + 1, p.present + 1, p.present + 1} }

// A leaf is one primitive column of the file.
type leaf struct {
	node   *schema.PrimitiveNode
	stored types.T // the type that holds its values as they are
	clock  format.Clock
	// perSecond is the unit of an INT64 timestamp.
	perSecond int64
}

// find returns the position in a group of the column or struct field, or -1.
func (b binder) find(group *schema.GroupNode, fields []types.Field, index int) int {
	if b.byIndex {
		if index < group.NumFields() {
			return index
		}
		return -1
	}
	found := -1
	for i := range group.NumFields() {
		if strings.EqualFold(group.Field(i).Name(), fields[index].Name) {
			found = i
		}
	}
	return found
}

// column returns nil for a column that the file lacks.
func (b binder) column(index int) (*field, error) {
	column, root := b.layout.Columns[index], b.schema.Root()
	position := b.find(root, b.layout.Columns, index)
	if position < 0 {
		return nil, nil
	}
	f, err := b.bind(root.Field(position), column.Type, place{})
	if err != nil {
		return nil, fmt.Errorf("column %s: %w", column.Name, err)
	}
	f.position = position
	return f, nil
}

func (b binder) bind(node schema.Node, t types.T, parent place) (*field, error) {
	switch node.RepetitionType() {
	case pq.Repetitions.Repeated: // outside a LIST or MAP, it is itself a collection that is never NULL
		return b.collection(node, t, parent, true)
	case pq.Repetitions.Optional:
		parent.present++
	}
	return b.value(node, t, parent)
}

func mismatch(node schema.Node, t types.T) error {
	stored := "a group"
	if primitive, ok := node.(*schema.PrimitiveNode); ok {
		stored = primitive.PhysicalType().String()
	}
	if node.RepetitionType() == pq.Repetitions.Repeated {
		stored += ", repeated,"
	}
	return fmt.Errorf("the file's %s is %s and cannot be read as %s", node.Name(), stored, t)
}

// value binds one occurrence of a node.
func (b binder) value(node schema.Node, t types.T, at place) (*field, error) {
	group, isGroup := node.(*schema.GroupNode)
	switch {
	case !isGroup && t.IsPrimitive():
		leaf, err := b.leaf(node.(*schema.PrimitiveNode), t)
		return &field{Type: t, place: at, leaf: leaf}, err
	case !isGroup || t.IsPrimitive() || group.NumFields() == 0:
	case t.Kind == types.KindStruct:
		return b.record(group, t, at)
	case group.NumFields() == 1 && group.Field(0).RepetitionType() == pq.Repetitions.Repeated:
		f, err := b.collection(group.Field(0), t, at, false)
		if err == nil {
			f.unusual = !isStandardCollection(group, t)
		}
		return f, err
	}
	return nil, mismatch(node, t)
}

func (b binder) record(group *schema.GroupNode, t types.T, at place) (f *field, err error) {
	f = &field{Type: t, place: at, children: make([]*field, len(t.Fields)), unusual: !group.LogicalType().IsNone()}
	for i, member := range t.Fields {
		if position := b.find(group, t.Fields, i); position >= 0 {
			if f.children[i], err = b.bind(group.Field(position), member.Type, at); err != nil {
				return nil, err
			}
			f.leaf, f.children[i].position = f.children[i].leaf, position
		}
	}
	for node := schema.Node(group); f.leaf == nil; {
		if primitive, ok := node.(*schema.PrimitiveNode); ok {
			f.leaf = &leaf{node: primitive}
		} else {
			node = node.(*schema.GroupNode).Field(0)
		}
	}
	return f, nil
}

// collection binds an array or map to the node that repeats.
func (b binder) collection(repeated schema.Node, t types.T, at place, bare bool) (f *field, err error) {
	f = &field{Type: t, place: at, children: make([]*field, len(t.Fields)), unusual: bare}
	group, isGroup := repeated.(*schema.GroupNode)
	switch {
	case t.Kind == types.KindArray && (bare || isElement(repeated, t.Elem())):
		f.children[0], err = b.value(repeated, t.Elem(), at.entries())
	case t.Kind == types.KindArray:
		f.children[0], err = b.bind(group.Field(0), t.Elem(), at.entries())
	case t.Kind == types.KindMap && isGroup && group.NumFields() > 0:
		entry := at.entries()
		if pair, ok := group.Field(0).(*schema.GroupNode); ok && group.NumFields() == 1 { // a list of key-value structs
			if group = pair; pair.RepetitionType() == pq.Repetitions.Optional {
				entry.present++
			}
		}
		for i := 0; i < min(group.NumFields(), len(t.Fields)) && err == nil; i++ {
			f.children[i], err = b.bind(group.Field(i), t.Fields[i].Type, entry)
		}
	default:
		err = mismatch(repeated, t)
	}
	if err != nil {
		return nil, err
	}
	f.leaf = f.children[0].leaf
	return f, nil
}

// isStandardCollection reports whether a group is a list or map of three levels, as the format now prescribes.
func isStandardCollection(group *schema.GroupNode, t types.T) bool {
	entry, ok := group.Field(0).(*schema.GroupNode)
	if !ok || entry.NumFields() != len(t.Fields) {
		return false
	}
	if t.Kind == types.KindMap {
		return group.ConvertedType() == schema.ConvertedTypes.Map && entry.Field(0).RepetitionType() == pq.Repetitions.Required
	}
	return group.ConvertedType() == schema.ConvertedTypes.List && (entry.Name() == "list" || entry.Name() == "bag") &&
		!isElement(entry, t.Elem())
}

// isElement reports whether a list's repeated node is the element, as older writers have it, and not its wrapper.
// A group of one field can be either: its name and the table's type decide.
func isElement(repeated schema.Node, element types.T) bool {
	group, ok := repeated.(*schema.GroupNode)
	if !ok || group.NumFields() != 1 {
		return true
	}
	inner := group.Field(0)
	if element.Kind == types.KindStruct && inner.Type() == schema.Primitive {
		return true
	}
	legacy := group.Name() == "array" || group.Name() == group.Parent().Name()+"_tuple"
	return legacy && (element.Kind == types.KindStruct || inner.RepetitionType() == pq.Repetitions.Repeated)
}

func (b binder) leaf(node *schema.PrimitiveNode, t types.T) (l *leaf, err error) {
	l = &leaf{node: node, stored: storedType(node, t), clock: format.Clock{Zone: time.UTC}}
	switch logical := node.LogicalType().(type) {
	case schema.DateLogicalType:
		l.clock.OldCalendar = b.oldDates && b.writer.oldCalendar(b.layout.Settings)
	case schema.TimestampLogicalType:
		l.perSecond = unitsPerSecond[logical.TimeUnit()]
		if logical.IsAdjustedToUTC() && l.stored.Kind == types.KindTimestamp {
			l.clock.Zone = timezone.System()
		}
	}
	if node.PhysicalType() == pq.Types.Int96 {
		l.clock, err = b.writer.int96Clock(b.layout.Settings)
		if l.stored.Kind == types.KindTimestampTZ {
			l.clock.Zone = time.UTC
		}
	}
	// A bare number does not say what it counts, so it is no time.
	if !convert.Castable(l.stored, t) || t.IsDateTime() && l.stored.IsNumeric() {
		return nil, mismatch(node, t)
	}
	return l, err
}

// storedType returns the Hive type that holds a leaf's values as they are. The table's type settles what the file leaves open.
func storedType(node *schema.PrimitiveNode, t types.T) types.T {
	physical := node.PhysicalType()
	switch logical := node.LogicalType().(type) {
	case schema.DecimalLogicalType:
		return types.Decimal(min(int(logical.Precision()), types.MaxPrecision), min(int(logical.Scale()), types.MaxPrecision))
	case schema.DateLogicalType:
		if !t.IsNumeric() {
			return types.Date
		}
	case schema.TimestampLogicalType:
		if t.Kind == types.KindTimestampTZ && logical.IsAdjustedToUTC() {
			return t
		} else if !t.IsNumeric() {
			return types.Timestamp
		}
	case schema.IntLogicalType:
		return integerType(logical)
	case schema.Float16LogicalType:
		if t.Kind != types.KindBinary {
			return types.Float
		}
	}
	switch {
	case physical == pq.Types.Int96 && t.Kind == types.KindTimestampTZ:
		return t
	case physical == pq.Types.Int32 && t.Kind == types.KindDate:
		return t
	case physical != pq.Types.ByteArray && physical != pq.Types.FixedLenByteArray:
		return physicalTypes[physical]
	case t.Kind == types.KindBinary:
		return t
	}
	return types.String
}

var physicalTypes = map[pq.Type]types.T{
	pq.Types.Boolean: types.Boolean, pq.Types.Int32: types.Int, pq.Types.Int64: types.BigInt,
	pq.Types.Int96: types.Timestamp, pq.Types.Float: types.Float, pq.Types.Double: types.Double,
}

func integerType(logical schema.IntLogicalType) types.T {
	bits := int(logical.BitWidth())
	if !logical.IsSigned() {
		bits++
	}
	for _, t := range []types.T{types.TinyInt, types.SmallInt, types.Int, types.BigInt} {
		if bits <= convert.Bits(t.Kind) {
			return t
		}
	}
	const digitsOfUint64 = 20
	return types.Decimal(digitsOfUint64, 0)
}
