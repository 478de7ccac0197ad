package jvm

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// A Class is a UDF, a GenericUDF, a GenericUDTF or an aggregate, as one statement uses it.
type Class struct {
	Function string   // the name that it goes by
	Name     string   // in Java
	Path     []string // jars and folders; classes of different paths share nothing but Hive's own
	Settings map[string]string
	// Context returns what ends the statement's work in hand.
	Context func() context.Context
}

// kinds are in the order of Functions.java's.
var kinds = []function.Kind{function.Scalar, function.Table, function.Aggregate}

// Load returns the function that a class implements. It lasts as long as the worker's lease.
func Load(w *Worker, class Class) (*function.Func, error) {
	// The name keeps the function's calls apart from those of a built-in that it hides.
	f := &function.Func{Name: "function " + class.Function}
	err := w.exchange(class.Context(), opDescribe, func(e *encoder) { e.texts(class.Path).text(class.Name) }, func(d *decoder) {
		f.Kind, f.Volatile = kinds[uint(d.count())%uint(len(kinds))], d.flag()
		f.Doc = strings.ReplaceAll(d.text(), "_FUNC_", class.Function)
	})
	if err != nil {
		return nil, hiveerr.Semantic("The class %s cannot be loaded: %v", class.Name, err)
	}
	f.Bind = func(c *function.Call) (function.Binding, error) {
		return (&call{worker: w, Class: class, serial: f.Volatile}).bind(f.Kind, c)
	}
	return f, nil
}

// A call is one use of a class in a statement. Each thread that computes it has an instance of its own, as each of
// Hive's tasks does, but a function that is stateful or not deterministic has only one.
type call struct {
	Class
	worker    *Worker
	arguments []byte // the end of the request that makes an instance
	result    types.T

	serial   bool
	serialMu sync.Mutex

	mu   sync.Mutex
	idle []int
}

func (c *call) bind(kind function.Kind, request *function.Call) (function.Binding, error) {
	e := new(encoder).flag(request.Distinct).count(len(request.Args))
	for i, t := range request.Args {
		constant := request.Const(i)
		if e.text(t.String()).flag(constant != nil); constant != nil {
			e.value(constant, 0)
		}
	}
	c.arguments = e.data
	first, spelling, err := c.open()
	if err != nil {
		return function.Binding{}, err
	}
	if c.result, err = types.Parse(spelling); err != nil {
		return function.Binding{}, hiveerr.Semantic("%s gives the type %s, which cannot be used: %v", c.Name, spelling, err)
	}
	c.idle = []int{first}
	switch kind {
	case function.Table:
		return function.Binding{Result: c.result, Stream: c.stream}, nil
	case function.Aggregate:
		return c.aggregate(request.Args), nil
	default:
		return function.Binding{Result: c.result, Kernel: c.kernel, MayKeepState: true}, nil
	}
}

// open makes an instance, and has it check the arguments' types and spell its result's.
func (c *call) open() (instance int, result string, err error) {
	err = c.worker.exchange(c.Context(), opOpen, func(e *encoder) {
		e.texts(c.Path).text(c.Name).count(len(c.Settings))
		for name, value := range c.Settings {
			e.text(name).text(value)
		}
		e.data = append(e.data, c.arguments...)
	}, func(d *decoder) { instance, result = d.count(), d.text() })
	return instance, result, err
}

// acquire prefers the instance that was used last, so that rows that come on one thread all reach one instance.
func (c *call) acquire() (instance int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		instance, c.idle = c.idle[last], c.idle[:last]
		return instance, nil
	}
	instance, _, err = c.open()
	return instance, err
}

func (c *call) kernel(args []*batch.Vector, out *batch.Vector) error {
	if c.serial {
		c.serialMu.Lock()
		defer c.serialMu.Unlock()
	}
	instance, err := c.acquire()
	if err != nil {
		return err
	}
	err = c.apply(opCall, instance, args, out)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, instance)
	return err
}

func (c *call) apply(op byte, instance int, args []*batch.Vector, out *batch.Vector) error {
	err := c.worker.exchange(c.Context(), op, func(e *encoder) {
		e.count(instance).count(out.Len).count(len(args))
		for _, arg := range args {
			e.column(arg)
		}
	}, func(d *decoder) { d.values(out) })
	if err != nil && c.Context().Err() == nil {
		return hiveerr.UserCodeFailed.New("The function %s failed: %v", c.Function, err)
	}
	return err
}

// aggregate has the engine gather each group's rows in an array, which the class then goes through.
func (c *call) aggregate(args []types.T) function.Binding {
	// The first field only keeps the struct of a call without arguments from being empty.
	row, fields := types.Struct(types.Field{Name: "f0", Type: types.Boolean}), "f0 := true"
	for i, t := range args {
		row.Fields = append(row.Fields, types.Field{Name: fmt.Sprint("f", i+1), Type: t})
		fields += fmt.Sprintf(", f%d := $%[1]d", i+1)
	}
	return function.Binding{Result: c.result, Kernel: c.kernel, Parts: []function.Part{
		{Func: "list", Args: "struct_pack(" + fields + ")", Type: types.Array(row)},
	}}
}
