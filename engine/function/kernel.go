package function

import "github.com/skepdb/skep/batch"

// An element is the Go form of a primitive value.
type element interface {
	bool | int64 | float64 | string | batch.Int128 | batch.Time
}

// values returns the slice of v that holds Es.
func values[E element](v *batch.Vector) []E {
	var slice []E
	switch s := any(&slice).(type) {
	case *[]bool:
		*s = v.Bools
	case *[]int64:
		*s = v.Ints
	case *[]float64:
		*s = v.Floats
	case *[]string:
		*s = v.Strings
	case *[]batch.Int128:
		*s = v.Decimals
	case *[]batch.Time:
		*s = v.Times
	}
	return slice
}

// propagateNulls makes out NULL wherever an argument is.
func propagateNulls(args []*batch.Vector, out *batch.Vector) {
	for _, arg := range args {
		for row, null := range arg.Nulls {
			if null {
				out.SetNull(row)
			}
		}
	}
}

// monadic makes a kernel of f. A NULL argument gives NULL, and so does false from f.
func monadic[A, R element](f func(A) (R, bool)) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		propagateNulls(args, out)
		a, results := values[A](args[0]), values[R](out)
		for row := range results {
			if out.IsNull(row) {
				continue
			}
			var ok bool
			if results[row], ok = f(a[row]); !ok {
				out.SetNull(row)
			}
		}
		return nil
	}
}

// dyadic is monadic for two arguments.
func dyadic[A, B, R element](f func(A, B) (R, bool)) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		propagateNulls(args, out)
		a, b, results := values[A](args[0]), values[B](args[1]), values[R](out)
		for row := range results {
			if out.IsNull(row) {
				continue
			}
			var ok bool
			if results[row], ok = f(a[row], b[row]); !ok {
				out.SetNull(row)
			}
		}
		return nil
	}
}

// triadic is monadic for three arguments.
func triadic[A, B, C, R element](f func(A, B, C) (R, bool)) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		propagateNulls(args, out)
		a, b, c, results := values[A](args[0]), values[B](args[1]), values[C](args[2]), values[R](out)
		for row := range results {
			if out.IsNull(row) {
				continue
			}
			var ok bool
			if results[row], ok = f(a[row], b[row], c[row]); !ok {
				out.SetNull(row)
			}
		}
		return nil
	}
}

// byRow makes a kernel of f, which sets one row of out. Rows with a NULL argument give NULL without it.
func byRow(f func(args []*batch.Vector, out *batch.Vector, row int) error) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		propagateNulls(args, out)
		for row := range out.Len {
			if out.IsNull(row) {
				continue
			}
			if err := f(args, out, row); err != nil {
				return err
			}
		}
		return nil
	}
}
