package describe

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
)

func (c compiler) wantsJSON() bool { return settings.ReportFormat.Get(c.Settings) == "json" }

// An object is names and values in turn, which keep their order in JSON.
type object []any

func (o object) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, item := range o {
		if i > 0 {
			out = append(out, ",:"[i%2])
		}
		text, err := marshal(item)
		if err != nil {
			return nil, err
		}
		out = append(out, text...)
	}
	return append(out, '}'), nil
}

// with adds a member, unless its value is empty.
func (o object) with(name, value string) object {
	if value == "" {
		return o
	}
	return append(o, name, value)
}

func marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// showJSON returns a statement whose result is one object.
func showJSON(operation, title string, build func(context.Context) (object, error)) *task.Statement {
	return show(operation, title, []string{"json"}, func(ctx context.Context, r report) error {
		o, err := build(ctx)
		if err != nil {
			return err
		}
		text, err := marshal(o)
		r.row(string(text))
		return err
	})
}

// A listing is a report whose rows, as JSON, are the items of one array.
type listing struct {
	operation, title string
	headings         []string
	array            string
	item             func(cells []string) any
}

func firstCell(cells []string) any { return cells[0] }

func membersNamed(names ...string) func(cells []string) any {
	return func(cells []string) any {
		var o object
		for i, name := range names {
			o = append(o, name, cells[i])
		}
		return o
	}
}

func (c compiler) showListing(l listing, fill func(context.Context, report) error) *task.Statement {
	if !c.wantsJSON() {
		return show(l.operation, l.title, l.headings, fill)
	}
	return showJSON(l.operation, l.title, func(ctx context.Context) (object, error) {
		r := newReport(l.headings)
		err := fill(ctx, r)
		items := make([]any, r.rows.Len)
		for row := range items {
			var cells []string
			for _, column := range r.rows.Columns {
				cells = append(cells, column.Strings[row])
			}
			items[row] = l.item(cells)
		}
		return object{l.array, items}, err
	})
}

func partitionJSON(t *metastore.Table, name string) object {
	var pairs []string
	var values []object
	for i, value := range warehouse.PartitionValues(name) {
		key := t.PartitionKeys[i].Name
		pairs, values = append(pairs, key+"='"+value+"'"), append(values, object{"columnName", key, "columnValue", value})
	}
	return object{"name", strings.Join(pairs, ","), "values", values}
}

func databaseJSON(d *metastore.Database, extended bool) object {
	o := object{"database", d.Name}.with("comment", d.Comment).with("location", d.Location).with("managedLocation", d.ManagedLocation).
		with("owner", d.Owner).with("ownerType", d.OwnerType)
	if extended && len(d.Parameters) > 0 {
		o = append(o, "params", d.Parameters)
	}
	return o
}

func columnsJSON(columns []metastore.Column) []object {
	objects := make([]object, len(columns))
	for i, c := range columns {
		objects[i] = object{"name", c.Name, "type", c.Type}.with("comment", c.Comment)
	}
	return objects
}

// detailsJSON returns the member that DESCRIBE EXTENDED adds: the main fields of the Metastore API's object.
func detailsJSON(t *metastore.Table, p *metastore.Partition, parameters map[string]string) object {
	if p != nil {
		return object{"partitionInfo", object{
			"values", p.Values, "dbName", t.Database, "tableName", t.Name, "createTime", p.CreateTime, "lastAccessTime", p.LastAccessTime,
			"sd", storageJSON(p.Storage, p.Location), "parameters", parameters,
		}}
	}
	return object{"tableInfo", object{
		"tableName", t.Name, "dbName", t.Database, "owner", t.Owner, "createTime", t.CreateTime, "lastAccessTime", t.LastAccessTime,
		"retention", t.Retention, "sd", storageJSON(t.Storage, t.Location), "partitionKeys", columnsJSON(t.PartitionKeys),
		"parameters", parameters, "tableType", t.Type, "temporary", t.Temporary, "rewriteEnabled", t.RewriteEnabled, "ownerType", t.OwnerType,
	}.with("viewOriginalText", t.ViewOriginalText).with("viewExpandedText", t.ViewExpandedText)}
}

func storageJSON(s *metastore.Storage, location string) object {
	order := make([]object, len(s.SortColumns))
	for i, key := range s.SortColumns {
		order[i] = object{"col", key.Name, "order", json.Number(either(key.Descending, "0", "1"))}
	}
	return object{
		"cols", columnsJSON(s.Columns), "location", location, "inputFormat", s.InputFormat, "outputFormat", s.OutputFormat,
		"compressed", s.Compressed, "numBuckets", s.Buckets, "serdeInfo", object{"serializationLib", s.SerDe, "parameters", s.SerDeParameters},
		"bucketCols", append([]string{}, s.BucketColumns...), "sortCols", order, "storedAsSubDirectories", s.StoredAsSubDirectories,
	}
}

func (s status) json() object {
	t := s.table
	o := object{
		"tableName", t.Name, "ownerType", t.OwnerType, "owner", t.Owner, "location", s.shown.Location, "inputFormat", s.shown.Storage.InputFormat,
		"outputFormat", s.shown.Storage.OutputFormat, "columns", columnsJSON(s.columns), "partitioned", len(t.PartitionKeys) > 0,
	}
	if len(t.PartitionKeys) > 0 {
		o = append(o, "partitionColumns", columnsJSON(t.PartitionKeys))
	}
	return slices.Concat(o, s.files)
}
