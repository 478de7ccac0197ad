package hivejson

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func TestDeepNestingIsMalformed(t *testing.T) {
	deep := `{"a":` + strings.Repeat("[", 1_000_000) + strings.Repeat("]", 1_000_000) + "}"
	if found := ParsePath("$.a").Find(deep); !found.IsNull() {
		t.Errorf("found %d bytes", len(found))
	}
}

// FuzzDocument checks that a string which encoding/json finds under a key is found by a path too.
func FuzzDocument(f *testing.F) {
	f.Add(`{"b":[1,{"a":2}],"a":"x\u00e9\n"}`, "$.b[*].a")
	f.Add(`[{"a":1e400},null]`, "$[0]")
	f.Add(`{"a":{"k":[1.5]}`, "$")
	shape := types.Struct(types.Field{Name: "a", Type: types.String}, types.Field{Name: "b", Type: types.Array(types.Map(types.String, types.Int))})
	f.Fuzz(func(t *testing.T, document, path string) {
		if !utf8.ValidString(document) {
			return
		}
		if found := ParsePath(path).Find(document); !found.IsNull() && !utf8.ValidString(found.Text()) {
			t.Errorf("%q gives invalid text", path)
		}
		_ = Reader{}.Read(document, batch.NewVector(shape, 1), 0) // It may refuse, but not panic.
		var object map[string]any
		if json.Unmarshal([]byte(document), &object) != nil || strings.Count(document, "[")+strings.Count(document, "{") > 100 {
			return
		}
		if want, ok := object["a"].(string); ok && !strings.ContainsRune(want, utf8.RuneError) {
			if found := ParsePath("$.a").Find(document); found.IsNull() || found.Text() != want {
				t.Errorf("$.a is %q, want %q", found, want)
			}
		}
	})
}
