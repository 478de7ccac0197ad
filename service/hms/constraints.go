package hms

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

func getConstraints(choose func(constraints) any) func(*call) (any, error) {
	return func(c *call) (any, error) { return choose(wire.ConstraintsOf(c.table)), nil }
}

// getForeignKeys lists the keys from a table, or to the other, or both.
func getForeignKeys(c *call) (any, error) {
	var tables []*metastore.Table
	var err error
	if c.Table == "" {
		tables, err = c.catalog.Tables(c.ctx, c.Database)
	} else if err = reading.check(c); err == nil {
		tables = append(tables, c.table)
	}
	var keys []wire.ForeignKey
	for _, t := range keep(tables, c.mayDescribe) {
		keys = append(keys, wire.ConstraintsOf(t).ForeignKeys...)
	}
	is := func(name, wanted string) bool { return wanted == "" || strings.EqualFold(name, wanted) }
	return keep(keys, func(k wire.ForeignKey) bool {
		return is(k.ParentDatabase, c.OtherDatabase) && is(k.ParentTable, c.OtherTable)
	}), err
}

func addConstraints(c *call) (any, error) {
	added, _, _ := c.constraints().Stored()
	return nil, c.catalog.AlterTable(c.ctx, c.Database, c.Table, catalog.AlterOptions{}, func(t *metastore.Table) error {
		t.Constraints = append(t.Constraints, added...)
		return nil
	})
}

func dropConstraint(c *call) (any, error) {
	return nil, c.catalog.AlterTable(c.ctx, c.Database, c.Table, catalog.AlterOptions{}, func(t *metastore.Table) error {
		at := slices.IndexFunc(t.Constraints, func(k metastore.Constraint) bool { return strings.EqualFold(k.Name, c.Name) })
		if at < 0 {
			return raise("NoSuchObject", "The constraint: %s does not exist for the associated table: %s", c.Name, t.QualifiedName())
		}
		t.Constraints = slices.Delete(t.Constraints, at, at+1)
		return nil
	})
}
