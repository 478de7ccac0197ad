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
	return convert.Compare(a.vector, a.row, b.vector, b.row) == 0
}

func (a valueRef) hash() int32 { return bucket.Hash(2, []*batch.Vector{a.vector}, a.row) }

// distinctValues is a set of values of one type, NULL among them, in the order of their first adding.
type distinctValues struct {
	values []valueRef
	byHash map[int32][]int // nil while a scan is faster
}

const scannedValues = 16

func (d *distinctValues) reset() { d.values, d.byHash = d.values[:0], nil }

// find returns the value's place in the set, or -1.
func (d *distinctValues) find(v *batch.Vector, row int) int {
	value := valueRef{v, row}
	if d.byHash == nil {
		for i, known := range d.values {
			if value.equals(known) {
				return i
			}
		}
		return -1
	}
	for _, i := range d.byHash[value.hash()] {
		if value.equals(d.values[i]) {
			return i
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
		first := last
		if d.byHash == nil {
			first, d.byHash = 0, map[int32][]int{}
		}
		for i := first; i <= last; i++ {
			hash := d.values[i].hash()
			d.byHash[hash] = append(d.byHash[hash], i)
		}
	}
	return last, true
}
