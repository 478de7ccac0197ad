package bytescan

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAppendFindsEveryPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text, b, spread := make([]byte, random.IntN(1<<random.IntN(15))), byte(random.IntN(256)), 1<<random.IntN(9)
		want := []int32{-1}
		for i := range text {
			if text[i] = b ^ byte(random.IntN(spread)); text[i] == b {
				want = append(want, int32(i))
			}
		}
		if got := Append([]int32{-1}, string(text), b); !slices.Equal(got, want) {
			t.Fatalf("%#x in %x: got %v", b, text, got)
		}
		native, portable := make([]uint64, len(text)/blockSize), make([]uint64, len(text)/blockSize)
		match(native, string(text), b)
		if matchWords(portable, string(text), b); !slices.Equal(native, portable) {
			t.Fatalf("%#x in %x: the portable search gave %x", b, text, portable)
		}
	}
}
