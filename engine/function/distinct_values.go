package function

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/warehouse/bucket"
)

// A valueRef is one row of a vector.
type valueRef struct {
	vector *batch.Vector
	row    int
}

func (a valueRef) equals(b valueRef) bool {
	if aNull, bNull := a.vector.IsNull(a.row), b.vector.IsNull(b.row); aNull || bNull {
		return aNull == bNull
	}
	switch batch.StorageOf(a.vector.Type.Kind) {
	case batch.InStrings:
		return a.vector.Strings[a.row] == b.vector.Strings[b.row]
	case batch.InInts:
		if len(a.vector.Children) == 0 { // not a union's tag
			return a.vector.Ints[a.row] == b.vector.Ints[b.row]
		}
	default:
	}
	return convert.Compare(a.vector, a.row, b.vector, b.row) == 0
}

func (a valueRef) hash() int32 { return bucket.Hash(2, []*batch.Vector{a.vector}, a.row) }

// distinctValues is a set of values of one type, NULL among them, in the order of their first adding.
type distinctValues struct {
	values []valueRef
	// Once a scan would be slower, latest has the place of the last value with each hash, and earlier that of the one
	// before each value. Both count from 1.
	latest  map[int32]int32
	earlier []int32
}

const scannedValues = 16

func (d *distinctValues) reset() { d.values, d.latest, d.earlier = d.values[:0], nil, d.earlier[:0] }

// find returns the value's place in the set, or -1.
func (d *distinctValues) find(v *batch.Vector, row int) int {
	value := valueRef{v, row}
	if d.latest == nil {
		for i, known := range d.values {
			if value.equals(known) {
				return i
			}
		}
		return -1
	}
	for i := d.latest[value.hash()]; i > 0; i = d.earlier[i-1] {
		if value.equals(d.values[i-1]) {
			return int(i - 1)
		}
	}
	return -1
}

// add returns the value's place in the set, and whether it is new there.
func (d *distinctValues) add(v *batch.Vector, row int) (int, bool) {
	if i := d.find(v, row); i >= 0 {
		return i, false
	}
	last := len(d.values)
	d.values = append(d.values, valueRef{v, row})
	if last >= scannedValues {
		if d.latest == nil {
			d.latest = make(map[int32]int32, 2*scannedValues)
		}
		for _, value := range d.values[len(d.earlier):] {
			hash := value.hash()
			d.earlier = append(d.earlier, d.latest[hash])
			d.latest[hash] = int32(len(d.earlier))
		}
	}
	return last, true
}
