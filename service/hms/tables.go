package hms

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/filter"
	"github.com/skepdb/skep/service/hms/wire"
	"github.com/skepdb/skep/settings"
)

// visibleTables returns those of a database that match the call's pattern and types.
func (c *call) visibleTables(database string) ([]*metastore.Table, error) {
	if database == "" {
		return nil, nil
	}
	tables, err := c.catalog.VisibleTables(c.ctx, database)
	matches := matcher(c.Pattern)
	return keep(tables, func(t *metastore.Table) bool {
		return matches(t.Name) && (len(c.Types) == 0 || slices.Contains(c.Types, string(t.Type)))
	}), err
}

func tableNames(tables []*metastore.Table) []string {
	return wire.Map(tables, func(t *metastore.Table) string { return t.Name })
}

func listTables(c *call) (any, error) {
	if c.Type == "" && c.Database != "" {
		names, err := c.catalog.VisibleTableNames(c.ctx, c.Database)
		return keep(names, matcher(c.Pattern)), err
	}
	c.Types = []string{c.Type}
	tables, err := c.visibleTables(c.Database)
	return tableNames(tables), err
}

func summarizeTables(c *call) (any, error) {
	databases, err := c.catalog.DatabaseNames(c.ctx)
	var all []wire.TableSummary
	for _, database := range keep(databases, matcher(c.Database)) {
		tables, err := c.visibleTables(database)
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			all = append(all, wire.TableSummary{
				Database: t.Database, Name: t.Name, Type: string(t.Type), Comment: t.Parameters["comment"],
				Catalog: wire.Catalog, Owner: t.Owner, OwnerKind: wire.PrincipalKinds.Number(t.OwnerType),
			})
		}
	}
	return all, err
}

func (c *call) mayDescribe(t *metastore.Table) bool {
	return c.catalog.Subject().Meets(access.To(access.Select), access.Table(t))
}

func filterTables(c *call) (any, error) {
	var parameters []string // They follow the owner and the time in a row.
	f, err := filter.Parse(c.Filter, func(name string) (filter.Key, error) {
		if parameter, found := strings.CutPrefix(name, "hive_filter_field_params__"); found {
			parameters = append(parameters, parameter)
			return filter.Key{Index: 1 + len(parameters)}, nil
		} else if name == "hive_filter_field_last_access__" {
			return filter.Key{Index: 1, Kind: filter.Integer}, nil
		} else if name != "hive_filter_field_owner__" {
			return filter.Key{}, fmt.Errorf("Invalid key name in filter: %.100s", name)
		}
		return filter.Key{}, nil
	})
	if err != nil {
		return nil, err
	}
	tables, err := c.visibleTables(c.Database)
	return limit(tableNames(keep(tables, func(t *metastore.Table) bool {
		values := wire.Map(parameters, func(name string) string { return t.Parameters[name] })
		return c.mayDescribe(t) && f.Match(append([]string{t.Owner, strconv.FormatInt(t.LastAccessTime, 10)}, values...))
	})), c.Max), err
}

func getTables(c *call) (any, error) {
	if _, err := c.catalog.Database(c.ctx, c.Database); err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, name := range c.Names {
		wanted[strings.ToLower(name)] = true
	}
	tables, err := c.visibleTables(c.Database)
	return wire.Map(keep(tables, func(t *metastore.Table) bool { return (c.Names == nil || wanted[t.Name]) && c.mayDescribe(t) }), wire.TableOf), err
}

func getTable(c *call) (any, error) { return wire.TableOf(c.table), nil }

// fields returns the columns that the table's SerDe gives it, or the stored ones if that SerDe is unknown here.
func (c *call) fields() []metastore.Column {
	session := &task.Session{Catalog: c.catalog, Env: &function.Env{Settings: c.settings, Zone: settings.Zone(c.settings)}}
	if read, err := session.AsRead(c.table); err == nil {
		return read.Storage.Columns
	}
	return c.table.Storage.Columns
}

func getFields(c *call) (any, error) { return wire.ColumnsOf(c.fields()), nil }

func getSchema(c *call) (any, error) {
	return wire.ColumnsOf(slices.Concat(c.fields(), c.table.PartitionKeys)), nil
}

func noIndexes(*call) (any, error) { return []string{}, nil }

// newTable returns the table that the call brings.
func (c *call) newTable() (*metastore.Table, error) {
	if c.NewTable == nil {
		return nil, missing("table")
	}
	t := c.NewTable.Stored()
	if !slices.Contains([]metastore.TableType{"", metastore.ManagedTable, metastore.ExternalTable, metastore.View, metastore.MaterializedView}, t.Type) {
		return nil, raise("InvalidObject", "%.100s is not a type of table", t.Type)
	}
	if t.Type == metastore.MaterializedView && (c.table == nil || c.table.Type != t.Type) {
		return nil, hiveerr.Unsupported("Making a materialized view other than by Skep's SQL")
	}
	t.UnhideSparkLocation()
	return t, nil
}

func createTable(c *call) (any, error) {
	t, err := c.newTable()
	if err != nil {
		return nil, err
	}
	t.Constraints, _, _ = c.constraints().Stored()
	return nil, c.catalog.CreateTable(c.ctx, t)
}

func alterTable(c *call) (any, error) {
	altered, err := c.newTable()
	if err != nil {
		return nil, err
	}
	if altered.Database = cmp.Or(altered.Database, c.Database); !strings.EqualFold(altered.Database, c.Database) {
		if err := c.requireOfDatabase(access.Ownership, altered.Database); err != nil {
			return nil, err
		}
	}
	options := catalog.AlterOptions{Cascade: c.Cascade || strings.EqualFold(c.Environment.Properties["CASCADE"], "true")}
	return nil, c.catalog.AlterTable(c.ctx, c.Database, c.Table, options, func(t *metastore.Table) error {
		if err := c.checkExpected(t); err != nil {
			return err
		}
		if altered.Owner == "" || altered.Owner == t.Owner && altered.OwnerType == "" {
			altered.Owner, altered.OwnerType = t.Owner, t.OwnerType
		}
		altered.Type, altered.OwnerType = cmp.Or(altered.Type, t.Type), cmp.Or(altered.OwnerType, metastore.UserKind)
		isView := t.Type == metastore.View || t.Type == metastore.MaterializedView
		if isView && (altered.Owner != t.Owner || altered.OwnerType != t.OwnerType) { // It would read its tables in another's name.
			if err := c.catalog.Subject().RequireAdmin(c.method); err != nil {
				return err
			}
		}
		altered.Constraints, altered.Sources = t.Constraints, t.Sources
		*t = *altered
		return nil
	})
}

// checkExpected is the comparison of a compare-and-swap. Iceberg matches the text.
func (c *call) checkExpected(t *metastore.Table) error {
	key := cmp.Or(c.ExpectedKey, c.Environment.Properties["expected_parameter_key"])
	want, given := c.Environment.Properties["expected_parameter_value"]
	if c.ExpectedValue != nil {
		want, given = *c.ExpectedValue, true
	}
	if value := t.Parameters[key]; key != "" && given && value != want {
		return raise("Meta", "The table has been modified. The parameter value for key '%s' is '%s'. The expected was value was '%s'", key, value, want)
	}
	return nil
}

func dropTable(c *call) (any, error) {
	return nil, c.catalog.DropTable(c.ctx, c.Database, c.Table, catalog.DropOptions{KeepData: !c.DeleteData})
}

func truncateTable(c *call) (any, error) {
	if err := task.CheckPlain(c.table); err != nil {
		return nil, err
	} else if !c.table.OwnsData() {
		return nil, raise("Meta", "Cannot truncate non-managed table %s", c.table.QualifiedName())
	}
	if c.Names != nil {
		partitions, err := c.catalog.PartitionsByName(c.ctx, c.table, c.Names)
		if len(partitions) == 0 && len(c.table.PartitionKeys) > 0 || err != nil {
			return nil, err
		}
		c.Names = wire.Map(partitions, func(p *metastore.Partition) string { return p.Name })
	}
	transaction := c.catalog.NewTransaction(func(error) {})
	defer transaction.End()
	return nil, c.catalog.In(transaction).Truncate(c.ctx, c.table, c.Names)
}
