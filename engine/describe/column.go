package describe

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

type statistics = metastore.ColumnStatistics

func (c compiler) describeColumn(ctx context.Context, r report, s *syntax.DescribeTable, t *metastore.Table, p *metastore.Partition) error {
	name, accuracy := s.Column[0].Name, t.Parameters[accuracyKey]
	key := slices.Index(metastore.ColumnNames(t.PartitionKeys), name)
	columns, err := follow(slices.Concat(c.columnsOf(t, t.Storage), t.PartitionKeys), s.Column)
	if err != nil {
		return err
	}
	if key >= 0 {
		columns = t.PartitionKeys[key : key+1]
	}
	if s.Formatted {
		known, complete, err := c.statisticsOf(ctx, t, p, name, key)
		if err != nil {
			return err
		}
		if r.statistics(columns[0], known); complete && p == nil && len(t.PartitionKeys) > 0 {
			accuracy = `{"COLUMN_STATS":{"` + escape(name) + `":"true"}}`
		}
	} else {
		r.columns(columns)
	}
	if accuracy != "" {
		r.row(accuracyKey, escape(accuracy))
	}
	return nil
}

// follow returns the column or part of a column that a path leads to, or its fields if it is a struct.
func follow(columns []metastore.Column, path []syntax.Ident) ([]metastore.Column, error) {
	fields, err := task.Fields(columns)
	if err != nil {
		return nil, err
	}
	t := types.Struct(fields...)
	for _, step := range path {
		switch {
		case t.Kind == types.KindStruct && t.FieldIndex(step.Name) >= 0:
			t = t.Fields[t.FieldIndex(step.Name)].Type
		case t.Kind == types.KindArray && step.Name == "$elem$":
			t = t.Elem()
		case t.Kind == types.KindMap && step.Name == "$key$":
			t = t.Key()
		case t.Kind == types.KindMap && step.Name == "$value$":
			t = t.Value()
		default:
			return nil, hiveerr.Semantic("cannot find field %s in %s", step.Name, t)
		}
	}
	if fields = t.Fields; t.Kind != types.KindStruct {
		fields = []types.Field{{Name: path[len(path)-1].Raw, Type: t}}
	}
	found := make([]metastore.Column, len(fields))
	for i, f := range fields {
		found[i] = metastore.Column{Name: f.Name, Type: f.Type.String(), Comment: fromDeserializer}
	}
	return found, nil
}

// statisticsOf returns what is known of a column, or nil, and whether that covers every partition.
// key is the column's position among the partition keys, or negative.
func (c compiler) statisticsOf(ctx context.Context, t *metastore.Table, p *metastore.Partition, column string, key int) (*statistics, bool, error) {
	names, err := []string{""}, error(nil)
	if p != nil {
		names = []string{p.Name}
	} else if len(t.PartitionKeys) > 0 {
		names, err = c.Catalog.PartitionNames(ctx, t, nil)
	}
	if err != nil {
		return nil, false, err
	}
	if key >= 0 {
		known, err := c.keyStatistics(t.PartitionKeys[key], valuesAt(names, key))
		return known, true, err
	}
	var parts []statistics
	for _, name := range names {
		all, err := c.Catalog.ColumnStatistics(ctx, t, name)
		if err != nil {
			return nil, false, err
		}
		parts = append(parts, slices.DeleteFunc(all, func(s statistics) bool { return s.Column != column })...)
	}
	known, err := c.combine(parts)
	return known, len(parts) == len(names), err
}

// combine returns the statistics of several partitions together. The count of distinct values is then a lower bound.
func (c compiler) combine(parts []statistics) (*statistics, error) {
	if len(parts) == 0 {
		return nil, nil
	}
	sum, bounds := parts[0], []string{parts[0].Min, parts[0].Max}
	if len(parts) == 1 {
		return &sum, nil
	}
	for _, s := range parts[1:] {
		sum.Nulls, sum.Trues, sum.Falses = sum.Nulls+s.Nulls, sum.Trues+s.Trues, sum.Falses+s.Falses
		sum.Distinct, sum.MaxLength, sum.AverageLength = max(sum.Distinct, s.Distinct), max(sum.MaxLength, s.MaxLength), max(sum.AverageLength, s.AverageLength)
		bounds = append(bounds, s.Min, s.Max)
	}
	return &sum, c.setBounds(&sum, bounds)
}

// setBounds takes the least and the greatest of some values of a column.
func (c compiler) setBounds(s *statistics, texts []string) error {
	values, err := c.parseAll(texts, typeOf(metastore.Column{Type: s.Type}))
	var rows []int
	for i := range values.Len {
		if !values.IsNull(i) {
			rows = append(rows, i)
		}
	}
	if compare := func(i, j int) int { return convert.Compare(values, i, values, j) }; err == nil && rows != nil {
		s.Min, s.Max = texts[slices.MinFunc(rows, compare)], texts[slices.MaxFunc(rows, compare)]
	}
	return err
}

func (c compiler) keyStatistics(key metastore.Column, values []string) (*statistics, error) {
	slices.Sort(values)
	values = slices.Compact(values)
	s := &statistics{Column: key.Name, Type: key.Type, Distinct: int64(len(values))}
	for _, value := range values {
		if value != settings.DefaultPartitionName.Get(c.Settings) {
			s.MaxLength = max(s.MaxLength, int64(len(value)))
			s.AverageLength += float64(len(value)) / float64(len(values))
		}
	}
	return s, c.setBounds(s, values)
}

var statisticsLabels = strings.Fields("min max num_nulls distinct_count avg_col_len max_col_len num_trues num_falses bit_vector")

func (r report) statistics(column metastore.Column, s *statistics) {
	r.row("col_name", escape(column.Name))
	r.row("data_type", column.Type)
	var values map[string]string
	if s != nil && s.Column == strings.ToLower(column.Name) {
		values = labelled(s, typeOf(column))
	}
	for _, label := range statisticsLabels {
		r.row(label, values[label])
	}
	r.row("comment", escape(column.Comment))
}

func labelled(s *statistics, t types.T) map[string]string {
	count := func(n int64) string { return strconv.FormatInt(n, 10) }
	values := map[string]string{"num_nulls": count(s.Nulls), "bit_vector": convert.ValidText(string(s.BitVector[:min(len(s.BitVector), 2)]))}
	switch {
	case t.Kind == types.KindBoolean:
		values["num_trues"], values["num_falses"] = count(s.Trues), count(s.Falses)
	case t.IsText(), t.Kind == types.KindBinary:
		values["avg_col_len"], values["max_col_len"] = string(convert.AppendFloat(nil, s.AverageLength, 64)), count(s.MaxLength)
	case t.IsInteger():
		values["min"], values["max"] = cmp.Or(s.Min, "0"), cmp.Or(s.Max, "0")
	case t.IsFloating():
		values["min"], values["max"] = cmp.Or(s.Min, "0.0"), cmp.Or(s.Max, "0.0")
	default:
		values["min"], values["max"] = s.Min, s.Max
	}
	if t.Kind != types.KindBoolean && t.Kind != types.KindBinary {
		values["distinct_count"] = count(s.Distinct)
	}
	return values
}
