package format

import (
	"math/big"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
)

// SetDecimal gives a row the decimal whose unscaled value is in big-endian two's complement, or NULL if it does not fit.
func SetDecimal(v *batch.Vector, row int, unscaled string, scale int64) {
	const mostBytes, mostScale = 256, 1000 // far past any decimal of Hive's
	d, fits := convert.Int128FromBytes([]byte(unscaled))
	switch {
	case len(unscaled) > mostBytes || scale > mostScale || scale < -mostScale:
		fits = false
	case fits:
		d, fits = convert.Rescale(d, int(scale), v.Type.Precision, v.Type.Scale)
	case unscaled != "":
		wide := new(big.Int).SetBytes([]byte(unscaled))
		if unscaled[0] >= 0x80 {
			wide.Sub(wide, new(big.Int).Lsh(big.NewInt(1), uint(8*len(unscaled))))
		}
		d, fits = convert.RescaleBig(wide, int(scale), v.Type.Precision, v.Type.Scale)
	}
	if v.Decimals[row] = d; !fits {
		v.SetNull(row)
	}
}
