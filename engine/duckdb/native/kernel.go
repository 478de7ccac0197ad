package native

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	duck "github.com/duckdb/duckdb-go-bindings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// A Kernel is a scalar function written in Go.
type Kernel struct {
	Name     string // for errors
	Args     []types.T
	Result   types.T
	Volatile bool
	Run      func(args []*batch.Vector, out *batch.Vector) error
}

// AddKernel returns the SQL that calls the kernel on the arguments.
func (p *Program) AddKernel(k Kernel, args []string) string {
	function := scalarFunction{result: k.Result, volatile: k.Volatile}
	name := function.name()
	if p.functions == nil {
		p.functions = map[string]scalarFunction{}
	}
	p.functions[name] = function
	handle := p.add(&boundKernel{Kernel: k, program: p})
	return `"` + name + `"(` + strings.Join(append([]string{handle}, args...), ", ") + ")"
}

// A scalarFunction is the DuckDB function behind all kernels of one result type. Its first argument is the kernel's
// handle. DuckDB cannot drop a function, so one for each kernel would grow without end.
type scalarFunction struct {
	result   types.T
	volatile bool
}

func (f scalarFunction) name() string {
	if f.volatile {
		return "go volatile " + TypeName(f.result)
	}
	return "go " + TypeName(f.result)
}

func (f scalarFunction) register(conn duck.Connection) error {
	function := duck.CreateScalarFunction()
	defer duck.DestroyScalarFunction(&function)
	handle, anything, result := logicalType(types.BigInt), duck.CreateLogicalType(duck.TypeAny), logicalType(f.result)
	defer duck.DestroyLogicalType(&handle)
	defer duck.DestroyLogicalType(&anything)
	defer duck.DestroyLogicalType(&result)

	duck.ScalarFunctionSetName(function, f.name())
	duck.ScalarFunctionAddParameter(function, handle)
	duck.ScalarFunctionSetVarargs(function, anything)
	duck.ScalarFunctionSetReturnType(function, result)
	duck.ScalarFunctionSetSpecialHandling(function)
	if f.volatile {
		duck.ScalarFunctionSetVolatile(function)
	}
	duck.ScalarFunctionSetFunction(function, onCallKernel)
	if duck.RegisterScalarFunction(conn, function) != duck.StateSuccess {
		return errors.New("DuckDB refused the function " + f.name())
	}
	return nil
}

type boundKernel struct {
	Kernel
	program *Program
	frames  sync.Pool
}

// A kernelFrame is the memory of one call at a time.
type kernelFrame struct {
	args   []*batch.Vector
	out    *batch.Vector
	writer vectorWriter
}

// callKernel returns the message of the call's failure, if it fails.
func callKernel(input duck.DataChunk, output duck.Vector) string {
	rows := int(duck.DataChunkGetSize(input))
	if rows == 0 {
		return ""
	}
	kernel, ok := lookUp[*boundKernel](cells[int64](duck.DataChunkGetVector(input, 0), 1)[0])
	if !ok {
		return "the function's statement has ended"
	}
	if err := guard(func() error { return kernel.call(input, output, rows) }); err != nil {
		return kernel.program.fail(err)
	}
	return ""
}

func (k *boundKernel) call(input duck.DataChunk, output duck.Vector, rows int) error {
	frame, _ := k.frames.Get().(*kernelFrame)
	if frame == nil {
		for i, t := range k.Args {
			if !holds(duck.VectorGetColumnType(duck.DataChunkGetVector(input, duck.IdxT(i+1))), t) {
				return fmt.Errorf("internal error: argument %d of %s is not of type %s", i+1, k.Name, t)
			}
		}
		frame = &kernelFrame{args: batch.New(fieldsOf(k.Args), 0).Columns, out: batch.NewVector(k.Result, 0)}
	}
	for i, arg := range frame.args {
		readVector(arg, duck.DataChunkGetVector(input, duck.IdxT(i+1)), rows)
	}
	frame.out.Reset(rows)
	if err := k.Run(frame.args, frame.out); err != nil {
		return err
	}
	frame.writer.write(output, frame.out, rows)
	k.frames.Put(frame)
	return nil
}
