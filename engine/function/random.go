package function

import (
	"sync"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	register(Func{
		Name: "rand", Volatile: true, Bind: matches(bigIntParam).optional(1).then(bindRand),
		Doc: "rand([seed]) is a random number from 0 up to 1. A seed gives the sequence of java.util.Random.",
	})
}

func bindRand(c *Call) (Binding, error) {
	if len(c.Args) == 0 {
		return Binding{Result: types.Double, DuckDB: "random()"}, nil
	}
	var (
		mutex  sync.Mutex
		random *javaRandom
	)
	return Binding{Result: types.Double, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		mutex.Lock()
		defer mutex.Unlock()
		for row := range out.Floats {
			switch {
			case random != nil: // Only the first row's seed counts.
			case args[0].IsNull(row):
				random = newJavaRandom(0)
			default:
				random = newJavaRandom(args[0].Ints[row])
			}
			out.Floats[row] = random.float()
		}
		return nil
	}}, nil
}

// A javaRandom is the 48-bit linear congruential generator that java.util.Random specifies.
type javaRandom struct{ state uint64 }

const randomMultiplier = 0x5DEECE66D

func newJavaRandom(seed int64) *javaRandom { return &javaRandom{uint64(seed) ^ randomMultiplier} }

func (r *javaRandom) bits(n int) uint64 {
	r.state = (r.state*randomMultiplier + 11) & (1<<48 - 1)
	return r.state >> (48 - n)
}

func (r *javaRandom) float() float64 { return float64(r.bits(26)<<27+r.bits(27)) / (1 << 53) }
