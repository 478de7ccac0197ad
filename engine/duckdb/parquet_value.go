package duckdb

import (
	"fmt"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/parquet"
	"github.com/skepdb/skep/warehouse/serde"
)

// parquetValue converts what is selected of a value, as DuckDB reads it, to the table's type.
func (p *printer) parquetValue(stored string, column parquet.PlainColumn, t types.T, s types.Selection) string {
	switch {
	case column.Position < 0:
		return cast("NULL", t)
	case column.IsVerbatim(t):
		return stored
	case t.Kind == types.KindArray:
		return p.eachItem(stored, func(item string) string { return p.parquetValue(item, column.Children[0], t.Elem(), s.Of(0)) })
	case t.Kind == types.KindMap:
		return p.withDistinctKeys(stored, t)
	case t.Kind != types.KindStruct:
		return p.parquetPrimitive(stored, column, t)
	}
	return packStruct(stored, t, s, func(i int) string {
		return p.parquetValue(fieldAt(stored, column.Children[i].Position), column.Children[i], t.Fields[i].Type, s.Of(i))
	})
}

// withDistinctKeys mends the rare map that repeats a key, which DuckDB's reader passes on as it is.
func (p *printer) withDistinctKeys(stored string, t types.T) string {
	findRepeats := func(keys []*batch.Vector, out *batch.Vector) error {
		serde.FindRepeats(keys[0], out.Bools)
		return nil
	}
	mend := func(maps []*batch.Vector, out *batch.Vector) error {
		for row := range out.Len {
			out.Set(row, maps[0], row)
		}
		serde.KeepLastKeys(out)
		return nil
	}
	const name = "a Parquet map"
	repeats := native.Kernel{Name: name, Args: []types.T{types.Array(t.Key())}, Result: types.Boolean, Run: findRepeats}
	return "CASE WHEN " + p.program.AddKernel(repeats, []string{"map_keys(" + stored + ")"}) +
		" THEN " + p.program.AddKernel(native.Kernel{Name: name, Args: []types.T{t}, Result: t, Run: mend}, []string{stored}) +
		" ELSE " + stored + " END"
}

func isTime(t types.T) bool { return batch.StorageOf(t.Kind) == batch.InTimes }

func (p *printer) parquetPrimitive(stored string, column parquet.PlainColumn, t types.T) string {
	from := column.Stored
	args, argTypes := []string{cast(stored, from)}, []types.T{from}
	switch {
	case column.PerSecond > 0 && isTime(from):
		args, argTypes = []string{epochFunctions[column.PerSecond] + "(" + stored + ")"}, []types.T{types.BigInt}
	case isTime(from):
		args, argTypes = []string{stored + ".date", "epoch_ns(" + stored + ".time)"}, []types.T{types.Date, types.BigInt}
	case convert.Widens(from, t):
		return cast(stored, t)
	case from.IsText() && t.IsText():
		fitted := fmt.Sprintf("CASE WHEN strlen(%s) > %d THEN left(%[1]s, %[2]d) ELSE %[1]s END", stored, t.Length)
		if t.Kind == types.KindChar {
			return "rtrim(" + fitted + ", ' ')"
		}
		return fitted
	}
	return p.program.AddKernel(native.Kernel{Name: "a Parquet column", Args: argTypes, Result: t, Run: column.Convert}, args)
}

var epochFunctions = map[int64]string{1e3: "epoch_ms", 1e6: "epoch_us", 1e9: "epoch_ns"}
