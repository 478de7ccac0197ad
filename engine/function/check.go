package function

import (
	"errors"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "assert_true", Volatile: true, Doc: "assert_true(condition) is NULL, and fails the statement unless the condition is true.",
			Bind: takes(primitiveParam.cast(types.Boolean)).computed(types.Void, assertKernel),
		},
	)
}

func assertKernel(args []*batch.Vector, _ *batch.Vector) error {
	for row, holds := range args[0].Bools {
		if !holds || args[0].IsNull(row) {
			return errors.New("ASSERT_TRUE(): assertion failed")
		}
	}
	return nil
}
