package task

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/formats"
)

// DerivedColumns returns the columns that the SerDe of a table's storage reports, which may not be the declared ones.
// It refuses columns and properties that the SerDe cannot work with.
func (s *Session) DerivedColumns(t *metastore.Table, storage *metastore.Storage) ([]metastore.Column, error) {
	layout, err := s.Layout(&metastore.Table{Database: t.Database, Name: t.Name, Storage: storage, Parameters: t.Parameters}, storage)
	if err != nil {
		return nil, err
	}
	fields, comments, err := formats.Columns(layout)
	if err != nil || formats.HasDeclaredColumns(storage.SerDe) {
		return storage.Columns, err
	}
	columns := Columns(fields)
	for i := range columns {
		if comments != nil {
			columns[i].Comment = comments[i]
		} else if at := slices.Index(metastore.ColumnNames(storage.Columns), columns[i].Name); at >= 0 {
			columns[i].Comment = storage.Columns[at].Comment
		}
	}
	return columns, nil
}

// Columns returns fields as the catalog keeps them.
func Columns(fields []types.Field) []metastore.Column {
	columns := make([]metastore.Column, len(fields))
	for i, f := range fields {
		columns[i] = metastore.Column{Name: strings.ToLower(f.Name), Type: f.Type.String()}
	}
	return columns
}
