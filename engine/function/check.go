package function

import (
	"errors"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "assert_true", Volatile: true, Doc: "assert_true(condition) is NULL, and fails the statement unless the condition is true.",
			Bind: takes(primitiveParam.cast(types.Boolean)).computed(types.Void, requireTrue(func() error {
				return errors.New("ASSERT_TRUE(): assertion failed")
			})),
		},
		Func{
			Name: "enforce_constraint", Doc: "enforce_constraint(condition) is true, and fails the statement as a broken constraint unless the condition is.",
			Bind: takes(paramOfKind("a boolean", types.KindBoolean)).computed(types.Boolean, requireTrue(func() error {
				return hiveerr.ConstraintBroken.New("Either CHECK or NOT NULL constraint violated!")
			})),
		},
	)
}

func requireTrue(failure func() error) Kernel {
	return func(args []*batch.Vector, out *batch.Vector) error {
		for row, holds := range args[0].Bools {
			if !holds || args[0].IsNull(row) {
				return failure()
			}
		}
		copy(out.Bools, args[0].Bools)
		return nil
	}
}
