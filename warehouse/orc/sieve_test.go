package orc

import (
	"fmt"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
)

func TestGroupsWithoutAMatchingRowAreSkipped(t *testing.T) {
	const stride, groups = 1000, 6
	layout := formattest.Layout(t, "a:int,b:int,c:int,d:int", "orc.row.index.stride", fmt.Sprint(stride))
	b := batch.New(layout.Columns, stride*groups)
	for row := range b.Len { // Each group's statistics allow a 5.
		b.Columns[0].Ints[row], b.Columns[1].Ints[row] = int64(row%2*10), int64(row%2*10)
	}
	b.Columns[0].Ints[1*stride+7], b.Columns[1].Ints[1*stride+8] = 5, 5
	b.Columns[0].Ints[4*stride+999], b.Columns[1].Ints[4*stride+999] = 5, 5
	file, err := formattest.Write(New(layout), b)
	if err != nil {
		t.Fatal(err)
	}
	five := batch.NewVector(types.Int, 1)
	five.Ints[0] = 5
	request := formattest.All(layout)
	request.RowNumbers = true
	request.Predicates = []format.Predicate{{Column: 1, Op: format.In, Values: five}, {Column: 0, Op: format.In, Values: five}}
	rows, err := formattest.Read(New(layout), file, request)
	if err != nil || len(rows) != stride || rows[stride-1] != "5|5|0|0|4999" {
		t.Fatalf("%d rows, ending in %q: %v", len(rows), rows[max(len(rows)-1, 0):], err)
	}
}
