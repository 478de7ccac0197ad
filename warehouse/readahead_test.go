package warehouse

import (
	"bytes"
	"math/rand/v2"
	"sync/atomic"
	"testing"
)

type countedContent struct {
	data            []byte
	requests, bytes atomic.Int64
}

func (c *countedContent) ReadAt(p []byte, offset int64) (int, error) {
	c.requests.Add(1)
	c.bytes.Add(int64(len(p)))
	return bytes.NewReader(c.data).ReadAt(p, offset)
}

func (c *countedContent) Close() error { return nil }

func TestReadAheadMakesFewRequests(t *testing.T) {
	const size, step = 64 << 20, 64 << 10
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for name, test := range map[string]struct {
		starts                        []int
		length, maxRequests, maxBytes int
	}{
		"a footer":      {[]int{size - step, size - 2*step}, step, 1, minWindow},
		"a whole file":  {[]int{0}, size, 12, size},
		"three columns": {[]int{0, 20 << 20, 40 << 20}, 6 << 20, 15, 48 << 20},
	} {
		source := &countedContent{data: data}
		r := &readAhead{ctx: t.Context(), source: source, size: size}
		part := make([]byte, step)
		for offset := 0; offset < test.length; offset += step {
			for _, start := range test.starts {
				if _, err := r.ReadAt(part, int64(start+offset)); err != nil || !bytes.Equal(part, data[start+offset:][:step]) {
					t.Fatalf("%s: other bytes at %d: %v", name, start+offset, err)
				}
			}
		}
		if r.fetches.Wait(); source.requests.Load() > int64(test.maxRequests) || source.bytes.Load() > int64(test.maxBytes) {
			t.Errorf("%s takes %d requests for %d bytes", name, source.requests.Load(), source.bytes.Load())
		}
	}
}
