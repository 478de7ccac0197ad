package serde

import (
	"errors"
	"fmt"
	"math"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/binio"
	"github.com/skepdb/skep/warehouse/format"
)

// Binary is LazyBinarySerDe, and for cells LazyBinaryColumnarSerDe.
//
// A row is a struct: before each eight fields a byte has a bit for each that is not NULL. An array or map is its count,
// all such bytes, and its values. A string follows its length and a complex value its size, except as a whole cell.
type Binary struct{ layout format.Layout }

// NewBinary returns LazyBinarySerDe and LazyBinaryColumnarSerDe.
func NewBinary(layout format.Layout) *Binary { return &Binary{layout} }

// NewDecoder implements SerDe.
func (s *Binary) NewDecoder(columns []int) Decoder {
	rows := batch.NewVector(types.Struct(s.layout.Columns[:newCellTable(columns).width]...), 0)
	var d binaryDecoder
	return func(records Records, out []*batch.Vector) error {
		for i, column := range columns {
			rows.Children[column] = out[i]
		}
		rows.Reset(len(records.Rows))
		for row := 0; row < rows.Len && d.Err == nil; row++ {
			d.Rest = records.Rows[row]
			d.readStruct(rows, row)
		}
		return d.finish(out[:len(columns)]...)
	}
}

// emptyString is the cell of an empty string, since the empty cell is NULL.
const emptyString = "\xBF"

// NewCellDecoder implements Columnar.
func (*Binary) NewCellDecoder(int) CellDecoder {
	var d binaryDecoder
	return func(cells []string, out *batch.Vector) error {
		out.Reset(len(cells))
		for row, cell := range cells {
			if cell == "" || d.Err != nil {
				out.SetNull(row)
			} else if cell != emptyString || !out.Type.IsText() {
				d.Rest = cell
				d.readBare(out, row)
			}
		}
		return d.finish(out)
	}
}

type binaryDecoder struct {
	binio.Reader
	keys mapKeys
}

// finish fits what was read to its types.
func (d *binaryDecoder) finish(vectors ...*batch.Vector) error {
	if d.Err != nil {
		return fmt.Errorf("a value is not in LazyBinary's encoding of its column's type: %v", d.Err) //nolint:errorlint // The file goes on.
	}
	for _, v := range vectors {
		_ = d.finish(v.Children...)
		if v.Type.IsText() {
			format.FitTexts(v, false)
		} else if v.Type.Kind == types.KindMap {
			d.keys.dropRepeats(v, keepFirst)
		}
	}
	return nil
}

func (d *binaryDecoder) read(v *batch.Vector, row int, present bool) {
	switch {
	case !present:
		v.SetNull(row)
	case batch.StorageOf(v.Type.Kind) == batch.InStrings:
		v.Strings[row] = d.Text()
	case v.Type.IsPrimitive():
		d.readPrimitive(v, row)
	default:
		content := d.Take(d.Int32())
		after := d.Rest
		d.Rest = content
		d.readBare(v, row)
		d.Rest = after
	}
}

// readBare reads a value that runs to the end.
func (d *binaryDecoder) readBare(v *batch.Vector, row int) {
	switch v.Type.Kind {
	case types.KindString, types.KindChar, types.KindVarchar, types.KindBinary:
		v.Strings[row] = d.Rest
	case types.KindStruct:
		d.readStruct(v, row)
	case types.KindArray, types.KindMap:
		d.readEntries(v, row)
	case types.KindUnion:
		tag := int(d.Byte())
		if v.Ints[row] = int64(tag); tag >= len(v.Children) {
			d.Fail(errors.New("a union has an unknown tag"))
		}
		for i, child := range v.Children {
			d.read(child, row, i == tag && d.Rest != "")
		}
	default:
		d.readPrimitive(v, row)
	}
}

// readStruct gives NULL to the fields that were added since the value was written.
func (d *binaryDecoder) readStruct(v *batch.Vector, row int) {
	var present byte
	for i, child := range v.Children {
		if i%8 == 0 {
			if present = 0; d.Rest != "" {
				present = d.Byte()
			}
		}
		d.read(child, row, present>>(i%8)&1 == 1)
	}
}

func (d *binaryDecoder) readEntries(v *batch.Vector, row int) {
	count := int64(uint32(d.VLong()))
	present := d.Take((count*int64(len(v.Children)) + 7) / 8)
	if d.Err != nil {
		return
	}
	span, bit := v.AddEntries(row, int(count)), 0
	for entry := span.Start; entry < span.End(); entry++ {
		for _, child := range v.Children {
			d.read(child, entry, present[bit/8]>>(bit%8)&1 == 1)
			bit++
		}
	}
}

func (d *binaryDecoder) readPrimitive(v *batch.Vector, row int) {
	switch t := v.Type; t.Kind {
	case types.KindBoolean:
		v.Bools[row] = d.Byte() != 0
	case types.KindTinyInt, types.KindSmallInt:
		v.Ints[row] = convert.Wrap(int64(d.BigEndian(int64(convert.Bits(t.Kind)/8))), t.Kind)
	case types.KindInt, types.KindDate, types.KindIntervalYearMonth:
		v.Ints[row] = int64(int32(d.VLong()))
	case types.KindBigInt:
		v.Ints[row] = d.VLong()
	case types.KindFloat:
		v.Floats[row] = float64(math.Float32frombits(uint32(d.BigEndian(4))))
	case types.KindDouble:
		v.Floats[row] = math.Float64frombits(d.BigEndian(8))
	case types.KindDecimal:
		scale := d.VLong()
		format.SetDecimal(v, row, d.Text(), scale)
	case types.KindTimestamp, types.KindTimestampTZ:
		v.Times[row] = d.timestamp()
	case types.KindIntervalDayTime:
		v.Times[row] = convert.AddTimes(batch.Time{Seconds: d.VLong()}, convert.TimeOf(d.VLong(), convert.NanosPerSecond))
	default:
	}
}

// A timestamp starts with the low 31 bits of its seconds. The top bit says that the digits of the nanoseconds follow,
// backwards. Those are inverted if the seconds' other bits follow too.
const (
	lowSecondBits = 31
	moreFollows   = 1 << lowSecondBits
)

func (d *binaryDecoder) timestamp() batch.Time {
	first := int64(d.BigEndian(4))
	t := batch.Time{Seconds: first &^ moreFollows}
	if first&moreFollows != 0 {
		digits := d.VLong()
		if digits < 0 {
			digits, t.Seconds = ^digits, t.Seconds|d.VLong()<<lowSecondBits
		}
		t.Nanos = reverseNanos(digits)
	}
	return t
}

// reverseNanos reverses the order of a number's last nine digits.
func reverseNanos(n int64) (reversed int64) {
	for range 9 {
		reversed, n = reversed*10+n%10, n/10
	}
	return reversed
}
