package formattest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// A Generator makes random columns and rows. Its fields keep them to what a format can hold.
type Generator struct {
	*rand.Rand
	Without    []types.Kind
	StringKeys bool   // maps have only strings as keys
	NonEmpty   bool   // no text, binary, array or map is empty
	Millis     bool   // timestamps have whole milliseconds
	Letters    []rune // of texts
}

// NewGenerator returns a generator whose texts hold delimiters, quotes, line ends and characters of every length.
func NewGenerator(seed int) *Generator {
	return &Generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), Letters: []rune("abcN01 ,|\"'\\\t\n\r\x00\x01\x02\x03é数😀")}
}

var allKinds = []types.T{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double, types.String,
	types.Binary, types.Date, types.Timestamp, types.TimestampTZ, {Kind: types.KindDecimal}, {Kind: types.KindChar},
	{Kind: types.KindVarchar}, {Kind: types.KindArray}, {Kind: types.KindMap}, {Kind: types.KindStruct}, {Kind: types.KindUnion},
}

// Columns returns one to eleven columns, nested up to three deep.
func (g *Generator) Columns() []types.Field { return g.fields(1+g.IntN(11), 3) }

func (g *Generator) fields(n, depth int) (fields []types.Field) {
	for i := range n {
		fields = append(fields, types.Field{Name: fmt.Sprint("c", i), Type: g.dataType(depth)})
	}
	return fields
}

func (g *Generator) dataType(depth int) types.T {
	t := allKinds[g.IntN(len(allKinds))]
	if slices.Contains(g.Without, t.Kind) || depth == 0 && !t.IsPrimitive() {
		return g.dataType(depth)
	}
	switch t.Kind {
	case types.KindDecimal:
		t.Precision = 1 + g.IntN(types.MaxPrecision)
		t.Scale = g.IntN(t.Precision + 1)
	case types.KindChar, types.KindVarchar:
		t.Length = 1 + g.IntN(12)
	case types.KindArray:
		return types.Array(g.dataType(depth - 1))
	case types.KindMap:
		if g.StringKeys || g.IntN(2) == 0 {
			return types.Map(types.String, g.dataType(depth-1))
		}
		return types.Map(types.Int, g.dataType(depth-1))
	case types.KindStruct:
		t.Fields = g.fields(1+g.IntN(3)*g.IntN(5), depth-1)
	case types.KindUnion:
		return types.Union(types.Int, types.String, types.Array(g.dataType(depth-1)))
	default:
	}
	return t
}

// Batches returns a few batches of up to a number of rows each.
func (g *Generator) Batches(columns []types.Field, rows int) (batches []*batch.Batch) {
	for range 1 + g.IntN(3) {
		b := batch.New(columns, g.IntN(rows+1))
		for _, column := range b.Columns {
			g.fill(column, []int{0, 0, 2, 30, 97}[g.IntN(5)])
		}
		batches = append(batches, b)
	}
	return batches
}

// fill gives each row that is not yet NULL a value, or makes some in a hundred NULL.
func (g *Generator) fill(v *batch.Vector, nullPercent int) {
	numbers := g.numbers(v.Len)
	for row, n := range numbers {
		if v.IsNull(row) || g.IntN(100) < nullPercent {
			v.SetNull(row)
		} else {
			g.set(v, row, n)
		}
	}
	for i, child := range v.Children {
		if v.Type.Kind != types.KindMap || i > 0 {
			g.fill(child, nullPercent/2*btoi(v.Type.Kind != types.KindUnion))
		}
	}
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// numbers returns stretches of the shapes that encodings treat apart: repeats, steps, and noise with rare outliers.
func (g *Generator) numbers(count int) (numbers []int64) {
	for len(numbers) < count {
		value, shape, width := int64(g.Uint64())>>g.IntN(64), g.IntN(6), g.IntN(64)
		for range 1 + g.IntN(1<<g.IntN(10)) {
			noise := g.Int64() >> width
			switch shape {
			case 0:
				numbers = append(numbers, value)
			case 1:
				value += int64(width - 32)
				numbers = append(numbers, value)
			case 2:
				value += noise * int64(1-width%2*2)
				numbers = append(numbers, value)
			case 3:
				numbers = append(numbers, value+noise<<(20*btoi(g.IntN(50) == 0)))
			case 4:
				numbers = append(numbers, noise%7)
			default:
				numbers = append(numbers, []int64{math.MinInt64, math.MaxInt64, -1, 0, noise}[g.IntN(5)])
			}
		}
	}
	return numbers[:count]
}

const firstDay, dayCount = -719162, 3652059 // the years 1 to 9999

func (g *Generator) set(v *batch.Vector, row int, n int64) {
	switch t := v.Type; batch.StorageOf(t.Kind) {
	case batch.InBools:
		v.Bools[row] = n&1 == 1
	case batch.InInts:
		v.Ints[row] = g.integer(v, row, n)
	case batch.InFloats:
		v.Floats[row] = []float64{float64(n) / 100, math.Float64frombits(uint64(n)), float64(n), math.Inf(int(n >> 2))}[n&3]
		if t.Kind == types.KindFloat {
			v.Floats[row] = float64(float32(v.Floats[row]))
		}
	case batch.InDecimals:
		v.Decimals[row] = convert.Remainder(convert.Multiply64(n, []int64{1, 100, n | 1}[uint64(n)%3]), convert.Pow10(t.Precision))
	case batch.InTimes:
		unit := []int64{1, 1e3, 1e6, 1e9}[max(n&3, int64(2*btoi(g.Millis)))]
		v.Times[row] = batch.Time{
			Seconds: convert.FloorMod(n-firstDay*convert.SecondsPerDay, dayCount*convert.SecondsPerDay) + firstDay*convert.SecondsPerDay,
			Nanos:   g.Int64N(1e9) / unit * unit,
		}
	case batch.InStrings:
		v.Strings[row] = g.text(t, n)
	case batch.InSpans:
		span := v.AddEntries(row, int(uint64(n)%4)+btoi(g.NonEmpty))
		for i := 0; t.Kind == types.KindMap && i < span.Len; i++ {
			if keys := v.Children[0]; keys.Type.IsText() {
				keys.Strings[span.Start+i] = strconv.Itoa(i)
			} else {
				keys.Ints[span.Start+i] = int64(i)
			}
		}
	case batch.InNone:
	}
}

func (g *Generator) integer(v *batch.Vector, row int, n int64) int64 {
	switch v.Type.Kind {
	case types.KindDate:
		return convert.FloorMod(n-firstDay, dayCount) + firstDay
	case types.KindUnion:
		tag := convert.FloorMod(n, int64(len(v.Children)))
		for i, child := range v.Children {
			if int64(i) != tag {
				child.SetNull(row)
			}
		}
		return tag
	default:
		return convert.Wrap(n, v.Type.Kind)
	}
}

func (g *Generator) text(t types.T, n int64) string {
	var letters []rune
	if g.NonEmpty {
		letters = append(letters, 'x')
	}
	for rest := uint64(n); rest > 0; rest /= uint64(len(g.Letters)) {
		letters = append(letters, g.Letters[rest%uint64(len(g.Letters))])
	}
	switch t.Kind {
	case types.KindBinary:
		return string(letters) + "\xff"[:n&1]
	case types.KindString:
		return string(letters)
	default:
		return convert.FitText(string(letters), t)
	}
}
