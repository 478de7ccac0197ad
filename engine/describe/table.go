package describe

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/formats"
)

const (
	accuracyKey      = "COLUMN_STATS_ACCURATE"
	fromDeserializer = "from deserializer"
)

var (
	columnHeadings  = []string{"col_name", "data_type", "comment"}
	basicStatistics = []string{"numFiles", "numFilesErasureCoded", "numRows", "rawDataSize", "totalSize"}
)

func (c compiler) describeTable(ctx context.Context, s *syntax.DescribeTable) (*task.Statement, error) {
	if _, err := c.Catalog.Database(ctx, c.DatabaseOf(s.Table)); err != nil {
		return nil, err
	}
	t, err := c.NamedTable(ctx, s.Table)
	if err != nil {
		return nil, err
	}
	var p *metastore.Partition
	if s.Partition != nil {
		if p, err = c.NamedPartition(ctx, t, s.Partition); err != nil {
			return nil, err
		}
	}
	operation, title, headings := "DESCTABLE", "Describe "+t.QualifiedName(), columnHeadings
	if c.wantsJSON() {
		build := func(ctx context.Context) (object, error) { return c.tableJSON(ctx, s, t, p) }
		return showJSON(operation, title, build).Reading(task.Table(t)), nil
	}
	if s.Formatted && s.Column != nil {
		headings = []string{"column_property", "value"}
	}
	return show(operation, title, headings, func(ctx context.Context, r report) error {
		if s.Column != nil {
			return c.describeColumn(ctx, r, s, t, p)
		}
		c.listColumns(r, s, t, p)
		if !s.Formatted && !s.Extended {
			return nil
		}
		parameters, err := c.parametersOf(ctx, t, p)
		if s.Formatted {
			formatted(r, t, p, parameters)
		} else {
			extended(r, t, p, parameters)
		}
		return err
	}).Reading(task.Table(t)), nil
}

// columnsOf returns the columns of a storage of the table, as its SerDe reports them if it is one that does.
func (c compiler) columnsOf(t *metastore.Table, storage *metastore.Storage) []metastore.Column {
	if formats.HasDeclaredColumns(storage.SerDe) {
		return storage.Columns
	}
	columns := slices.Clone(storage.Columns)
	if storage.SerDe == formats.AvroSerDe {
		// The file that holds the schema may have changed. If it cannot be read, the columns last seen will do.
		if derived, err := c.DerivedColumns(t, storage); err == nil {
			columns = derived
		}
	} else if storage.SerDe != formats.RegexSerDe {
		for i := range columns {
			columns[i].Comment = fromDeserializer
		}
	}
	return columns
}

func (r report) columns(columns []metastore.Column) {
	for _, column := range columns {
		r.row(column.Name, column.Type, escape(column.Comment))
	}
}

func (c compiler) tableJSON(ctx context.Context, s *syntax.DescribeTable, t *metastore.Table, p *metastore.Partition) (object, error) {
	if s.Column != nil {
		columns, err := follow(c.columnsOf(t, t.Storage), s.Column)
		return object{"columns", columnsJSON(columns)}, err
	}
	o := object{"columns", columnsJSON(c.listedColumns(s, t, p))}
	if !s.Extended {
		return o, nil
	}
	parameters, err := c.parametersOf(ctx, t, p)
	return append(o, detailsJSON(t, p, parameters)...), err
}

// listedColumns returns the columns with which DESCRIBE begins.
func (c compiler) listedColumns(s *syntax.DescribeTable, t *metastore.Table, p *metastore.Partition) []metastore.Column {
	storage := t.Storage
	if p != nil && t.Type != metastore.View {
		storage = p.Storage
	}
	if s.Formatted {
		return c.columnsOf(t, storage)
	}
	return slices.Concat(c.columnsOf(t, storage), t.PartitionKeys)
}

func (c compiler) listColumns(r report, s *syntax.DescribeTable, t *metastore.Table, p *metastore.Partition) {
	r.columns(c.listedColumns(s, t, p))
	if len(t.PartitionKeys) > 0 && settings.PartitionKeysApart.Get(c.Settings) {
		r.section("Partition Information")
		r.row("# col_name", "data_type", "comment")
		r.columns(t.PartitionKeys)
	}
}

// parametersOf returns the parameters of a partition, or those of a table with its partitions' statistics added up.
func (c compiler) parametersOf(ctx context.Context, t *metastore.Table, p *metastore.Partition) (map[string]string, error) {
	if p != nil {
		return p.Parameters, nil
	} else if len(t.PartitionKeys) == 0 || settings.SkipPartitionTotals.Get(c.Settings) {
		return t.Parameters, nil
	}
	partitions, err := c.Catalog.Partitions(ctx, t, nil)
	parameters := map[string]string{"numPartitions": strconv.Itoa(len(partitions)), accuracyKey: `{"BASIC_STATS":"true"}`}
	for _, key := range basicStatistics {
		var total int64
		for _, p := range partitions {
			n, _ := strconv.ParseInt(p.Parameters[key], 10, 64) // What is unknown adds nothing.
			total += n
		}
		parameters[key] = strconv.FormatInt(total, 10)
	}
	all := t.Clone().Parameters
	maps.Copy(all, parameters)
	if slices.ContainsFunc(partitions, func(p *metastore.Partition) bool {
		return !strings.Contains(p.Parameters[accuracyKey], `"BASIC_STATS":"true"`)
	}) {
		delete(all, accuracyKey)
	}
	return all, err
}
