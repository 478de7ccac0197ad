package syntax

import (
	"maps"
	"slices"
	"strings"
)

// ReservedWords returns the words that are names only in quotes, in upper case and in order.
func ReservedWords() []string {
	return strings.Fields(strings.ToUpper(strings.Join(slices.Sorted(maps.Keys(reserved)), " ")))
}
