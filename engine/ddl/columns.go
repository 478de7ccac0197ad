package ddl

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

func columnOf(d syntax.ColumnDef) metastore.Column {
	return metastore.Column{Name: d.Name.Name, Type: d.Type.String(), Comment: orEmpty(d.Comment)}
}

func columnsOf(definitions []syntax.ColumnDef) []metastore.Column {
	var columns []metastore.Column
	for _, d := range definitions {
		columns = append(columns, columnOf(d))
	}
	return columns
}

func columnIndex(columns []metastore.Column, name syntax.Ident) (int, error) {
	at := slices.IndexFunc(columns, func(c metastore.Column) bool { return strings.EqualFold(c.Name, name.Name) })
	if at < 0 {
		return 0, hiveerr.InvalidColumn.New("%s", name.Name)
	}
	return at, nil
}

// virtualColumns are the names by which a query reads what is not in a table's rows.
var virtualColumns = []string{"input__file__name", "block__offset__inside__file", "row__id", "row__is__deleted", "raw__data__size", "grouping__id"}

// checkDeclared refuses a column whose name is reserved. Only one that a query names may have it.
func checkDeclared(definitions []syntax.ColumnDef) error {
	for _, d := range definitions {
		if slices.Contains(virtualColumns, d.Name.Name) {
			return hiveerr.InvalidColumnName.New("%s", d.Name.Name)
		}
	}
	return nil
}

// checkColumns refuses a name that is given twice.
func checkColumns(columns, keys []metastore.Column) error {
	seen := map[string]bool{}
	for i, c := range slices.Concat(columns, keys) {
		switch {
		case seen[c.Name] && i >= len(columns) && slices.Contains(metastore.ColumnNames(columns), c.Name):
			return hiveerr.ColumnInPartitioning.New("")
		case seen[c.Name]:
			return hiveerr.DuplicateColumn.New("%s", c.Name)
		}
		seen[c.Name] = true
	}
	return nil
}

func checkKeyType(name string, t types.T) error {
	if !t.IsPrimitive() {
		return hiveerr.PartitionKeyType.New("Found %s of type: %s", name, t)
	}
	return nil
}
