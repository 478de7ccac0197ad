package ddl

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/formats"
)

// An analysis gathers the statistics of a table, or of some of its partitions, with one query that is grouped by partition.
type analysis struct {
	compiler
	table         *metastore.Table
	spec          []string
	keys, columns []types.Field
}

// A measurement is what the query found of one partition.
type measurement struct {
	rows    int64
	columns []metastore.ColumnStatistics
}

func (c compiler) analyze(ctx context.Context, s *syntax.Analyze) (*task.Statement, error) {
	t, err := c.NamedTable(ctx, s.Table)
	if err != nil {
		return nil, err
	} else if t.Type == metastore.View {
		return nil, hiveerr.AnalyzeView.New("")
	}
	a := &analysis{compiler: c, table: t}
	if err := a.choose(ctx, s); err != nil {
		return nil, err
	}
	work := &task.Task{Kind: task.Stats, Title: "Gather the statistics of " + t.QualifiedName()}
	statement := &task.Statement{Operation: "ANALYZE_TABLE", Tasks: []*task.Task{work}}
	if !s.NoScan {
		query, err := c.query(ctx, a.text())
		if err != nil {
			return nil, err
		}
		work.Plan = query.Root
	}
	work.Run = func(ctx context.Context) (batch.Reader, error) { return nil, a.run(ctx, work.Plan) }
	object := task.Table(t)
	object.Access = task.Appends // Readers need not wait.
	return statement.Writing(object), nil
}

func (c compiler) query(ctx context.Context, text string) (*plan.Query, error) {
	parsed, err := syntax.Parse(text, syntax.Options{})
	if err != nil {
		return nil, err
	}
	query, ok := parsed.(*syntax.Query)
	if !ok {
		return nil, hiveerr.Semantic("The text is not a query: %s", text)
	}
	return c.Analyzer.Query(ctx, query)
}

// choose settles the partitions and the columns to analyze.
func (a *analysis) choose(ctx context.Context, s *syntax.Analyze) (err error) {
	t := a.table
	if a.spec, err = a.PartialSpec(ctx, t, s.Partition); err != nil {
		return err
	}
	if s.Partition != nil {
		if _, err := a.selectedPartitions(ctx, t, s.Partition); err != nil {
			return err
		}
	}
	if a.keys, err = task.Fields(t.PartitionKeys); err != nil || !s.ForColumns {
		return err
	}
	fields, err := task.Fields(t.Storage.Columns)
	if err != nil || s.Columns == nil {
		a.columns = slices.DeleteFunc(fields, func(f types.Field) bool { return measuresOf(f.Type) == nil })
		return err
	}
	for i, name := range s.Columns {
		at, err := columnIndex(t.Storage.Columns, name)
		switch {
		case slices.Contains(metastore.ColumnNames(t.PartitionKeys), name.Name):
			return hiveerr.AnalyzePartitionKey.New("[Try removing column '%s' from column list]", name.Name)
		case err != nil:
			return err
		case slices.Contains(names(s.Columns[:i]), name.Name):
			return hiveerr.DuplicateColumn.New("%s", name.Name)
		case measuresOf(fields[at].Type) != nil:
			a.columns = append(a.columns, fields[at])
		}
	}
	return nil
}

// text returns the query. Its columns are the partition keys, the count of rows, and each column's measures.
func (a *analysis) text() string {
	keys := quotedNames(a.table.PartitionKeys)
	items := append(slices.Clone(keys), "count(*)")
	for _, column := range a.columns {
		for _, m := range measuresOf(column.Type) {
			items = append(items, strings.ReplaceAll(m.aggregate, "$", syntax.QuoteName(column.Name)))
		}
	}
	from := rowsOf(a.table, a.spec)
	if len(keys) > 0 {
		from += " GROUP BY " + strings.Join(keys, ", ")
	}
	return "SELECT " + strings.Join(items, ", ") + from
}

func (a *analysis) run(ctx context.Context, query plan.Node) error {
	parts, err := []*metastore.Partition{a.table.AsPartition()}, error(nil)
	if len(a.keys) > 0 {
		parts, err = a.Catalog.Partitions(ctx, a.table, a.spec)
	}
	var found map[string]measurement
	if err == nil && query != nil {
		found, err = a.measure(ctx, query)
	}
	if err != nil {
		return err
	}
	counts := map[string]catalog.Rows{}
	for _, p := range parts {
		if counts[p.Name] = catalog.UnknownRows; query != nil {
			if counts[p.Name], err = a.record(ctx, p, found); err != nil {
				return err
			}
		}
	}
	return a.Catalog.SetBasicStatistics(ctx, a.table, counts)
}

func (a *analysis) appendKey(key []byte, v *batch.Vector, row int) []byte {
	if !v.IsNull(row) {
		key = convert.AppendText(key, v, row, a.Zone)
	}
	return append(key, 0)
}

// measure runs the query, and returns its rows by the values of their keys.
func (a *analysis) measure(ctx context.Context, query plan.Node) (map[string]measurement, error) {
	rows, err := a.Engine.Run(ctx, query)
	if err != nil {
		return nil, err
	}
	found := map[string]measurement{}
	return found, task.Drain(rows, func(b *batch.Batch) error {
		for row := range b.Len {
			var key []byte
			for _, v := range b.Columns[:len(a.keys)] {
				key = a.appendKey(key, v, row)
			}
			m, rest := measurement{b.Columns[len(a.keys)].Ints[row], a.emptyStatistics()}, b.Columns[len(a.keys)+1:]
			for i, column := range a.columns {
				for _, measure := range measuresOf(column.Type) {
					if !rest[0].IsNull(row) {
						measure.store(&m.columns[i], rest[0], row)
					}
					rest = rest[1:]
				}
			}
			found[string(key)] = m
		}
		return nil
	})
}

func (a *analysis) emptyStatistics() []metastore.ColumnStatistics {
	statistics := make([]metastore.ColumnStatistics, len(a.columns))
	for i, column := range a.columns {
		statistics[i] = metastore.ColumnStatistics{Column: column.Name, Type: column.Type.String()}
	}
	return statistics
}

// record stores the statistics of a part's columns, and returns those of its rows.
func (a *analysis) record(ctx context.Context, p *metastore.Partition, found map[string]measurement) (catalog.Rows, error) {
	var key []byte
	for i, text := range p.Values {
		value, err := a.parseValue(text, a.keys[i].Type)
		if err != nil {
			return catalog.UnknownRows, err
		}
		key = a.appendKey(key, value, 0)
	}
	m, ok := found[string(key)]
	if !ok {
		m.columns = a.emptyStatistics()
	}
	if len(m.columns) > 0 {
		if err := a.Catalog.SetColumnStatistics(ctx, a.table, p.Name, m.columns); err != nil {
			return catalog.UnknownRows, err
		}
	}
	size, err := a.rawSize(p, m.rows)
	return catalog.Rows{Count: m.rows, RawSize: size}, err
}

// rawSize estimates the bytes of a part's values: as its writers counted them if its rows are as many, or else by its files.
func (a *analysis) rawSize(p *metastore.Partition, rows int64) (int64, error) {
	if size, _ := strconv.ParseInt(p.Parameters["rawDataSize"], 10, 64); size > 0 && p.Parameters["numRows"] == strconv.FormatInt(rows, 10) {
		return size, nil
	}
	files, err := a.Catalog.Warehouse().DataFiles(p.Location)
	var size int64
	for _, f := range files {
		size += f.Size
	}
	if p.Storage.InputFormat == formats.TextInput {
		size -= rows // the line ends
	}
	return max(size, 0), err
}
