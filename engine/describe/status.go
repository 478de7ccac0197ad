package describe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

func (c compiler) showTableStatus(ctx context.Context, s *syntax.ShowTableStatus) (*task.Statement, error) {
	d, err := c.Catalog.Database(ctx, cmp.Or(s.Database.Raw, c.Database))
	if err != nil {
		return nil, err
	}
	matches, err := starred(&s.Pattern)
	if err != nil {
		return nil, err
	}
	fill := func(ctx context.Context, r report) error {
		tables, err := c.Catalog.Tables(ctx, d.Name)
		for _, t := range tables {
			if err == nil && matches(t.Name) {
				err = c.tableStatus(ctx, r, t, nil)
			}
		}
		return err
	}
	if s.Partition != nil {
		t, err := c.Catalog.Table(ctx, d.Name, s.Pattern)
		if err != nil {
			return nil, err
		}
		p, err := c.NamedPartition(ctx, t, s.Partition)
		if err != nil {
			return nil, err
		}
		fill = func(ctx context.Context, r report) error { return c.tableStatus(ctx, r, t, p) }
	}
	return show("SHOW_TABLESTATUS", "Show the status of tables in "+d.Name, []string{"tab_name"}, fill).Reading(task.Database(d.Name)), nil
}

func (c compiler) tableStatus(ctx context.Context, r report, t *metastore.Table, p *metastore.Partition) (err error) {
	shown := cmp.Or(p, &metastore.Partition{Location: t.Location, Storage: t.Storage})
	r.row("tableName:" + t.Name)
	r.row("owner:" + orNull(t.Owner))
	r.row("location:" + orNull(shown.Location))
	r.row("inputformat:" + orNull(shown.Storage.InputFormat))
	r.row("outputformat:" + orNull(shown.Storage.OutputFormat))
	r.row("columns:" + thriftStruct("columns", c.columnsOf(t, t.Storage)))
	r.row(fmt.Sprint("partitioned:", len(t.PartitionKeys) > 0))
	r.row("partitionColumns:" + either(len(t.PartitionKeys) > 0, thriftStruct("partition_columns", t.PartitionKeys), ""))
	parts := []*metastore.Partition{shown}
	if p == nil && len(t.PartitionKeys) > 0 {
		parts, err = c.Catalog.Partitions(ctx, t, nil)
	}
	if err == nil && t.Location != "" && len(parts) > 0 {
		err = c.fileStatus(r, parts, time.Unix(t.CreateTime, 0))
	}
	r.row("")
	return err
}

func (c compiler) fileStatus(r report, parts []*metastore.Partition, updated time.Time) error {
	var sizes []int64
	var total int64
	for _, p := range parts {
		files, err := c.Catalog.Warehouse().DataFiles(p.Location)
		if err != nil {
			return err
		}
		for _, f := range files {
			if sizes, total = append(sizes, f.Size), total+f.Size; f.ModTime.After(updated) {
				updated = f.ModTime
			}
		}
	}
	r.row(fmt.Sprint("totalNumberFiles:", len(sizes)))
	if sizes == nil {
		sizes = []int64{0}
	}
	r.row(fmt.Sprint("totalFileSize:", total))
	r.row(fmt.Sprint("maxFileSize:", slices.Max(sizes)))
	r.row(fmt.Sprint("minFileSize:", slices.Min(sizes)))
	r.row("lastAccessTime:unknown")
	r.row(fmt.Sprint("lastUpdateTime:", updated.UnixMilli()))
	return nil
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
