package ddl

import (
	"strings"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/formats"
	"github.com/skepdb/skep/warehouse/orc"
	"github.com/skepdb/skep/warehouse/parquet"
)

// columnsOfFile returns the columns of an ORC or Parquet file.
func (c compiler) columnsOfFile(like *syntax.LikeFile) ([]metastore.Column, error) {
	input, _, _, _ := formats.Named(like.Format)
	if input != formats.ORCInput && input != formats.ParquetInput {
		return nil, hiveerr.NoSchemaInFormat.New("'%s'", strings.ToUpper(like.Format))
	}
	w := c.Catalog.Warehouse()
	path, err := w.Resolve(w.Qualify(like.Path))
	if err != nil {
		return nil, err
	}
	files, err := w.DataFiles(warehouse.URI(path))
	if err != nil {
		return nil, err
	} else if len(files) != 1 || files[0].Path != path {
		return nil, hiveerr.Semantic("Failed to infer schema: %s is not a file", like.Path)
	}
	if input == formats.ORCInput {
		tail, err := orc.ReadTail(files[0])
		if err != nil {
			return nil, err
		}
		return inferred(tail.Type().Fields, "Orc"), nil
	}
	bytes := types.Binary
	if settings.ParquetBinaryAs.Get(c.Settings) == "string" {
		bytes = types.String
	}
	fields, err := parquet.InferColumns(files[0], bytes)
	return inferred(fields, "Parquet"), err
}

func inferred(fields []types.Field, format string) []metastore.Column {
	columns := task.Columns(fields)
	for i := range columns {
		columns[i].Comment = "Inferred from " + format + " file."
	}
	return columns
}
