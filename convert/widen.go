package convert

import "github.com/skepdb/skep/types"

// Widens reports whether every value of one type is also one of the other.
func Widens(from, to types.T) bool {
	return from.Equal(to) ||
		from.IsInteger() && to.IsInteger() && from.Kind < to.Kind ||
		from.Kind == types.KindFloat && to.Kind == types.KindDouble ||
		from.Kind == types.KindDecimal && to.Kind == types.KindDecimal &&
			from.Scale <= to.Scale && from.Precision-from.Scale <= to.Precision-to.Scale
}
