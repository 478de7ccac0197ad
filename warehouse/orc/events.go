package orc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// The columns that come before the table's own in the files of a transactional table.
const (
	EventOperation = iota
	EventOriginalWrite
	EventBucket
	EventRowID
	EventCurrentWrite
	EventColumns // how many there are
)

// The values of EventOperation.
const (
	Insert = 0
	Update = 1 // only in files of Hive 1 and 2
	Delete = 2
)

var eventFields = []types.Field{
	{Name: "operation", Type: types.Int}, {Name: "originalTransaction", Type: types.BigInt}, {Name: "bucket", Type: types.Int},
	{Name: "rowId", Type: types.BigInt}, {Name: "currentTransaction", Type: types.BigInt},
}

const rowField = "row"

// NewEvents returns the format of a transactional table's base, delta and delete_delta files. Its requests and
// batches have the event columns and then the layout's, which a file nests in a struct that is NULL for a Delete.
// Its writers take events in the order of their keys, and add the metadata that Hive expects.
func NewEvents(layout format.Layout) *Format {
	layout.Columns = slices.Concat(eventFields, layout.Columns)
	f := New(layout)
	f.events = true
	return f
}

// HoldsEvents reports whether the file is one of a transactional table, rather than one that such a table took over.
func (t *Tail) HoldsEvents() bool {
	fields := t.root.Fields
	return len(fields) == EventColumns+1 && fields[EventColumns].Type.Kind == types.KindStruct &&
		slices.EqualFunc(fields[:EventColumns], eventFields, func(f, g types.Field) bool { return strings.EqualFold(f.Name, g.Name) })
}

// nestEvents returns the type of a file's rows, given the columns of NewEvents.
func nestEvents(columns []types.Field) types.T {
	return types.Struct(append(slices.Clone(eventFields), types.Field{Name: rowField, Type: types.Struct(columns[EventColumns:]...)})...)
}

// An eventLog follows the events that a writer is given.
type eventLog struct {
	counts  [Delete + 1]int64
	lastKey [3]int64
	index   []byte // the last key of each stripe
}

// nest returns a batch in the shape of the file's rows.
func (l *eventLog) nest(b *batch.Batch) (*batch.Vector, error) {
	row := &batch.Vector{Children: b.Columns[EventColumns:], Nulls: make([]bool, b.Len)}
	for i, operation := range b.Columns[EventOperation].Ints {
		if operation < Insert || operation > Delete {
			return nil, fmt.Errorf("unknown operation %d in a row of a transactional table", operation)
		}
		l.counts[operation]++
		row.Nulls[i] = operation == Delete
	}
	return &batch.Vector{Children: append(b.Columns[:EventColumns:EventColumns], row)}, nil
}

func (l *eventLog) reach(b *batch.Batch, row int) {
	l.lastKey = [3]int64{b.Columns[EventOriginalWrite].Ints[row], b.Columns[EventBucket].Ints[row], b.Columns[EventRowID].Ints[row]}
}

func (l *eventLog) endStripe() {
	l.index = fmt.Appendf(l.index, "%d,%d,%d;", l.lastKey[0], l.lastKey[1], l.lastKey[2])
}

func (l *eventLog) describe(metadata map[string][]byte) {
	metadata["hive.acid.version"] = []byte("2")
	metadata["hive.acid.key.index"] = l.index
	metadata["hive.acid.stats"] = fmt.Appendf(nil, "%d,%d,%d", l.counts[Insert], l.counts[Update], l.counts[Delete])
}
