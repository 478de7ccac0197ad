package task

import (
	"fmt"
	"maps"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formats"
)

// Layout describes the files that a table, or one of its partitions, keeps in a storage. Its columns are the table's.
func (s *Session) Layout(t *metastore.Table, storage *metastore.Storage) (format.Layout, error) {
	layout := format.Layout{
		InputFormat: storage.InputFormat, OutputFormat: storage.OutputFormat, SerDe: storage.SerDe,
		Properties: map[string]string{}, Settings: s.Settings, Zone: s.Zone,
	}
	maps.Copy(layout.Properties, t.Parameters)
	maps.Copy(layout.Properties, storage.SerDeParameters)
	var err error
	layout.Columns, err = Fields(t.Storage.Columns)
	return layout, err
}

// Format returns the layout of a storage of the table, and the code that reads and writes it.
func (s *Session) Format(t *metastore.Table, storage *metastore.Storage) (format.Layout, format.Format, error) {
	if err := CheckPlain(t); err != nil {
		return format.Layout{}, nil, err
	}
	layout, err := s.Layout(t, storage)
	if err != nil {
		return layout, nil, err
	}
	f, err := formats.For(layout)
	return layout, f, err
}

// CheckPlain refuses a table whose rows are not simply those of the files in its folders.
func CheckPlain(t *metastore.Table) error {
	if kind := foreignKind(t.Parameters); kind != "" {
		return hiveerr.Unsupported("The %s table %s", kind, t.QualifiedName())
	}
	return nil
}

func foreignKind(parameters map[string]string) string {
	provider := strings.ToLower(parameters["spark.sql.sources.provider"])
	switch {
	case strings.EqualFold(parameters["table_type"], "iceberg") || provider == "iceberg":
		return "Iceberg"
	case strings.EqualFold(parameters["table_type"], "delta") || provider == "delta":
		return "Delta Lake"
	case provider == "hudi":
		return "Hudi"
	case parameters["storage_handler"] != "":
		return parameters["storage_handler"]
	case strings.EqualFold(parameters["transactional"], "true"):
		return "transactional"
	}
	return ""
}

// Fields returns the catalog's columns with their types read.
func Fields(columns []metastore.Column) ([]types.Field, error) {
	fields := make([]types.Field, len(columns))
	for i, c := range columns {
		t, err := types.Parse(c.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.Name, err)
		}
		fields[i] = types.Field{Name: c.Name, Type: t}
	}
	return fields, nil
}
