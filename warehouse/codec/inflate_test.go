package codec

import (
	"bytes"
	"compress/flate"
	"io"
	"math/rand/v2"
	"testing"
)

// sample returns bytes with skewed frequencies, which make long codes, and repeats at all distances.
func sample(random *rand.Rand, size int) (data []byte) {
	skew, repeats := 1+40*random.Float64(), random.IntN(30)
	for len(data) < size {
		if data = append(data, byte(random.ExpFloat64()*skew)); random.IntN(100) < repeats {
			distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
			for range random.IntN(1 << random.IntN(10)) {
				data = append(data, data[len(data)-distance])
			}
		}
	}
	return data
}

func deflated(t testing.TB, data []byte, level int) []byte {
	var out bytes.Buffer
	w, err := flate.NewWriter(&out, level)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestInflateUndoesTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 240 {
		data := sample(random, random.IntN(1<<(round%19)))
		packed, dst := deflated(t, data, round%12-2), make([]byte, len(data)+round%3*20)
		if n, err := inflate(dst, packed); err != nil || !bytes.Equal(dst[:n], data) {
			t.Fatalf("round %d: %d of %d bytes, %v", round, n, len(data), err)
		}
		if _, err := inflate(dst, packed[:len(packed)-1]); err == nil {
			t.Fatalf("round %d: cut data was taken", round)
		}
		if _, err := inflate(dst[:len(data)/2], packed); err == nil && len(data) > 0 {
			t.Fatalf("round %d: the data fitted half its size", round)
		}
	}
}

func FuzzInflate(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for level := range 4 {
		f.Add(deflated(f, sample(random, 10<<(2*level)), level))
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		dst := make([]byte, 1<<16)
		n, err := inflate(dst, packed)
		want, wantErr := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), int64(len(dst))))
		if wantErr == nil && len(want) < len(dst) && (err != nil || !bytes.Equal(dst[:n], want)) {
			t.Fatalf("got %d bytes and %v, want %d", n, err, len(want))
		}
	})
}
