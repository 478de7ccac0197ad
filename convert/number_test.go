package convert

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

const trials = 20_000

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// anyDecimal has up to 38 digits, often with a run of nines, fives or zeros at its end.
func anyDecimal(r *rand.Rand) *big.Int {
	digits := make([]byte, 1+r.IntN(types.MaxPrecision))
	run, filler := r.IntN(2*len(digits)), "059"[r.IntN(3)]
	for i := range digits {
		if digits[i] = byte('0' + r.IntN(10)); i >= run {
			digits[i] = filler
		}
	}
	n, _ := new(big.Int).SetString("-"[:r.IntN(2)]+string(digits), 10)
	return n
}

func narrow(n *big.Int) batch.Int128 {
	d, _ := FromBigInt(n)
	return d
}

// roundedRatio is the definition of each rounding.
func roundedRatio(x *big.Rat, rounding Rounding) *big.Int {
	below := new(big.Int).Div(x.Num(), x.Denom())
	half := new(big.Rat).Sub(x, new(big.Rat).SetInt(below)).Cmp(big.NewRat(1, 2))
	up := map[Rounding]bool{
		HalfUp: half > 0 || half == 0 && x.Sign() > 0, HalfEven: half > 0 || half == 0 && below.Bit(0) == 1, Down: x.Sign() < 0, Ceiling: true,
	}[rounding]
	if up && !x.IsInt() {
		below.Add(below, big.NewInt(1))
	}
	return below
}

func TestInt128AgreesWithBigIntegers(t *testing.T) {
	r := seeded()
	for range trials {
		a, b := anyDecimal(r), anyDecimal(r)
		check := func(operation string, got batch.Int128, ok bool, want *big.Int) {
			if fits := want.BitLen() <= 127; ok != fits || fits && BigInt(got).Cmp(want) != 0 {
				t.Fatalf("%v %s %v = %v, %v; want %v", a, operation, b, BigInt(got), ok, want)
			}
		}
		sum, ok := Add(narrow(a), narrow(b))
		check("+", sum, ok, new(big.Int).Add(a, b))
		product, ok := Multiply(narrow(a), narrow(b))
		check("*", product, ok, new(big.Int).Mul(a, b))
		back, ok := Int128FromBytes(AppendInt128Bytes(nil, narrow(a)))
		check("through bytes, beside", back, ok, a)
		if b.Sign() != 0 {
			rounding := Rounding(r.IntN(5))
			check("%", Remainder(narrow(a), narrow(b)), true, new(big.Int).Rem(a, b))
			check("/", Divide(narrow(a), narrow(b), rounding), true, roundedRatio(new(big.Rat).SetFrac(a, b), rounding))
		}
	}
}

func TestDecimalTextIsReadAtAnyScale(t *testing.T) {
	r := seeded()
	for range trials {
		n, from, precision := anyDecimal(r), r.IntN(39), 1+r.IntN(38)
		scale, text := r.IntN(precision+1), string(AppendDecimal(nil, narrow(n), from))
		exact := new(big.Rat).SetFrac(n, BigPow10(from))
		if want := exact.FloatString(from); text != want {
			t.Fatalf("printed %s, want %s", text, want)
		}
		if want, _ := exact.Float64(); DecimalToFloat(narrow(n), from, 64) != want {
			t.Fatalf("%s as a double is not %v", text, want)
		}
		want := roundedRatio(exact.Mul(exact, new(big.Rat).SetInt(BigPow10(scale))), HalfUp)
		fits := want.CmpAbs(BigPow10(precision)) < 0
		parsed, parsedFits := ParseDecimal(text, precision, scale)
		cast, castFits := Rescale(narrow(n), from, precision, scale)
		if parsedFits != fits || castFits != fits || fits && (parsed != narrow(want) || cast != parsed) {
			t.Fatalf("%s as decimal(%d,%d): parsed %v, %v and cast %v, %v; want %v", text, precision, scale, parsed, parsedFits, cast, castFits, want)
		}
	}
}

func TestFloatTextReadsBack(t *testing.T) {
	r := seeded()
	for range trials {
		for bits, f := range map[int]float64{64: math.Float64frombits(r.Uint64()), 32: float64(math.Float32frombits(r.Uint32()))} {
			text := string(AppendFloat(nil, f, bits))
			if back, ok := ParseFloat(text, bits); !ok || CompareFloats(back, f) != 0 {
				t.Fatalf("%v of %d bits prints as %s, which reads as %v", f, bits, text, back)
			}
		}
	}
}

func TestRoundFloatRoundsThePrintedDigits(t *testing.T) {
	r := seeded()
	for range trials {
		text := strconv.Itoa(r.IntN(2_000_000)-1_000_000) + "5"[:r.IntN(2)] + "e" + strconv.Itoa(r.IntN(12)-9)
		f, _ := strconv.ParseFloat(text, 64)
		places, rounding := r.IntN(12)-3, Rounding(r.IntN(3))
		unit, _ := new(big.Rat).SetString("1e" + strconv.Itoa(places))
		atPlaces := func(x *big.Rat, rounding Rounding) float64 {
			want, _ := x.Quo(x.SetInt(roundedRatio(x.Mul(x, unit), rounding)), unit).Float64()
			return want
		}
		printed, _ := new(big.Rat).SetString(text)
		if got, want := RoundFloat(f, places, rounding), atPlaces(printed, rounding); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("RoundFloat(%s, %d, %d) = %v, want %v", text, places, rounding, got, want)
		}
		if got, want := TruncateFloat(f, places), atPlaces(new(big.Rat).SetFloat64(f), Down); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("TruncateFloat(%s, %d) = %v, want %v", text, places, got, want)
		}
	}
}

func FuzzNumberText(f *testing.F) {
	for _, seed := range []string{"-12.50", " 1e3 ", ".5", "9223372036854775808", "0x1p3", "NaN", "1d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, ok := ParseDecimal(text, 38, 9); ok {
			if back, _ := ParseDecimal(string(AppendDecimal(nil, d, 9)), 38, 9); back != d {
				t.Errorf("the decimal in %q does not read back", text)
			}
		}
		if x, ok := ParseFloat(text, 64); ok {
			if back, _ := ParseFloat(string(AppendFloat(nil, x, 64)), 64); CompareFloats(back, x) != 0 {
				t.Errorf("the double in %q does not read back", text)
			}
		}
		if want, err := strconv.ParseInt(text, 10, 64); err == nil {
			if got, ok := ParseInt(text, types.KindBigInt); !ok || got != want {
				t.Errorf("ParseInt(%q) = %d, %v", text, got, ok)
			}
		}
	})
}
