package ddl

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func (c compiler) createTableAs(ctx context.Context, s *syntax.CreateTable, t *metastore.Table) (*task.Statement, error) {
	var keys []syntax.Ident
	for _, key := range s.PartitionBy {
		if keys = append(keys, key.Name); !key.Type.IsVoid() {
			return nil, hiveerr.QueryWithPartitioning.New("by columns with types: name columns of the query instead")
		}
	}
	switch {
	case len(s.Columns) > 0:
		return nil, hiveerr.QueryWithColumns.New("")
	case s.Buckets != nil:
		return nil, hiveerr.QueryWithPartitioning.New("into buckets")
	case s.External && !c.enabled(settings.ExternalFromQuery):
		return nil, hiveerr.QueryIntoExternal.New("")
	}
	query, err := c.Analyzer.Query(ctx, s.Query)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(numberRepeatedNames(s.Query, query.Fields), shapeLike(t, query, keys)); err != nil {
		return nil, err
	}
	if err := c.completeTable(ctx, s, t); err != nil {
		return nil, err
	}
	if n := len(t.Storage.Columns) + len(t.PartitionKeys); n != len(query.Fields) {
		return nil, hiveerr.Semantic("The schema of %s has %d columns, but the query has %d", t.QualifiedName(), n, len(query.Fields))
	}
	return c.createAs(ctx, t, query)
}

func (c compiler) createAs(ctx context.Context, t *metastore.Table, query *plan.Query) (*task.Statement, error) {
	statement, err := c.CreateAs(ctx, t, query)
	if err != nil {
		return nil, err
	}
	return creating(t, statement), nil
}

// numberRepeatedNames makes id, id_1 of a name that a select list gives twice, as Hive does unless the list has a star.
func numberRepeatedNames(query *syntax.Query, fields []types.Field) error {
	block, ok := query.Body.(*syntax.Select)
	isStar := func(item syntax.SelectItem) bool { _, star := item.Expr.(*syntax.Star); return star }
	if !ok || len(block.Items) != len(fields) || slices.ContainsFunc(block.Items, isStar) {
		return nil
	}
	for i, item := range block.Items {
		name, row := fields[i].Name, types.Struct(fields...)
		first := row.FieldIndex(name)
		if first == i {
			continue
		}
		if earlier := block.Items[first]; len(item.Aliases)+len(earlier.Aliases) == 0 && !strings.EqualFold(syntax.Format(item.Expr), syntax.Format(earlier.Expr)) {
			return hiveerr.AmbiguousColumn.New("%s", name)
		}
		n := 1
		for row.FieldIndex(name+"_"+strconv.Itoa(n)) >= 0 {
			n++
		}
		fields[i].Name = name + "_" + strconv.Itoa(n)
	}
	return nil
}

// shapeLike gives a table the columns of a query, and moves those that are its partition keys to the query's end.
func shapeLike(t *metastore.Table, query *plan.Query, keys []syntax.Ident) error {
	columns := task.Columns(query.Fields)
	if err := checkColumns(columns, nil); err != nil {
		return err
	}
	var order []int
	for i, f := range query.Fields {
		if f.Type.Contains(types.KindVoid) {
			return hiveerr.VoidColumn.New(" %s", f.Name)
		}
		if !slices.Contains(names(keys), columns[i].Name) {
			order, t.Storage.Columns = append(order, i), append(t.Storage.Columns, columns[i])
		}
	}
	for _, key := range keys {
		at, err := columnIndex(columns, key)
		if err != nil {
			return hiveerr.Semantic("Table declaration contains partition columns that are not present in query result schema: %s", key.Name)
		}
		order, t.PartitionKeys = append(order, at), append(t.PartitionKeys, columns[at])
	}
	if slices.IsSorted(order) {
		return checkShape(t)
	}
	project, inputs, fields := &plan.Project{Input: query.Root}, query.Root.Columns(), query.Fields
	query.Root, query.Fields = project, nil
	for _, at := range order {
		project.Assignments = append(project.Assignments, plan.Assignment{Column: inputs[at], Expr: inputs[at]})
		query.Fields = append(query.Fields, fields[at])
	}
	return checkShape(t)
}
