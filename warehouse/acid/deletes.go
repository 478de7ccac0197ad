package acid

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/orc"
)

// A run is the rows that one statement of one write put into one bucket.
type run struct{ write, bucket int64 }

// deletes are the numbers of the rows that are gone from each run, in order.
type deletes map[run][]int64

func (d *Directory) readDeletes(ctx context.Context, layout format.Layout) (deletes, error) {
	gone := deletes{}
	layout.Columns = nil
	events := orc.NewEvents(layout)
	request := format.Request{Columns: []int{orc.EventOriginalWrite, orc.EventBucket, orc.EventRowID, orc.EventCurrentWrite}}
	for _, part := range d.Deletes {
		whole := d.snapshot.unseen(part.Min, part.Max) == 0
		err := ReadAll(ctx, events, part.Files, request, func(b *batch.Batch) error {
			writes, buckets, rows, deleters := b.Columns[0].Ints, b.Columns[1].Ints, b.Columns[2].Ints, b.Columns[3].Ints
			for start, end := 0, 0; start < b.Len; start = end {
				end = endOfRun(writes, buckets, start)
				key := run{writes[start], buckets[start]}
				numbers := gone[key]
				for i := start; i < end; i++ {
					if whole || d.snapshot.Sees(deleters[i]) {
						numbers = append(numbers, rows[i])
					}
				}
				gone[key] = numbers
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for key, numbers := range gone {
		slices.Sort(numbers)
		gone[key] = slices.Compact(numbers)
	}
	return gone, nil
}

// endOfRun returns the first row after start that is of another run.
func endOfRun(writes, buckets []int64, start int) int {
	end := start + 1
	for end < len(writes) && writes[end] == writes[start] && buckets[end] == buckets[start] {
		end++
	}
	return end
}

// runs returns the runs that have lost rows, in the order of ROW__ID.
func (d deletes) runs() []run {
	return slices.SortedFunc(maps.Keys(d), func(a, b run) int { return cmp.Or(cmp.Compare(a.write, b.write), cmp.Compare(a.bucket, b.bucket)) })
}

// appendGone appends the positions of those of a batch's rows that are deleted.
func (d deletes) appendGone(gone []int, writes, buckets, rows []int64) []int {
	for start, end := 0, 0; start < len(rows); start = end {
		end = endOfRun(writes, buckets, start)
		numbers := d[run{writes[start], buckets[start]}]
		// No deleted number lies from low up to next, so most rows cost two comparisons.
		low, next := int64(1), int64(0)
		for i := start; i < end && len(numbers) > 0; i++ {
			if low <= rows[i] && rows[i] < next {
				continue
			}
			at, found := slices.BinarySearch(numbers, rows[i])
			if found {
				gone, at = append(gone, i), at+1
			}
			if low, next = rows[i]+1, 1<<63-1; at < len(numbers) {
				next = numbers[at]
			}
		}
	}
	return gone
}

// removeRows closes up a vector over the rows at some positions, which are in order.
func removeRows(v *batch.Vector, gone []int) {
	v.Len -= len(gone)
	v.Nulls, v.Bools, v.Ints, v.Floats = without(v.Nulls, gone), without(v.Bools, gone), without(v.Ints, gone), without(v.Floats, gone)
	v.Decimals, v.Strings, v.Times, v.Spans = without(v.Decimals, gone), without(v.Strings, gone), without(v.Times, gone), without(v.Spans, gone)
	if batch.StorageOf(v.Type.Kind) != batch.InSpans {
		for _, child := range v.Children {
			removeRows(child, gone)
		}
	}
}

func without[E any](values []E, gone []int) []E {
	if len(values) == 0 {
		return values
	}
	kept := gone[0]
	for i, at := range gone {
		end := len(values)
		if i+1 < len(gone) {
			end = gone[i+1]
		}
		kept += copy(values[kept:], values[at+1:end])
	}
	return values[:kept]
}
