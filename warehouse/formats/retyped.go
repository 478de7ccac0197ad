package formats

import (
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A retyped reads the files of a partition with the columns that it has, and casts them to the table's by position.
// The formats whose files hold their own schema have no need of it.
type retyped struct {
	format.Format // of the table's columns
	layout        format.Layout
	stored        format.Format
}

func needsRetyping(layout format.Layout) bool {
	input := canonical(layout.InputFormat)
	return layout.Stored != nil && (input == TextInput || input == SequenceInput || input == RCInput) && layout.SerDe != CSVSerDe &&
		!types.Struct(layout.Stored...).Equal(types.Struct(layout.Columns...))
}

func retype(f format.Format, layout format.Layout) (_ format.Format, err error) {
	r, stored := retyped{Format: f, layout: layout}, layout
	stored.Columns = layout.Stored
	r.stored, err = named(canonical(layout.InputFormat), stored)
	return r, err
}

func (r retyped) Split(file format.File, request format.Request) ([]format.Split, error) {
	inner := format.Request{Offsets: request.Offsets}
	inner.Columns = slices.DeleteFunc(slices.Clone(request.Columns), func(column int) bool { return column >= len(r.layout.Stored) })
	splits, err := r.stored.Split(file, inner)
	for i, open := range splits {
		splits[i] = func() (batch.Reader, error) {
			rows, err := open()
			if err != nil {
				return nil, err
			}
			return &retypedReader{Reader: rows, layout: r.layout, request: request, batch: r.layout.NewBatch(request)}, nil
		}
	}
	return splits, err
}

type retypedReader struct {
	batch.Reader
	layout  format.Layout
	request format.Request
	batch   *batch.Batch
}

func (r *retypedReader) Next() (*batch.Batch, error) {
	in, err := r.Reader.Next()
	if err != nil {
		return nil, err
	}
	r.batch.Len = in.Len
	stored := in.Columns
	for i, out := range r.batch.Columns {
		switch {
		case i < len(r.request.Columns) && r.request.Columns[i] >= len(r.layout.Stored):
			format.SetMissing(out, in.Len)
			continue
		case stored[0].Type.Equal(out.Type):
			r.batch.Columns[i] = stored[0]
		default:
			if err := convert.Vector(stored[0], out, r.layout.Zone); err != nil {
				return nil, err
			}
		}
		stored = stored[1:]
	}
	return r.batch, nil
}

// CheckRetyping returns an error if files that a SerDe wrote with some columns would be misread with others.
// A partition that is added to takes the table's columns, for its old files too.
func CheckRetyping(serDe string, stored, columns []types.Field) error {
	for i := range min(len(stored), len(columns)) {
		if from, to := stored[i].Type, columns[i].Type; !readsAs(serDe, from, to) {
			return hiveerr.Semantic("The partition's files hold column %s as %s, and would be misread as %s: overwrite the partition before adding to it",
				columns[i].Name, from, to)
		}
	}
	return nil
}

func readsAs(serDe string, from, to types.T) bool {
	if from.Kind == to.Kind {
		return CheckRetyping(serDe, from.Fields, to.Fields) == nil
	}
	return serDe != LazyBinarySerDe && serDe != BinaryColumnarSerDe ||
		from.IsText() && to.IsText() || from.Kind == types.KindInt && to.Kind == types.KindBigInt
}
