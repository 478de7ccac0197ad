package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// DefaultDatabase always exists.
const DefaultDatabase = "default"

// DropOptions say how far a drop goes.
type DropOptions struct {
	// Cascade lets a database be dropped with its tables and functions.
	Cascade bool
	// KeepData leaves the files even of tables that own them.
	KeepData bool
}

func (c *Catalog) ensureDefaultDatabase(ctx context.Context) error {
	if d, err := c.store.Database(ctx, DefaultDatabase); d != nil || err != nil {
		return err
	}
	return c.store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) {
		tx.PutDatabase(&metastore.Database{
			Name: DefaultDatabase, Comment: "Default Hive database", Location: c.warehouse.RootLocation(""),
			Owner: "public", OwnerType: "ROLE",
		})
	})
}

// Database returns a database, or hiveerr.DatabaseNotFound.
func (c *Catalog) Database(ctx context.Context, name string) (*metastore.Database, error) {
	d, err := c.store.Database(ctx, strings.ToLower(name))
	if d == nil && err == nil {
		return nil, refuse(ErrNotFound, hiveerr.DatabaseNotFound, "%s", name)
	}
	return d, err
}

// DatabaseNames lists the databases in order.
func (c *Catalog) DatabaseNames(ctx context.Context) ([]string, error) {
	return c.store.DatabaseNames(ctx)
}

// CreateDatabase adds a database and makes its folder. Its location, owner and time have defaults.
func (c *Catalog) CreateDatabase(ctx context.Context, database *metastore.Database) error {
	d := database.Clone()
	d.Name = strings.ToLower(d.Name)
	if !isValidName(d.Name) {
		return invalid("%s is not a valid database name", d.Name)
	}
	return c.apply(ctx, func(ch *change) error {
		if old, err := c.store.Database(ctx, d.Name); old != nil || err != nil {
			return cmp.Or(err, refuse(ErrExists, hiveerr.DatabaseExists, "Database %s already exists", d.Name))
		}
		d.Location = cmp.Or(d.Location, c.defaultDatabaseLocation(d.Name))
		d.Owner, d.OwnerType, d.CreateTime = cmp.Or(d.Owner, c.user), cmp.Or(d.OwnerType, "USER"), ch.now
		ch.announce("CREATE_DATABASE", d.Name)
		return ch.putDatabase(&metastore.Database{}, d)
	})
}

func (c *Catalog) defaultDatabaseLocation(name string) string {
	return c.warehouse.RootLocation(warehouse.DatabaseFolder(name))
}

func (ch *change) putDatabase(old, d *metastore.Database) (err error) {
	if d.Location != old.Location {
		if d.Location, err = ch.establish(d.Location); err != nil {
			return err
		}
	}
	if d.ManagedLocation != old.ManagedLocation && d.ManagedLocation != "" {
		if d.ManagedLocation, err = ch.establish(d.ManagedLocation); err != nil {
			return err
		}
	}
	ch.edit(nil, func(tx *metastore.Tx) { tx.PutDatabase(d) })
	return nil
}

// establish plans the folder at a location that a user gave, and returns the location to store.
func (ch *change) establish(location string) (string, error) {
	path, location, err := ch.warehouse.Locate(location)
	if err != nil {
		return "", err
	}
	return location, ch.mkdir(path)
}

// AlterDatabase stores what alter makes of a copy of a database. Its tables stay where they are.
func (c *Catalog) AlterDatabase(ctx context.Context, name string, alter func(*metastore.Database) error) error {
	return c.apply(ctx, func(ch *change) error {
		old, err := c.Database(ctx, name)
		if err != nil {
			return err
		}
		d := old.Clone()
		if err := alter(d); err != nil {
			return err
		}
		d.Name, d.CreateTime, d.Location = old.Name, old.CreateTime, cmp.Or(d.Location, old.Location)
		ch.announce("ALTER_DATABASE", d.Name)
		return ch.putDatabase(old, d)
	})
}

// DropDatabase removes a database. Its folder goes too if the warehouse chose it, or if it is left empty.
func (c *Catalog) DropDatabase(ctx context.Context, name string, options DropOptions) error {
	return c.apply(ctx, func(ch *change) error {
		d, err := c.Database(ctx, name)
		if err != nil {
			return err
		}
		tables, err := c.allTables(ctx, d.Name)
		if err != nil {
			return err
		}
		functions, err := c.store.Functions(ctx, d.Name)
		switch {
		case err != nil:
			return err
		case d.Name == DefaultDatabase:
			return invalid("Can not drop default database in catalog hive")
		case !options.Cascade && slices.ContainsFunc(tables, func(t *metastore.Table) bool { return !t.Temporary }):
			return invalid("Database %s is not empty. One or more tables exist.", d.Name)
		case len(functions) > 0 && !options.Cascade:
			return invalid("Database %s is not empty. One or more functions exist.", d.Name)
		}
		doomed := func(n metastore.Tenant) bool { return n.Database == d.Name }
		if !options.KeepData {
			if err := ch.discardDatabaseFolder(ctx, d, doomed); err != nil {
				return err
			}
		}
		if err := ch.dropTables(ctx, tables, options, doomed); err != nil {
			return err
		}
		ch.announce("DROP_DATABASE", d.Name)
		ch.edit(nil, func(tx *metastore.Tx) { tx.DeleteDatabase(d.Name) })
		return nil
	})
}

func (ch *change) discardDatabaseFolder(ctx context.Context, d *metastore.Database, doomed func(metastore.Tenant) bool) error {
	for _, location := range []string{d.Location, d.ManagedLocation} {
		path, err := ch.warehouse.ResolveStored(location)
		if err != nil {
			continue // There is no such location, or it is no longer ours to touch.
		}
		others, err := ch.neighbours(ctx, path, nil, doomed)
		if err != nil {
			return err
		}
		if location == ch.defaultDatabaseLocation(d.Name) {
			if err := ch.discard(path, "", others); err != nil {
				return err
			}
		} else if len(others) == 0 && !slices.Contains(ch.warehouse.Roots(), path) {
			ch.prunable = append(ch.prunable, path)
		}
	}
	return nil
}
