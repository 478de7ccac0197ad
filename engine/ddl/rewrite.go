package ddl

import (
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/formats"
)

func (c compiler) truncate(ctx context.Context, s *syntax.Truncate) (*task.Statement, error) {
	t, err := c.NamedTable(ctx, s.Table)
	switch {
	case err != nil:
		return nil, err
	case kindOf(t) != syntax.PlainTable, !t.OwnsData() && !s.Force:
		return nil, hiveerr.TruncateExternal.New("%s.", s.Table)
	case s.Partition != nil && len(t.PartitionKeys) == 0:
		return nil, hiveerr.SpecWithoutPartitions.New("%s.", s.Table)
	case s.Columns != nil:
		return alteration{c, t, s.Partition}.truncateColumns(ctx, s.Columns)
	}
	var names []string
	if s.Partition != nil {
		if names, err = c.selectedPartitions(ctx, t, s.Partition); err != nil {
			return nil, err
		} else if len(names) == 0 {
			return nothing("TRUNCATETABLE"), nil
		}
	}
	objects := partitionObjects(t, names)
	for i := 0; i < len(objects) && t.IsTransactional(); i++ {
		objects[i].Access = task.Overwrites // Readers keep their snapshots.
	}
	return task.Do("TRUNCATETABLE", "Truncate "+t.QualifiedName(), func(ctx context.Context) error {
		return c.Catalog.Truncate(ctx, t, names)
	}).Writing(objects...), nil
}

// selectedPartitions names the partitions that a clause matches. One that it names in full must exist.
func (c compiler) selectedPartitions(ctx context.Context, t *metastore.Table, clause []syntax.PartitionValue) ([]string, error) {
	spec, err := c.PartialSpec(ctx, t, clause)
	if err != nil {
		return nil, err
	}
	if slices.Contains(spec, "") {
		return c.Catalog.PartitionNames(ctx, t, spec)
	}
	return c.existingPartitions(ctx, t, spec)
}

// deleteAll takes a DELETE of every row of a table that is not transactional, which Hive runs as TRUNCATE.
func (c compiler) deleteAll(ctx context.Context, s *syntax.Delete) (*task.Statement, error) {
	t, err := c.OptionalTable(ctx, s.Table)
	if t == nil || s.Filter != nil || t.IsTransactional() || kindOf(t) != syntax.PlainTable {
		return nil, err
	}
	return c.truncate(ctx, &syntax.Truncate{Table: s.Table})
}

func (a alteration) truncateColumns(ctx context.Context, columns []syntax.Ident) (*task.Statement, error) {
	p, err := a.part(ctx)
	if err != nil {
		return nil, err
	}
	if p.Storage.InputFormat != formats.RCInput {
		return nil, hiveerr.TruncateColumnFormat.New("")
	}
	items := quotedNames(a.table.Storage.Columns)
	for _, column := range columns {
		at, err := columnIndex(a.table.Storage.Columns, column)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(p.Storage.BucketColumns, column.Name):
			return nil, hiveerr.TruncateBucketColumn.New("%s", column.Name)
		case p.Storage.StoredAsSubDirectories && p.Storage.Skew != nil && slices.Contains(p.Storage.Skew.Columns, column.Name):
			return nil, hiveerr.TruncateSkewColumn.New("%s", column.Name)
		}
		items[at] = "if(false, " + items[at] + ", NULL)" // a NULL of the column's type, whatever that is
	}
	return a.rewrite(ctx, "TRUNCATETABLE", p, items)
}

func (a alteration) concatenate(ctx context.Context) (*task.Statement, error) {
	t := a.table
	if t.IsTransactional() {
		return nil, nil // That is a compaction.
	}
	if t.Type != metastore.ManagedTable && (t.Type != metastore.ExternalTable || !a.enabled(settings.ConcatenateExternal)) {
		return nil, hiveerr.ConcatenateExternal.New("unless %s is true", settings.ConcatenateExternal.Name)
	}
	p, err := a.part(ctx)
	switch {
	case err != nil:
		return nil, err
	case p.Storage.InputFormat != formats.ORCInput && p.Storage.InputFormat != formats.RCInput:
		return nil, hiveerr.ConcatenateFormat.New("")
	case len(p.Storage.BucketColumns) > 0:
		return nil, hiveerr.ConcatenateBucketed.New("")
	case a.clause != nil:
		return a.rewrite(ctx, "ALTER_PARTITION_MERGE", p, quotedNames(t.Storage.Columns))
	}
	return a.rewrite(ctx, "ALTER_TABLE_MERGE", p, quotedNames(t.Storage.Columns))
}

// part returns the one partition that the alteration names. An unpartitioned table stands as a partition with no name.
func (a alteration) part(ctx context.Context) (*metastore.Partition, error) {
	switch {
	case a.clause != nil:
		return a.NamedPartition(ctx, a.table, a.clause)
	case len(a.table.PartitionKeys) > 0:
		return nil, hiveerr.PartitionNeeded.New("")
	}
	return a.table.AsPartition(), nil
}

// rewrite replaces the rows of a part with what a select list makes of them.
func (a alteration) rewrite(ctx context.Context, operation string, p *metastore.Partition, items []string) (*task.Statement, error) {
	target := quotedTable(a.table)
	if p.Values != nil {
		if err := a.checkReadAlone(ctx, p); err != nil {
			return nil, err
		}
		pairs := quotedNames(a.table.PartitionKeys)
		for i, value := range p.Values {
			pairs[i] += " = " + syntax.QuoteString(value)
		}
		target += " PARTITION (" + strings.Join(pairs, ", ") + ")"
	}
	parsed, err := syntax.Parse("INSERT OVERWRITE TABLE "+target+" SELECT "+strings.Join(items, ", ")+rowsOf(a.table, p.Values), syntax.Options{})
	if err != nil {
		return nil, err
	}
	write, err := a.Analyzer.Insert(ctx, parsed.(*syntax.Insert))
	if err != nil {
		return nil, err
	}
	statement, err := a.Insert(ctx, write)
	if err != nil {
		return nil, err
	}
	statement.Operation, statement.Local = operation, true
	return statement, nil
}

// checkReadAlone refuses a partition such as h=1 beside h=01, since a query for the one reads both.
func (a alteration) checkReadAlone(ctx context.Context, p *metastore.Partition) error {
	condition, err := syntax.ParseExpr(conditionFor(a.table, p.Values), syntax.Options{})
	if err != nil {
		return err
	}
	alike, err := scan.Matching(ctx, a.Session, a.table, condition)
	if len(alike) > 1 {
		return hiveerr.Semantic("The partitions %s and %s have equal values, so neither can be rewritten alone", alike[0].Name, alike[1].Name)
	}
	return err
}

// rowsOf returns the FROM and WHERE clauses that read the partitions that match a spec.
func rowsOf(t *metastore.Table, spec []string) string {
	if len(spec) == 0 {
		return " FROM " + quotedTable(t)
	}
	return " FROM " + quotedTable(t) + " WHERE " + conditionFor(t, spec)
}

// conditionFor names every key, even one that the spec leaves open, to satisfy hive.strict.checks.no.partition.filter.
func conditionFor(t *metastore.Table, spec []string) string {
	conditions := quotedNames(t.PartitionKeys)
	for i, value := range spec {
		if value == "" {
			conditions[i] += " <=> " + conditions[i]
		} else {
			conditions[i] += " <=> CAST(" + syntax.QuoteString(value) + " AS " + t.PartitionKeys[i].Type + ")"
		}
	}
	return strings.Join(conditions, " AND ")
}

func quotedTable(t *metastore.Table) string {
	return syntax.QuoteName(t.Database) + "." + syntax.QuoteName(t.Name)
}

func quotedNames(columns []metastore.Column) []string {
	quoted := make([]string, len(columns))
	for i, c := range columns {
		quoted[i] = syntax.QuoteName(c.Name)
	}
	return quoted
}
