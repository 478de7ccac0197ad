package describe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// A status is what SHOW TABLE EXTENDED says of a table or a partition.
type status struct {
	table   *metastore.Table
	shown   *metastore.Partition // or the table's location and storage
	columns []metastore.Column
	files   object
}

func (c compiler) showTableStatus(ctx context.Context, s *syntax.ShowTableStatus) (*task.Statement, error) {
	const operation = "SHOW_TABLESTATUS"
	d, err := c.Catalog.Database(ctx, cmp.Or(s.Database.Raw, c.Database))
	if err != nil {
		return nil, err
	}
	title := "Show the status of tables in " + d.Name
	if c.wantsJSON() {
		return showJSON(operation, title, func(ctx context.Context) (object, error) {
			tables := []object{}
			err := c.eachStatus(ctx, d, s, func(found status) { tables = append(tables, found.json()) })
			return object{"tables", tables}, err
		}).Reading(task.Database(d.Name)), nil
	}
	return show(operation, title, []string{"tab_name"}, func(ctx context.Context, r report) error {
		return c.eachStatus(ctx, d, s, r.status)
	}).Reading(task.Database(d.Name)), nil
}

func (c compiler) eachStatus(ctx context.Context, d *metastore.Database, s *syntax.ShowTableStatus, use func(status)) error {
	if s.Partition != nil {
		t, err := c.Catalog.Table(ctx, d.Name, s.Pattern)
		if err == nil {
			err = c.Catalog.Subject().Require("SHOW_TABLESTATUS", access.To(access.Select), access.Table(t))
		}
		if err != nil {
			return err
		}
		p, err := c.NamedPartition(ctx, t, s.Partition)
		if err != nil {
			return err
		}
		return c.withStatus(ctx, t, p, use)
	}
	matches := like(&s.Pattern)
	tables, err := c.Catalog.VisibleTables(ctx, d.Name)
	for _, t := range tables {
		if err == nil && matches(t.Name) {
			err = c.withStatus(ctx, t, nil, use)
		}
	}
	return err
}

func (c compiler) withStatus(ctx context.Context, t *metastore.Table, p *metastore.Partition, use func(status)) (err error) {
	s := status{table: t, shown: cmp.Or(p, &metastore.Partition{Location: t.Location, Storage: t.Storage}), columns: c.columnsOf(t, t.Storage)}
	parts := []*metastore.Partition{s.shown}
	if p == nil && len(t.PartitionKeys) > 0 {
		parts, err = c.Catalog.Partitions(ctx, t, nil)
	}
	if err == nil && t.Location != "" && len(parts) > 0 {
		s.files, err = c.fileFacts(parts, time.Unix(t.CreateTime, 0))
	}
	use(s)
	return err
}

func (c compiler) fileFacts(parts []*metastore.Partition, updated time.Time) (object, error) {
	var count, total, largest, smallest int64
	for _, p := range parts {
		files, err := c.Catalog.Warehouse().DataFiles(p.Location)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if count == 0 || f.Size < smallest {
				smallest = f.Size
			}
			if count, total, largest = count+1, total+f.Size, max(largest, f.Size); f.ModTime.After(updated) {
				updated = f.ModTime
			}
		}
	}
	return object{
		"totalNumberFiles", count, "totalFileSize", total, "maxFileSize", largest, "minFileSize", smallest,
		"lastAccessTime", 0, "lastUpdateTime", updated.UnixMilli(),
	}, nil
}

func (r report) status(s status) {
	t, partitioned := s.table, len(s.table.PartitionKeys) > 0
	facts := object{
		"tableName", t.Name, "owner", orNull(t.Owner), "location", orNull(s.shown.Location), "inputformat", orNull(s.shown.Storage.InputFormat),
		"outputformat", orNull(s.shown.Storage.OutputFormat), "columns", thriftStruct("columns", s.columns), "partitioned", partitioned,
		"partitionColumns", either(partitioned, thriftStruct("partition_columns", t.PartitionKeys), ""),
	}
	for fact := range slices.Chunk(slices.Concat(facts, s.files), 2) {
		r.row(fmt.Sprintf("%v:%v", fact...))
	}
	r.row("")
}

func thriftStruct(name string, columns []metastore.Column) string {
	fields := each(columns, func(c metastore.Column) string { return thriftType(typeOf(c)) + " " + c.Name })
	return "struct " + name + " { " + strings.Join(fields, ", ") + "}"
}

var thriftNames = map[types.Kind]string{
	types.KindBoolean: "bool", types.KindTinyInt: "byte", types.KindSmallInt: "i16", types.KindInt: "i32", types.KindBigInt: "i64", types.KindArray: "list",
}

func thriftType(t types.T) string {
	if t.IsPrimitive() {
		return cmp.Or(thriftNames[t.Kind], t.String())
	}
	parts := each(t.Fields, func(f types.Field) string {
		return either(t.Kind == types.KindStruct, f.Name+":", "") + thriftType(f.Type)
	})
	return cmp.Or(thriftNames[t.Kind], t.Kind.String()) + "<" + strings.Join(parts, ",") + ">"
}
