//go:build long

package orc

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/formattest"
)

// TestExamples compares the files in the examples folder of apache/orc, which ORC_EXAMPLES names, with the rows that
// the project lists for them. Those come from its C++ reader, which knows only the proleptic calendar.
func TestExamples(t *testing.T) {
	lists, _ := filepath.Glob(filepath.Join(os.Getenv("ORC_EXAMPLES"), "expected", "*.jsn.gz"))
	if len(lists) == 0 {
		t.Fatal("set ORC_EXAMPLES to the examples folder of a copy of apache/orc")
	}
	for _, list := range lists {
		name := strings.TrimSuffix(filepath.Base(list), ".jsn.gz")
		t.Run(name, func(t *testing.T) {
			file := formattest.File(name, must(os.ReadFile(filepath.Join(list, "..", "..", name+".orc"))))
			expected := json.NewDecoder(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(list))))))
			expected.UseNumber()
			row := must(ReadTail(file)).Type()
			layout := formattest.Layout(t, "", "set orc.proleptic.gregorian.default", "true")
			if layout.Columns = row.Fields; row.Kind != types.KindStruct {
				layout.Columns = []types.Field{{Type: row}}
			}
			f, count := New(layout), 0
			f.minSplitRows = 1
			err := formattest.Scan(f, file, formattest.All(layout), func(b *batch.Batch) bool {
				rows := &batch.Vector{Type: row, Children: b.Columns}
				if row.Kind != types.KindStruct {
					rows = b.Columns[0]
				}
				for i := range b.Len {
					var want any
					if err := expected.Decode(&want); err != nil || !equals(rows, i, want) {
						t.Fatalf("row %d is %s, want %v (%v)", count, convert.AppendJSON(nil, rows, i, time.UTC), want, err)
					}
					count++
				}
				return true
			})
			if err != nil || expected.More() {
				t.Fatalf("the rows end after %d: %v", count, err)
			}
		})
	}
}

// TestExamplesAreReadToTheEnd covers the files that have no list too. Only unreleased versions may be refused.
func TestExamplesAreReadToTheEnd(t *testing.T) {
	for _, path := range must(filepath.Glob(filepath.Join(os.Getenv("ORC_EXAMPLES"), "*.orc"))) {
		file := formattest.File(path, must(os.ReadFile(path)))
		tail, err := ReadTail(file)
		if file.Size == 0 || err != nil && strings.Contains(err.Error(), "ORC file version") {
			t.Logf("%s: %v", filepath.Base(path), err)
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		layout, rows := formattest.Layout(t, ""), int64(0)
		layout.Columns = tail.Type().Fields
		f := New(layout)
		f.minSplitRows = 1
		if err := formattest.Scan(f, file, formattest.All(layout), func(b *batch.Batch) bool { rows += int64(b.Len); return true }); err != nil || rows != tail.Rows {
			t.Errorf("%s: %d of %d rows, %v", path, rows, tail.Rows, err)
		}
	}
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func equals(v *batch.Vector, row int, want any) (same bool) {
	if v.IsNull(row) || want == nil {
		return v.IsNull(row) && want == nil
	}
	members, _ := want.(map[string]any)
	items, _ := want.([]any)
	got := string(convert.AppendText(nil, v, row, time.UTC))
	switch same = true; v.Type.Kind {
	case types.KindStruct:
		for i, f := range v.Type.Fields {
			same = same && equals(v.Children[i], row, members[f.Name])
		}
		return same
	case types.KindUnion:
		return equals(&batch.Vector{Type: types.Int, Ints: v.Ints}, row, members["tag"]) && equals(v.Children[v.Ints[row]], row, members["value"])
	case types.KindArray, types.KindMap:
		span := v.Spans[row]
		for i := 0; i < min(span.Len, len(items)) && same; i++ {
			if entry, _ := items[i].(map[string]any); v.Type.Kind == types.KindMap {
				same = equals(v.Children[0], span.Start+i, entry["key"]) && equals(v.Children[1], span.Start+i, entry["value"])
			} else {
				same = equals(v.Children[0], span.Start+i, items[i])
			}
		}
		return same && span.Len == len(items)
	case types.KindBinary:
		return fmt.Sprintf("%d", []byte(v.Strings[row])) == fmt.Sprint(items)
	case types.KindFloat, types.KindDouble: // The list has 7 and 14 digits.
		return math.Abs(must(want.(json.Number).Float64())-v.Floats[row]) <= math.Abs(v.Floats[row])*1e-6
	case types.KindDecimal:
		a, _ := new(big.Rat).SetString(got)
		b, _ := new(big.Rat).SetString(fmt.Sprint(want))
		cut := v.Type.Equal(types.Decimal(38, 10)) && strings.HasPrefix(got, fmt.Sprint(want)) // It cuts Hive 0.11's to six places.
		return a.Cmp(b) == 0 || cut
	case types.KindTimestamp:
		return got == strings.TrimSuffix(fmt.Sprint(want), ".0")
	default:
		return got == fmt.Sprint(want)
	}
}
