package analyzer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/acid"
)

// from analyzes a FROM clause. No clause at all gives one row.
func (b *builder) from(from syntax.Relation, outer scope) relation {
	b.enter()
	defer b.leave()
	switch from := from.(type) {
	case *syntax.Table:
		return b.namedRelation(from, outer)
	case *syntax.Derived:
		outer.columns, outer.nested = nil, true
		r := b.query(from.Query, outer)
		if len(from.Columns) > len(r.names) {
			fail(errorAt(from.Alias, "%s has %d columns, but %d labels were specified", from.Alias.Name, len(r.names), len(from.Columns)))
		}
		b.expansion.quote(from.Alias)
		return r.as(from.Alias.Name, from.Columns)
	case *syntax.Join:
		return b.join(from, outer)
	case *syntax.LateralView:
		return b.lateralView(b.from(from.Input, outer), from, outer)
	case *syntax.TableFunction:
		return b.partitionedFunction(from, outer)
	}
	return relation{node: oneRow()}
}

func oneRow() plan.Node { return &plan.Values{Rows: &batch.Batch{Len: 1}} }

func (b *builder) namedRelation(ref *syntax.Table, outer scope) relation {
	alias := cmp.Or(ref.Alias.Name, ref.Name.Name.Name)
	b.expansion.quote(ref.Alias)
	if ref.Name.Database.Name == "" {
		if c := outer.ctes.find(ref.Name.Name.Name); c != nil {
			r := b.readCTE(c)
			for i := range r.names {
				r.names[i].table = alias
			}
			return b.sample(r, nil, ref.Sample, outer)
		}
	}
	table := b.table(ref.Name, outer.database)
	b.admit(table)
	b.expansion.replace(ref.Name, syntax.QuoteName(table.Database)+"."+syntax.QuoteName(table.Name))
	if table.Type == metastore.View {
		return b.sample(b.readView(table).as(alias, nil), nil, ref.Sample, outer)
	}
	return b.sample(b.scan(withProperties(table, ref.Properties), alias), table, ref.Sample, outer)
}

func (b *builder) admit(table *metastore.Table) {
	var through *metastore.Table
	if len(b.openViews) > 0 {
		through = b.openViews[len(b.openViews)-1]
	}
	if b.Selects != nil {
		must(table, b.Selects(table, through))
	}
}

// withProperties returns the table as one reference to it configures it.
func withProperties(table *metastore.Table, properties []syntax.Property) *metastore.Table {
	if len(properties) == 0 {
		return table
	}
	configured, storage := *table, *table.Storage
	configured.Storage, storage.SerDeParameters = &storage, map[string]string{}
	maps.Copy(storage.SerDeParameters, table.Storage.SerDeParameters)
	for _, p := range properties {
		storage.SerDeParameters[p.Key] = p.Value
	}
	return &configured
}

// table finds a table or view in the catalog.
func (b *builder) table(name syntax.TableName, database string) *metastore.Table {
	database = cmp.Or(name.Database.Name, database)
	table, err := b.Catalog.Table(b.ctx, database, name.Name.Name)
	if hiveerr.Is(err, hiveerr.TableNotFound) || hiveerr.Is(err, hiveerr.DatabaseNotFound) {
		known, _ := b.Catalog.VisibleTableNames(b.ctx, database) // The names only feed a suggestion.
		fail(hiveerr.TableNotFound.At(name.Pos, name.Name.Raw).Because("%s", strings.TrimSpace(suggestion(name.Name.Name, known))))
	}
	return must(table, err)
}

func fieldsOf(columns []metastore.Column) []types.Field {
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		fields[i] = types.Field{Name: strings.ToLower(column.Name), Type: must(types.Parse(column.Type))}
	}
	return fields
}

func (b *builder) scan(table *metastore.Table, alias string) relation {
	scan := &plan.Scan{Table: table, Views: slices.Clone(b.openViews), PartitionKeys: b.newColumns(fieldsOf(table.PartitionKeys))}
	for i, column := range b.newColumns(fieldsOf(table.Storage.Columns)) {
		scan.Output = append(scan.Output, plan.ScanColumn{Column: column, Source: plan.FromData, Index: i})
	}
	for i, column := range scan.PartitionKeys {
		scan.Output = append(scan.Output, plan.ScanColumn{Column: column, Source: plan.FromPartition, Index: i})
	}
	declared := len(scan.Output)
	scan.Output = append(scan.Output,
		plan.ScanColumn{Column: b.newColumn("block__offset__inside__file", types.BigInt), Source: plan.FromOffset},
		plan.ScanColumn{Column: b.newColumn("input__file__name", types.String), Source: plan.FromFileName},
		plan.ScanColumn{Column: b.newColumn(acid.RowID.Name, acid.RowID.Type), Source: plan.FromRowID})
	names := bindingsOf(alias, scan.Columns())
	for i, column := range scan.Output {
		if names[i].isKey = column.Source == plan.FromPartition; i >= declared {
			names[i].visibility = virtual
		}
	}
	return relation{scan, names}
}
