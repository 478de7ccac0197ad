package task

import (
	"fmt"
	"io"
	"maps"
	"slices"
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
		Properties: map[string]string{"name": t.QualifiedName()}, Settings: s.Settings, Zone: s.Zone, ReadURL: s.readURL,
	}
	maps.Copy(layout.Properties, t.Storage.SerDeParameters)
	maps.Copy(layout.Properties, t.Parameters)
	if len(t.PartitionKeys) > 0 && storage.SerDe != formats.AvroSerDe { // Avro reads every partition with the table's schema.
		maps.Copy(layout.Properties, storage.SerDeParameters)
	}
	var err error
	if !slices.Equal(storage.Columns, t.Storage.Columns) {
		if layout.Stored, err = Fields(storage.Columns); err != nil {
			return layout, err
		}
	}
	layout.Columns, err = Fields(t.Storage.Columns)
	return layout, err
}

// maxSchemaFile bounds a file that a table's property names.
const maxSchemaFile = 16 << 20

func (s *Session) readURL(url string) ([]byte, error) {
	w := s.Catalog.Warehouse()
	path, err := w.Resolve(w.Qualify(url))
	if err != nil {
		return nil, err
	}
	info, err := w.FS.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > maxSchemaFile {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", url, maxSchemaFile>>20)
	}
	content, err := w.FS.Open(path)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.NewSectionReader(content, 0, info.Size()))
}

// AsRead returns a table with the columns that its SerDe gives it, which may not be those of the catalog.
func (s *Session) AsRead(t *metastore.Table) (*metastore.Table, error) {
	if t.Type == metastore.View {
		return t, nil
	} else if isSparkSource(t) {
		return asSparkReads(t)
	}
	layout, err := s.Layout(t, t.Storage)
	if err != nil {
		return nil, err
	}
	fields, comments, err := formats.Columns(layout)
	if err != nil || types.Struct(fields...).Equal(types.Struct(layout.Columns...)) {
		return t, err
	}
	read := *t
	read.Storage = t.Storage.Clone()
	read.Storage.Columns = make([]metastore.Column, len(fields))
	for i, field := range fields {
		read.Storage.Columns[i] = metastore.Column{Name: field.Name, Type: field.Type.String()}
		if i < len(comments) {
			read.Storage.Columns[i].Comment = comments[i]
		}
	}
	return &read, nil
}

// Format returns the layout of a storage of the table, and the code that reads and writes it.
func (s *Session) Format(t *metastore.Table, storage *metastore.Storage) (format.Layout, format.Format, error) {
	if err := CheckPlain(t); err != nil {
		return format.Layout{}, nil, err
	} else if isSparkSource(t) {
		storage = t.Storage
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
