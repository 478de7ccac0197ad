package hms

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

var wildcards = strings.NewReplacer(`\.\*`, ".*", `\*`, ".*", `\.`, ".", `\|`, "|")

// matcher reads a pattern in which * is any text, . any character, and | parts alternatives. An empty one matches all.
func matcher(pattern string) func(name string) bool {
	compiled, err := regexp.Compile("(?is)^(?:" + wildcards.Replace(regexp.QuoteMeta(cmp.Or(strings.TrimSpace(pattern), "*"))) + ")$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) }
}

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(items, func(item T) bool { return !wanted(item) })
}

func listDatabases(c *call) (any, error) {
	c.Database = c.Pattern // It comes with a catalog's prefix too.
	if err := c.settle(); err != nil {
		return nil, err
	}
	names, err := c.catalog.VisibleDatabaseNames(c.ctx)
	return keep(names, matcher(c.Database)), err
}

func getDatabase(c *call) (any, error) {
	d, err := c.catalog.Database(c.ctx, c.Database)
	if err != nil {
		return nil, err
	}
	return wire.DatabaseOf(d), nil
}

func createDatabase(c *call) (any, error) {
	if c.NewDatabase == nil {
		return nil, missing("database")
	}
	d := c.NewDatabase.Stored()
	if !c.catalog.Subject().IsAdmin() {
		d.Owner, d.OwnerType = c.user, metastore.UserKind
	}
	return nil, c.catalog.CreateDatabase(c.ctx, d)
}

func alterDatabase(c *call) (any, error) {
	if c.NewDatabase == nil {
		return nil, missing("database")
	}
	return nil, c.catalog.AlterDatabase(c.ctx, c.Database, func(d *metastore.Database) error {
		altered := c.NewDatabase.Stored()
		altered.Owner, altered.OwnerType, altered.Grants = cmp.Or(altered.Owner, d.Owner), cmp.Or(altered.OwnerType, d.OwnerType), d.Grants
		altered.ManagedLocation = cmp.Or(altered.ManagedLocation, d.ManagedLocation) // Older clients do not know of it.
		*d = *altered
		return nil
	})
}

func dropDatabase(c *call) (any, error) {
	return c.exclusively([]lock.Claim{{Object: lock.Object{Database: c.Database}, Mode: lock.Exclusive}}, func() (any, error) {
		err := c.catalog.DropDatabase(c.ctx, c.Database, catalog.DropOptions{Cascade: c.Cascade, KeepData: !c.DeleteData})
		if c.IfExists && errors.Is(err, catalog.ErrNotFound) {
			return nil, nil
		}
		return nil, err
	})
}
