package orc

import "github.com/skepdb/skep/batch"

// readNulls sets the NULLs of out, and returns how many rows are left.
func readNulls(out *batch.Vector, present *bitReader, absent []bool) (count int) {
	nulls := resize(out.Nulls, out.Len)
	count = out.Len - countTrue(absent)
	if stored := count; present == nil {
		copy(nulls, absent)
	} else {
		count -= present.readFlipped(nulls[:stored], 0xFF)
		spread(nulls, absent, stored)
		for row := 0; stored < out.Len && row < out.Len; row++ {
			nulls[row] = nulls[row] || absent[row]
		}
	}
	if out.Nulls = nulls; count == out.Len {
		out.Nulls = nulls[:0]
	}
	return count
}

// oneIf compiles to no branch. NULLs lie where no processor can predict them.
func oneIf(flag bool) (n int) {
	if flag {
		n = 1
	}
	return n
}

func countTrue(flags []bool) (n int) {
	for _, flag := range flags {
		n += oneIf(flag)
	}
	return n
}

// spread moves the first count values to the rows that are not NULL. A NULL row gets the value of another.
func spread[E any](values []E, nulls []bool, count int) {
	if count == len(values) {
		return
	}
	nulls = nulls[:len(values)]
	for row := len(values) - 1; row >= 0; row-- {
		count += oneIf(nulls[row]) - 1
		values[row] = values[count]
	}
}

func blank[E any](values []E, nulls []bool) {
	var zero E
	for row, null := range nulls {
		if null {
			values[row] = zero
		}
	}
}

// dense makes a valueReader of a function that knows nothing of NULLs.
func dense[E any](storage func(*batch.Vector) []E, read func([]E)) valueReader {
	return func(out *batch.Vector, count int) {
		values := storage(out)
		read(values[:count])
		spread(values, out.Nulls, count)
	}
}

// blankingNulls gives NULL rows the empty string, as a vector must.
func blankingNulls(read valueReader) valueReader {
	return func(out *batch.Vector, count int) {
		read(out, count)
		blank(out.Strings, out.Nulls)
	}
}
