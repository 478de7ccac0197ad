package ddl

import (
	"cmp"
	"context"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/formats"
)

func (a alteration) addColumns(action *syntax.AddColumns) revision {
	r := revision{operation: "ADDCOLS", partial: true, cascade: action.Cascade}
	if action.Replace {
		r.operation = "REPLACECOLS"
	}
	r.apply = func(t *metastore.Table) error {
		old, columns := t.Storage.Columns, columnsOf(action.Columns)
		if !action.Replace {
			columns = slices.Concat(old, columns)
		} else if err := a.checkReplacement(t, columns, action.Cascade); err != nil {
			return err
		}
		t.Storage.Columns = columns
		for _, column := range old {
			if !slices.Contains(metastore.ColumnNames(columns), column.Name) {
				dropConstraintsOn(t, column.Name)
			}
		}
		return a.checkNewColumns(t)
	}
	return r
}

func (a alteration) checkNewColumns(t *metastore.Table) error {
	for _, key := range []string{"avro.schema.literal", "avro.schema.url"} {
		if t.Storage.SerDe == formats.AvroSerDe && cmp.Or(a.table.Parameters[key], t.Storage.SerDeParameters[key]) != "" {
			return hiveerr.Semantic("Not allowed to alter schema of Avro stored table having external schema. Consider removing %s from table properties.", key)
		}
	}
	return checkColumns(t.Storage.Columns, t.PartitionKeys)
}

func (a alteration) checkReplacement(t *metastore.Table, columns []metastore.Column, cascade bool) error {
	serDe := t.Storage.SerDe
	if !formats.HasDeclaredColumns(serDe) {
		return hiveerr.ReplaceColumnsSerDe.New("%s. SerDe may be incompatible.", t.QualifiedName())
	}
	positional := serDe == formats.ORCSerDe || serDe == formats.ParquetSerDe && len(t.PartitionKeys) > 0 && !cascade
	if a.guardsFiles() && positional && len(columns) < len(t.Storage.Columns) {
		return hiveerr.ReplaceDropsColumns.New("%s. SerDe may be incompatible", t.QualifiedName())
	}
	for _, name := range t.Storage.BucketColumns {
		if !slices.Contains(metastore.ColumnNames(columns), name) {
			return hiveerr.Semantic("Bucket column %s is not part of the new columns of %s", name, t.QualifiedName())
		}
	}
	return nil
}

func (a alteration) changeColumn(ctx context.Context, action *syntax.ChangeColumn) (revision, error) {
	if skew := a.table.Storage.Skew; skew != nil && slices.Contains(skew.Columns, action.Old.Name) {
		return revision{}, hiveerr.Semantic("%s is a skewed column. It's not allowed to rename skewed column or change skewed column type.", action.Old.Name)
	}
	var added []metastore.Constraint
	if len(action.Constraints) > 0 {
		changed := a.table.Clone()
		err := a.reviseColumn(changed, action)
		if err == nil {
			added, err = a.constraintsOf(ctx, changed, action.Constraints)
		}
		if err != nil {
			return revision{}, err
		}
	}
	return revision{operation: "RENAMECOL", partial: true, cascade: action.Cascade, apply: func(t *metastore.Table) error {
		err := a.reviseColumn(t, action)
		t.Constraints = append(t.Constraints, added...)
		return err
	}}, checkDeclared([]syntax.ColumnDef{action.New})
}

func (a alteration) reviseColumn(t *metastore.Table, action *syntax.ChangeColumn) error {
	storage, moves := t.Storage, action.First || action.After.Name != ""
	if moves && a.guardsFiles() && storage.InputFormat == formats.ORCInput {
		return hiveerr.ReorderColumns.New("%s. SerDe may be incompatible", t.QualifiedName())
	}
	at, err := columnIndex(storage.Columns, action.Old)
	if err != nil {
		return err
	}
	old, column := storage.Columns[at], columnOf(action.New)
	if action.New.Comment == nil {
		column.Comment = old.Comment
	}
	storage.Columns = slices.Delete(storage.Columns, at, at+1)
	if action.First {
		at = 0
	} else if moves {
		if at, err = columnIndex(storage.Columns, action.After); err != nil {
			return err
		}
		at++
	}
	storage.Columns = slices.Insert(storage.Columns, at, column)
	if old.Name == column.Name {
		return a.checkNewColumns(t)
	}
	if at := slices.Index(storage.BucketColumns, old.Name); at >= 0 {
		storage.BucketColumns[at] = column.Name
	}
	for i, key := range storage.SortColumns {
		if key.Name == old.Name {
			storage.SortColumns[i].Name = column.Name
		}
	}
	return cmp.Or(a.checkNewColumns(t), renameInConstraints(t, old.Name, column.Name))
}

func (a alteration) updateColumns(action *syntax.UpdateColumns) (revision, error) {
	if serDe := a.table.Storage.SerDe; formats.HasDeclaredColumns(serDe) {
		return revision{}, hiveerr.Semantic("%s has serde %s for which schema is already handled by HMS.", a.table.Name, serDe)
	}
	derived := a.table.Clone()
	err := a.deriveColumns(derived)
	return revision{operation: "UPDATECOLUMNS", cascade: action.Cascade, apply: func(t *metastore.Table) error {
		t.Storage.Columns = derived.Storage.Columns
		return nil
	}}, err
}

func (a alteration) changePartitionColumn(ctx context.Context, key syntax.ColumnDef) (revision, error) {
	at, err := columnIndex(a.table.PartitionKeys, key.Name)
	if err = cmp.Or(err, checkKeyType(key.Name.Name, key.Type)); err != nil {
		return revision{}, err
	}
	names, err := a.Catalog.PartitionNames(ctx, a.table, nil)
	if err != nil {
		return revision{}, err
	}
	for _, name := range names {
		text := warehouse.PartitionValues(name)[at]
		value, err := a.parseValue(text, key.Type)
		if err != nil || value.IsNull(0) && text != settings.DefaultPartitionName.Get(a.Settings) {
			return revision{}, hiveerr.Semantic("The value of %s in partition %s cannot be converted to %s", key.Name.Name, name, key.Type)
		}
	}
	return revision{operation: "PARTCOLTYPE", unstamped: true, apply: func(t *metastore.Table) error {
		t.PartitionKeys[at] = columnOf(key)
		return nil
	}}, nil
}

// parseValue returns one row, which is NULL if the text is no value of the type.
func (c compiler) parseValue(text string, t types.T) (*batch.Vector, error) {
	value := batch.NewVector(t, 1)
	return value, convert.Vector(&batch.Vector{Type: types.String, Len: 1, Strings: []string{text}}, value, c.Zone)
}
