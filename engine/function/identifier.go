package function

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	bits := paramOfKind("a constant int", types.KindInt)
	register(
		Func{Name: "uuid", Volatile: true, Doc: "uuid() is a new random UUID for each row.", Bind: matches().lowered(types.String, randomUUID)},
		Func{
			Name: "surrogate_key", Volatile: true, Bind: takes(bits, bits).optional(2).then(bindSurrogateKey),
			Doc: "surrogate_key([write_id_bits, task_id_bits]) is a bigint that is unique among the rows written to a transactional table.",
		},
	)
}

const randomUUID = "CAST(uuid() AS VARCHAR)"

// bindSurrogateKey puts the write ID above a count of rows. One statement is one task, so the count has the task's bits too.
func bindSurrogateKey(c *Call) (Binding, error) {
	writeBits, taskBits := int64(24), int64(16)
	if len(c.Args) == 1 {
		return Binding{}, wrongCount("surrogate_key takes 0 or 2 arguments, got 1")
	} else if len(c.Args) == 2 {
		writeBits, _ = c.literalInt(0)
		taskBits, _ = c.literalInt(1)
	}
	if writeBits < 1 || taskBits < 1 || writeBits+taskBits > 63 {
		return Binding{}, wrongArguments("the bits of surrogate_key must be positive constants whose sum is at most 63")
	}
	var rows atomic.Int64
	env := c.Env
	return Binding{Result: types.BigInt, Kernel: func(_ []*batch.Vector, out *batch.Vector) error {
		if env.WriteID == nil || env.WriteID() == 0 {
			return errors.New("surrogate_key needs a write ID, which only a write to one transactional table has")
		}
		id, end := env.WriteID(), rows.Add(int64(out.Len))
		if id>>writeBits != 0 || (end-1)>>(64-writeBits) != 0 {
			return fmt.Errorf("surrogate_key: write ID %d or its count of rows does not fit its bits", id)
		}
		for row := range out.Ints {
			out.Ints[row] = id<<(64-writeBits) + end - int64(out.Len-row)
		}
		return nil
	}}, nil
}
