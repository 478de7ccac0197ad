package kerberos

import (
	"bytes"
	"slices"
	"testing"
)

func TestTheLibraryOpensWhatIsSealed(t *testing.T) {
	const usage = 22
	for id, keySize := range map[int32]int{17: 16, 18: 32, 19: 16, 20: 32} {
		kind, key := must(cipherOf(id)), bytes.Repeat([]byte{9}, keySize)
		s, trailer := must(newSealer(kind, key, usage)), []byte("sixteen bytes...")
		for size := range 50 {
			message := bytes.Repeat([]byte{byte(size)}, size)
			sealed, _ := bytes.CutPrefix(s.seal([]byte("head"), message, trailer), []byte("head"))
			if got, err := kind.DecryptMessage(key, sealed, usage); err != nil || !bytes.Equal(got, slices.Concat(message, trailer)) {
				t.Errorf("type %d, %d bytes: got %q, %v", id, size, got, err)
			}
		}
	}
}
