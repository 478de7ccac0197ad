package lower

import (
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

var nestedType = types.Struct(
	types.Field{Name: "times", Type: types.Array(types.Timestamp)},
	types.Field{Name: "m", Type: types.Map(types.String, types.Decimal(9, 8))},
	types.Field{Name: "u", Type: types.Union(types.Float, types.Boolean)},
)

const spelledValue = "0:3:2:-1N21:253402300799999999999" + "1:4:N:é4:1E-8" + "1:N4:true"

func fromText(text string) (*batch.Vector, error) {
	out := batch.NewVector(nestedType, 1)
	return out, FromWire(&batch.Vector{Type: types.String, Len: 1, Strings: []string{text}}, 0, out)
}

func TestFromWire(t *testing.T) {
	const want = `{"times":["1969-12-31 23:59:59.999999999",null,"9999-12-31 23:59:59.999999999"],"m":{"N:é":0.00000001},"u":{1:true}}`
	out, err := fromText(spelledValue)
	if got := string(convert.AppendJSON(nil, out, 0, time.UTC)); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	for end := range len(spelledValue) {
		if _, err := fromText(spelledValue[:end]); err == nil {
			t.Errorf("%q passes for a whole value", spelledValue[:end])
		}
	}
}

func FuzzFromWire(f *testing.F) {
	f.Add(spelledValue)
	f.Fuzz(func(_ *testing.T, text string) { _, _ = fromText(text) })
}
