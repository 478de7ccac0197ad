package catalog

import (
	"context"
	"crypto/rand"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// validName matches printable ASCII except the backslash.
var validName = regexp.MustCompile(`^[ -\[\]-~]+$`)

// isValidName admits no more than Hive's schema holds.
func isValidName(name string) bool { return len(name) <= 256 && validName.MatchString(name) }

// normalize lower-cases a table's names, and checks what needs no other object.
func normalize(t *metastore.Table) error {
	t.Database, t.Name = strings.ToLower(t.Database), strings.ToLower(t.Name)
	if !isValidName(t.Name) {
		return invalid("[%s]: is not a valid table name", t.Name)
	}
	seen := map[string]bool{}
	for _, columns := range [][]metastore.Column{t.Storage.Columns, t.PartitionKeys} {
		for i, c := range columns {
			name := strings.ToLower(c.Name)
			if seen[name] {
				return invalid("Duplicate column name %s in the table definition.", name)
			}
			if _, err := types.Parse(c.Type); err != nil && c.Type != "<derived from deserializer>" {
				return invalid("Invalid column type for %s: %v", name, err)
			}
			columns[i].Name, seen[name] = name, true
		}
	}
	return nil
}

// checkColumnTypes refuses a column whose new type cannot hold what the old one in its position did.
func checkColumnTypes(old, columns []metastore.Column) error {
	var names []string
	from, to := fieldsOf(old), fieldsOf(columns)
	for i := range min(len(old), len(columns)) {
		if !canReplace(from[i].Type, to[i].Type) {
			names = append(names, columns[i].Name)
		}
	}
	if names == nil {
		return nil
	}
	return refuse(ErrInvalid, hiveerr.AlterRefused,
		"The following columns have types incompatible with the existing columns in their respective positions :\n%s", strings.Join(names, ","))
}

// fieldsOf reads the types of columns. One that only a SerDe knows is void.
func fieldsOf(columns []metastore.Column) []types.Field {
	fields := make([]types.Field, len(columns))
	for i, c := range columns {
		fields[i].Name = c.Name
		fields[i].Type, _ = types.Parse(c.Type)
	}
	return fields
}

// keepsOwnSchema reports whether a table's files or properties say what its columns are, and not by position.
func keepsOwnSchema(t *metastore.Table) bool {
	for _, key := range []string{"table_type", "storage_handler", "avro.schema.literal", "avro.schema.url"} {
		if t.Parameters[key] != "" || t.Storage.SerDeParameters[key] != "" {
			return true
		}
	}
	return false
}

func canReplace(from, to types.T) bool {
	switch {
	case from.Kind == to.Kind, from.IsVoid():
		return true
	case to.IsText():
		return from.IsText() || from.IsNumeric() || from.Kind == types.KindDate || from.Kind == types.KindTimestamp
	}
	return from.IsNumeric() && to.IsNumeric() && from.Kind < to.Kind
}

var constraintPrefixes = map[metastore.ConstraintKind]string{
	metastore.PrimaryKey: "pk_", metastore.ForeignKey: "fk_", metastore.Unique: "uk_",
	metastore.NotNull: "nn_", metastore.Default: "dc_", metastore.Check: "ck_",
}

// checkConstraints names and checks those of a table's constraints that are not among the old ones.
func (c *Catalog) checkConstraints(ctx context.Context, t *metastore.Table, old []metastore.Constraint) error {
	columns := metastore.ColumnNames(slices.Concat(t.Storage.Columns, t.PartitionKeys))
	names, primaryKeys := map[string]bool{}, 0
	for i := range t.Constraints {
		k := &t.Constraints[i]
		if k.Name == "" {
			k.Name = constraintPrefixes[k.Kind] + rand.Text()
		}
		if k.Name = strings.ToLower(k.Name); names[k.Name] {
			return invalid("Constraint name already exists: %s", k.Name)
		}
		names[k.Name] = true
		if k.Kind == metastore.PrimaryKey {
			if primaryKeys++; primaryKeys > 1 {
				return invalid("Primary key already exists for: hive.%s", t.QualifiedName())
			}
		}
		if slices.ContainsFunc(old, func(o metastore.Constraint) bool { return o.Name == k.Name }) {
			continue
		}
		for j, column := range k.Columns {
			if k.Columns[j] = strings.ToLower(column); !slices.Contains(columns, k.Columns[j]) {
				return invalid("Column %s of constraint %s is not found in %s", column, k.Name, t.QualifiedName())
			}
		}
	}
	for i, k := range t.Constraints { // Last, since a table may refer to its own key by now named.
		if k.Kind == metastore.ForeignKey && !slices.ContainsFunc(old, func(o metastore.Constraint) bool { return o.Name == k.Name }) {
			if err := c.checkForeignKey(ctx, t, &t.Constraints[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkForeignKey finds the key that a foreign key refers to.
func (c *Catalog) checkForeignKey(ctx context.Context, t *metastore.Table, k *metastore.Constraint) error {
	k.ParentDatabase, k.ParentTable = strings.ToLower(k.ParentDatabase), strings.ToLower(k.ParentTable)
	parent := t
	if !refersTo(k, t) {
		var err error
		if parent, err = c.store.Table(ctx, k.ParentDatabase, k.ParentTable); err != nil {
			return err
		} else if parent == nil {
			return invalid("Parent table not found: %s", k.ParentTable)
		}
	}
	if len(k.Columns) != len(k.ParentColumns) {
		return invalid("Foreign key %s has %d columns and refers to %d", k.Name, len(k.Columns), len(k.ParentColumns))
	}
	for i, column := range k.ParentColumns {
		k.ParentColumns[i] = strings.ToLower(column)
		if parent == t && k.ParentColumns[i] == k.Columns[i] {
			return invalid("Cannot be both foreign and primary/unique key: %s", column)
		}
		if !columnType(parent, k.ParentColumns[i]).Equal(columnType(t, k.Columns[i])) {
			return invalid("Foreign key column %s does not match column %s of %s", k.Columns[i], column, parent.QualifiedName())
		}
	}
	for _, key := range parent.Constraints {
		isKey := key.Kind == metastore.PrimaryKey || key.Kind == metastore.Unique
		if isKey && slices.Equal(key.Columns, k.ParentColumns) {
			k.ParentKey = key.Name
			return nil
		}
	}
	return invalid("Foreign key references %s but no corresponding primary key or unique key exists", strings.Join(k.ParentColumns, ";"))
}

func columnType(t *metastore.Table, name string) types.T {
	for _, c := range slices.Concat(t.Storage.Columns, t.PartitionKeys) {
		if c.Name == name {
			parsed, _ := types.Parse(c.Type) // normalize has checked it.
			return parsed
		}
	}
	return types.Void
}

func refersTo(k *metastore.Constraint, t *metastore.Table) bool {
	return !t.Temporary && k.Kind == metastore.ForeignKey && k.ParentDatabase == t.Database && k.ParentTable == t.Name
}
