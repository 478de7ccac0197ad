package catalog

import (
	"cmp"
	"context"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

// Function returns a permanent function.
func (c *Catalog) Function(ctx context.Context, database, name string) (*metastore.Function, error) {
	f, err := c.store.Function(ctx, strings.ToLower(database), strings.ToLower(name))
	if f == nil && err == nil {
		return nil, refuse(ErrNotFound, hiveerr.CatalogRefused, "Function %s.%s does not exist", database, name)
	}
	return f, err
}

// Functions lists in order the permanent functions of a database, or of all if its name is empty.
func (c *Catalog) Functions(ctx context.Context, database string) ([]*metastore.Function, error) {
	return c.store.Functions(ctx, strings.ToLower(database))
}

// CreateFunction adds a permanent function.
func (c *Catalog) CreateFunction(ctx context.Context, f *metastore.Function) error {
	return c.apply(ctx, func(ch *change) error { return ch.createFunction(ctx, *f, nil) })
}

// ReplaceFunction drops a function and creates another, which may have the same name.
func (c *Catalog) ReplaceFunction(ctx context.Context, database, name string, f *metastore.Function) error {
	return c.apply(ctx, func(ch *change) error {
		old, err := ch.dropFunction(ctx, database, name)
		if err != nil {
			return err
		}
		return ch.createFunction(ctx, *f, old)
	})
}

// DropFunction removes a permanent function.
func (c *Catalog) DropFunction(ctx context.Context, database, name string) error {
	return c.apply(ctx, func(ch *change) error {
		_, err := ch.dropFunction(ctx, database, name)
		return err
	})
}

func (ch *change) createFunction(ctx context.Context, f metastore.Function, replaced *metastore.Function) error {
	f.Database, f.Name = strings.ToLower(f.Database), strings.ToLower(f.Name)
	if !isValidName(f.Name) || f.Class == "" {
		return invalid("Function %s needs a valid name and a class", f.Name)
	}
	if _, err := ch.Database(ctx, f.Database); err != nil {
		return err
	}
	if replaced == nil || replaced.Database != f.Database || replaced.Name != f.Name {
		if old, err := ch.store.Function(ctx, f.Database, f.Name); old != nil || err != nil {
			return cmp.Or(err, exists("Function %s already exists", f.Name))
		}
	}
	f.Owner, f.OwnerType, f.CreateTime = cmp.Or(f.Owner, ch.user), cmp.Or(f.OwnerType, "USER"), cmp.Or(f.CreateTime, ch.now)
	ch.announce("CREATE_FUNCTION", f.Database)
	ch.edit(nil, func(tx *metastore.Tx) { tx.PutFunction(&f) })
	return nil
}

func (ch *change) dropFunction(ctx context.Context, database, name string) (*metastore.Function, error) {
	f, err := ch.Function(ctx, database, name)
	if err == nil {
		ch.announce("DROP_FUNCTION", f.Database)
		ch.edit(nil, func(tx *metastore.Tx) { tx.DeleteFunction(f.Database, f.Name) })
	}
	return f, err
}
