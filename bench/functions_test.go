package main

import (
	"testing"

	"github.com/skepdb/skep/engine/function"
)

func TestEveryFunctionIsTimed(t *testing.T) {
	timed := map[*function.Func]bool{
		function.Lookup("surrogate_key"): true, // The acid suite has it, as it needs a transactional table.
	}
	for _, c := range calls() {
		timed[function.Lookup(c.function)] = true
	}
	for _, name := range function.Names() {
		if !timed[function.Lookup(name)] {
			t.Errorf("functions.txt has no call of %s", name)
		}
	}
}
