package jvm

import (
	"bytes"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// FuzzReply checks that any bytes either count as damaged, or give a value that is written and read back the same.
func FuzzReply(f *testing.F) {
	shape, err := types.Parse("struct<a:array<varchar(3)>,m:map<int,uniontype<double,timestamp>>,d:decimal(9,2),b:boolean>")
	if err != nil {
		f.Fatal(err)
	}
	seed := new(encoder).flag(true).flag(true).count(2).flag(true).text("abcd").flag(false)
	seed.flag(true).count(1).flag(true).word(7).flag(true).word(1).flag(true).word(86400).word(5)
	f.Add(seed.flag(true).word(-1).word(-150).flag(true).flag(true).data)
	f.Add(seed.data[:9])
	again := func(data []byte) (_ []byte, damaged bool) {
		v, d, e := batch.NewVector(shape, 1), decoder{data: data}, encoder{}
		if d.values(v); !d.damaged {
			e.value(v, 0)
		}
		return e.data, d.damaged
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if first, damaged := again(data); !damaged {
			if second, damaged := again(first); damaged || !bytes.Equal(first, second) {
				t.Errorf("%x reads back as %x", first, second)
			}
		}
	})
}
