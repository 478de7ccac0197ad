package duckdb

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/types"
)

// literal prints one row of a vector as a constant of its type.
func (p *printer) literal(v *batch.Vector, row int) string {
	t := v.Type
	if v.IsNull(row) {
		return cast("NULL", t)
	}
	switch batch.StorageOf(t.Kind) {
	case batch.InBools:
		return strconv.FormatBool(v.Bools[row])
	case batch.InFloats:
		return typed(strconv.FormatFloat(v.Floats[row], 'g', -1, 64), t)
	case batch.InDecimals:
		return typed(decimalText(v.Decimals[row], t.Scale), t)
	case batch.InTimes:
		return typed(bigInt(v.Times[row].Seconds, uint64(v.Times[row].Nanos)).String(), t)
	case batch.InStrings:
		if s := v.Strings[row]; t.Kind == types.KindBinary {
			return "unhex('" + hex.EncodeToString([]byte(s)) + "')"
		} else if quotable(s) {
			return quote(s)
		}
	case batch.InInts:
		if t.Kind != types.KindUnion {
			return integerLiteral(v.Ints[row], t)
		}
	case batch.InSpans, batch.InNone:
	}
	return p.opaqueLiteral(v, row)
}

// opaqueLiteral hands DuckDB a constant through a kernel, which it calls once. Its syntax has no way to write some
// values, such as a map with a NULL key.
func (p *printer) opaqueLiteral(v *batch.Vector, row int) string {
	return p.program.AddKernel(native.Kernel{Name: "a constant", Result: v.Type, Run: func(_ []*batch.Vector, out *batch.Vector) error {
		for i := range out.Len {
			out.Set(i, v, row)
		}
		return nil
	}}, nil)
}

// quotable reports whether DuckDB's parser takes s as it is between quotes.
func quotable(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

func typed(text string, t types.T) string { return cast("'"+text+"'", t) }

func integerLiteral(n int64, t types.T) string {
	switch {
	case t.Kind == types.KindDate:
		day := time.Unix(n*secondsPerDay, 0).UTC()
		if day.Year() < 1 {
			return typed(fmt.Sprintf("%04d-%s (BC)", 1-day.Year(), day.Format("01-02")), t)
		}
		return typed(day.Format(time.DateOnly), t)
	case t.Kind == types.KindInt && n >= 0 && n <= math.MaxInt32:
		return strconv.FormatInt(n, 10)
	}
	return cast(strconv.FormatInt(n, 10), t)
}

const secondsPerDay = 24 * 60 * 60

func bigInt(high int64, low uint64) *big.Int {
	n := big.NewInt(high)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(low))
}

func decimalText(unscaled batch.Int128, scale int) string {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return new(big.Rat).SetFrac(bigInt(unscaled.Hi, unscaled.Lo), unit).FloatString(scale)
}
