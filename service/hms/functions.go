package hms

import (
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

func getFunction(c *call) (any, error) {
	f, err := c.catalog.Function(c.ctx, c.Database, c.Name)
	if err != nil {
		return nil, err
	}
	return wire.FunctionOf(f), nil
}

func listFunctions(c *call) (any, error) {
	functions, err := c.catalog.Functions(c.ctx, c.Database)
	return keep(wire.Map(functions, func(f *metastore.Function) string { return f.Name }), matcher(c.Pattern)), err
}

func getFunctions(c *call) (any, error) {
	functions, err := c.catalog.Functions(c.ctx, "")
	return wire.Map(functions, wire.FunctionOf), err
}

func createFunction(c *call) (any, error) {
	if c.NewFunction == nil {
		return nil, missing("function")
	}
	return nil, c.catalog.CreateFunction(c.ctx, c.NewFunction.Stored())
}

func alterFunction(c *call) (any, error) {
	if c.NewFunction == nil {
		return nil, missing("function")
	}
	return nil, c.catalog.ReplaceFunction(c.ctx, c.Database, c.Name, c.NewFunction.Stored())
}

func dropFunction(c *call) (any, error) {
	return nil, c.catalog.DropFunction(c.ctx, c.Database, c.Name)
}
