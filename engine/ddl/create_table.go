package ddl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/formats"
)

// Table properties that this package reads and writes.
const (
	commentKey = "comment"
	purgeKey   = "external.table.purge"
)

func (c compiler) createTable(ctx context.Context, s *syntax.CreateTable) (*task.Statement, error) {
	const operation = "CREATETABLE"
	t, err := c.newTable(ctx, s.Name, s.Comment, s.Properties)
	if err != nil {
		return nil, err
	}
	t.Temporary, t.Location = s.Temporary, orEmpty(s.Location)
	old, err := c.OptionalTable(ctx, s.Name)
	if err != nil {
		return nil, err
	}
	if old != nil && (old.Temporary || !t.Temporary) && s.IfNotExists {
		return nothing(operation), nil
	}
	if s.Location != nil && t.Location == "" {
		return nil, hiveerr.Semantic("The location of a table cannot be empty")
	}
	if t.Storage, err = c.newStorage(s.Storage, c.defaultFormat(s.External)); err != nil {
		return nil, err
	}
	if s.Query != nil {
		return c.createTableAs(ctx, s, t)
	}
	reads, err := c.defineColumns(ctx, s, t)
	if err != nil {
		return nil, err
	}
	if err := c.completeTable(ctx, s, t); err != nil {
		return nil, err
	}
	return creating(t, task.Do(operation, "Create table "+t.QualifiedName(), func(ctx context.Context) error {
		return unlessExists(s.IfNotExists, c.Catalog.CreateTable(ctx, t))
	})).Reading(reads...), nil
}

// newTable returns the part of a table or view that all forms of CREATE give alike.
func (c compiler) newTable(ctx context.Context, name syntax.TableName, comment *string, properties []syntax.Property) (*metastore.Table, error) {
	t := &metastore.Table{
		Database: c.DatabaseOf(name), Name: name.Name.Name, Type: metastore.ManagedTable, Parameters: map[string]string{"bucketing_version": "2"},
	}
	if setProperties(t.Parameters, properties); comment != nil {
		t.Parameters[commentKey] = *comment
	}
	_, err := c.Catalog.Database(ctx, t.Database)
	return t, cmp.Or(err, c.checkName("table", t.Name))
}

// creating adds to a statement's sets what making a table touches.
func creating(t *metastore.Table, statement *task.Statement) *task.Statement {
	object := task.Object{Database: t.Database, Table: t.Name}
	if !slices.Contains(statement.Writes, object) {
		statement.Writing(object)
	}
	return statement.Reading(task.Database(t.Database)).Writing(paths(t.Location)...)
}

// defineColumns gives a table the columns that the statement lists or borrows, and returns what it borrows from.
func (c compiler) defineColumns(ctx context.Context, s *syntax.CreateTable, t *metastore.Table) (reads []task.Object, err error) {
	for _, key := range s.PartitionBy {
		if key.Type.IsVoid() {
			return nil, hiveerr.Semantic("Partition columns can only be declared using their name and types in regular CREATE TABLE statements")
		}
	}
	t.Storage.Columns, t.PartitionKeys = columnsOf(s.Columns), columnsOf(s.PartitionBy)
	switch {
	case s.LikeFile != nil:
		t.Storage.Columns, err = c.columnsOfFile(s.LikeFile)
		return paths(s.LikeFile.Path), err
	case s.Like == nil:
		return nil, checkDeclared(slices.Concat(s.Columns, s.PartitionBy))
	}
	model, err := c.NamedTable(ctx, *s.Like)
	if err != nil {
		return nil, err
	}
	shape := model.Clone()
	if shape.Storage.SerDe == formats.AvroSerDe {
		err = c.deriveColumns(shape)
	}
	copyShape(s, shape, t)
	return []task.Object{task.Table(model)}, err
}

// copyShape gives a table the columns of a model and, unless the statement has its own, the model's format.
func copyShape(s *syntax.CreateTable, model, t *metastore.Table) {
	own := t.Storage
	if len(t.PartitionKeys) == 0 {
		t.PartitionKeys = model.PartitionKeys
	}
	if model.Type == metastore.View || model.Type == metastore.MaterializedView {
		own.Columns = model.Storage.Columns
		return
	}
	if t.Storage = model.Storage; s.RowFormat != nil || s.FileFormat != nil {
		t.Storage.InputFormat, t.Storage.OutputFormat, t.Storage.SerDe = own.InputFormat, own.OutputFormat, own.SerDe
		t.Storage.SerDeParameters = own.SerDeParameters
	}
	delete(t.Storage.SerDeParameters, "path") // Spark would read the model's folder.
}

// completeTable applies the clauses that depend on a table's columns.
func (c compiler) completeTable(ctx context.Context, s *syntax.CreateTable, t *metastore.Table) error {
	for _, pair := range settings.DefaultTableProperties.Get(c.Settings) {
		key, value, ok := strings.Cut(pair, "=")
		if _, given := t.Parameters[key]; ok && !given {
			t.Parameters[key] = value
		}
	}
	if err := c.deriveColumns(t); err != nil {
		return err
	}
	if len(t.Storage.Columns) == 0 && (s.RowFormat == nil || s.RowFormat.SerDe == "" || formats.HasDeclaredColumns(t.Storage.SerDe)) {
		return hiveerr.NoColumns.New("")
	}
	if err := checkShape(t); err != nil {
		return err
	}
	if s.Like == nil {
		if err := cmp.Or(setBuckets(t.Storage, s.Buckets), setSkew(t.Storage, s.Skew)); err != nil {
			return err
		}
	}
	if sortedByBuckets(t.Storage) {
		t.Parameters["SORTBUCKETCOLSPREFIX"] = "TRUE"
	}
	if err := c.setOwnership(s, t); err != nil {
		return err
	}
	if t.Temporary && slices.ContainsFunc(s.Constraints, func(k syntax.Constraint) bool { return k.Kind == syntax.ForeignKey }) {
		return hiveerr.InvalidForeignKey.New("A temporary table cannot have a foreign key")
	}
	var err error
	t.Constraints, err = c.constraintsOf(ctx, t, s.Constraints)
	return err
}

func checkShape(t *metastore.Table) error {
	keys, err := task.Fields(t.PartitionKeys)
	for _, key := range keys {
		err = cmp.Or(err, checkKeyType(key.Name, key.Type))
	}
	return cmp.Or(checkColumns(t.Storage.Columns, t.PartitionKeys), err)
}

// setOwnership decides whether a table is external, managed or transactional.
func (c compiler) setOwnership(s *syntax.CreateTable, t *metastore.Table) error {
	_, stated := t.Parameters[metastore.Transactional]
	if _, qualified := t.Parameters[metastore.TransactionalProperties]; qualified && !stated {
		return hiveerr.Semantic("Cannot specify %s without %s", metastore.TransactionalProperties, metastore.Transactional)
	}
	if s.Transactional && s.External {
		return hiveerr.Semantic("%s cannot be declared transactional because it's an external table", t.Name)
	}
	managed := s.Managed || s.Transactional
	legacy := c.enabled(settings.CreateAsExternal) && !s.External && !managed && !t.Temporary && !t.IsTransactional()
	if s.External || legacy {
		t.Type = metastore.ExternalTable
		if legacy || c.enabled(settings.PurgeExternalTables) {
			t.Parameters[purgeKey] = cmp.Or(t.Parameters[purgeKey], "true")
		}
	} else if !stated {
		insertOnly := s.Transactional || c.enabled(settings.CreateAsInsertOnly) && !t.Temporary
		full := s.Transactional || s.Managed && !insertOnly || c.createsACID() && !t.Temporary
		if full && allowsUpdates(t.Storage) {
			t.Parameters[metastore.Transactional], t.Parameters[metastore.TransactionalProperties] = "true", "default"
		} else if insertOnly || s.Managed {
			t.Parameters[metastore.Transactional], t.Parameters[metastore.TransactionalProperties] = "true", "insert_only"
		}
	}
	return nil
}

func (c compiler) createsACID() bool {
	return c.enabled(settings.CreateAsACID) || c.enabled(settings.OldCreateAsACID)
}

func allowsUpdates(storage *metastore.Storage) bool {
	return storage.InputFormat == formats.ORCInput && storage.OutputFormat == formats.ORCOutput && len(storage.SortColumns) == 0
}
