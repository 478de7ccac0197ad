package hms

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

// statistics returns what is known of some columns of a partition, or of the table if its name is empty.
func (c *call) statistics(partition string, columns []string) ([]wire.ColumnStatistics, error) {
	known, err := c.catalog.ColumnStatistics(c.ctx, c.table, partition)
	return wire.Map(keep(known, func(s metastore.ColumnStatistics) bool {
		return slices.ContainsFunc(columns, func(name string) bool { return strings.EqualFold(name, s.Column) })
	}), wire.ColumnStatisticsOf), err
}

func getColumnStatistics(c *call) (_ any, err error) {
	var s wire.Statistics
	s.Of.WholeTable, s.Of.Database, s.Of.Table, s.Of.Partition = c.Partition == "", c.Database, c.Table, c.Partition
	if s.Columns, err = c.statistics(c.Partition, []string{c.Name}); err == nil && len(s.Columns) == 0 {
		err = raise("NoSuchObject", "Column %s of %s has no statistics", c.Name, c.table.QualifiedName())
	}
	return s, err
}

func getTableStatistics(c *call) (any, error) { return c.statistics("", c.ColumnNames) }

func getPartitionStatistics(c *call) (any, error) {
	var all wire.Pairs[string, []wire.ColumnStatistics]
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.Names))) {
		columns, err := c.statistics(name, c.ColumnNames)
		if err != nil {
			return nil, err
		} else if len(columns) > 0 {
			all = append(all, wire.Pairs[string, []wire.ColumnStatistics]{{Key: name, Value: columns}}...)
		}
	}
	return all, nil
}

func setStatistics(c *call) (any, error) {
	if c.Merge {
		return nil, hiveerr.Unsupported("Merging column statistics")
	}
	if slices.ContainsFunc(c.Statistics, func(s wire.Statistics) bool { return !c.isAbout(s.Of.Database, s.Of.Table) }) {
		return nil, raise("Meta", "The statistics of one call must all be of the table %s", c.table.QualifiedName())
	}
	for _, s := range c.Statistics {
		if err := c.catalog.SetColumnStatistics(c.ctx, c.table, s.Of.Partition, wire.Map(s.Columns, wire.ColumnStatistics.Stored)); err != nil {
			return nil, err
		}
	}
	return true, nil
}

func dropStatistics(c *call) (any, error) {
	var columns []string
	if c.Name != "" {
		columns = []string{strings.ToLower(c.Name)}
	}
	return true, c.catalog.DropColumnStatistics(c.ctx, c.table, c.Partition, columns)
}
