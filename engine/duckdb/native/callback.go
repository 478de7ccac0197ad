package native

/*
#include <stdint.h>
#include <stdlib.h>

void skepCallKernel(void *info, void *input, void *output);
void skepBindTable(void *info);
void skepStartTable(void *info);
void skepStartThread(void *info);
void skepReadTable(void *info, void *output);
void skepFreeBox(void *box);
*/
import "C"

import (
	"fmt"
	"log/slog"
	"runtime/cgo"
	"runtime/debug"
	"unsafe"

	duck "github.com/duckdb/duckdb-go-bindings"
)

// The addresses through which DuckDB calls Go.
var (
	onCallKernel  = C.skepCallKernel
	onBindTable   = C.skepBindTable
	onStartTable  = C.skepStartTable
	onStartThread = C.skepStartThread
	onReadTable   = C.skepReadTable
	onFreeBox     = C.skepFreeBox
)

// box returns C memory that stands for a Go value, until DuckDB passes it to onFreeBox.
func box(value any) unsafe.Pointer {
	memory := C.malloc(C.sizeof_uintptr_t)
	*(*cgo.Handle)(memory) = cgo.NewHandle(value)
	return memory
}

func unbox[T any](memory unsafe.Pointer) T { return (*cgo.Handle)(memory).Value().(T) }

//export skepFreeBox
func skepFreeBox(memory unsafe.Pointer) {
	if thread, ok := unbox[any](memory).(*tableThread); ok {
		// Its rows were read or are no longer wanted, so a failure to close changes no answer.
		_ = guard(thread.closeReader)
	}
	(*cgo.Handle)(memory).Delete()
	C.free(memory)
}

//export skepCallKernel
func skepCallKernel(info, input, output unsafe.Pointer) {
	if message := callKernel(duck.DataChunk{Ptr: input}, duck.Vector{Ptr: output}); message != "" {
		duck.ScalarFunctionSetError(duck.FunctionInfo{Ptr: info}, message)
	}
}

//export skepBindTable
func skepBindTable(info unsafe.Pointer) {
	if err := guard(func() error { return bindTable(duck.BindInfo{Ptr: info}) }); err != nil {
		duck.BindSetError(duck.BindInfo{Ptr: info}, err.Error())
	}
}

//export skepStartTable
func skepStartTable(pointer unsafe.Pointer) {
	info := duck.InitInfo{Ptr: pointer}
	table := unbox[*boundTable](duck.InitGetBindData(info))
	duck.InitSetMaxThreads(info, duck.IdxT(table.Threads))
	duck.InitSetInitData(info, box(&tableCursor{boundTable: table}), onFreeBox)
}

//export skepStartThread
func skepStartThread(info unsafe.Pointer) {
	duck.InitSetInitData(duck.InitInfo{Ptr: info}, box(&tableThread{}), onFreeBox)
}

//export skepReadTable
func skepReadTable(pointer, output unsafe.Pointer) {
	info := duck.FunctionInfo{Ptr: pointer}
	cursor := unbox[*tableCursor](duck.FunctionGetInitData(info))
	thread := unbox[*tableThread](duck.FunctionGetLocalInitData(info))
	if err := guard(func() error { return thread.read(cursor, duck.DataChunk{Ptr: output}) }); err != nil {
		duck.FunctionSetError(info, cursor.program.fail(err))
	}
}

// guard turns a panic into an error, as one that unwound through DuckDB's frames would end the process.
func guard(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in a query", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return f()
}
