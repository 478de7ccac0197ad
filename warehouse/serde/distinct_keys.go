package serde

import "github.com/skepdb/skep/batch"

// KeepLastKeys removes from each map the entries whose key is NULL, and gives a repeated key its last value.
func KeepLastKeys(maps *batch.Vector) { new(mapKeys).dropRepeats(maps, keepLast) }
