package ddl

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/formats"
)

// An alteration is an ALTER statement whose table has been found.
type alteration struct {
	compiler
	table  *metastore.Table
	clause []syntax.PartitionValue
}

// A revision is a change to the description of a table, or of some of its partitions.
type revision struct {
	operation string // Hive's name for it, after ALTERTABLE_ or the like
	// partial lets the PARTITION clause match many partitions.
	partial, cascade bool
	// unstamped leaves out the properties that say who last modified the table.
	unstamped bool
	// apply changes a copy of the table. For a partition, that copy has the partition's storage, parameters and location.
	apply func(*metastore.Table) error
	// writes are what the revision changes beside its target.
	writes []task.Object
}

func (c compiler) alter(ctx context.Context, s *syntax.AlterTable) (*task.Statement, error) {
	switch action := s.Action.(type) {
	case *syntax.Compact:
		return nil, nil
	case *syntax.Redefine:
		return c.redefineView(ctx, s.Name, action.Query)
	}
	t, err := c.NamedTable(ctx, s.Name)
	switch {
	case err != nil:
		return nil, err
	case s.Kind == syntax.MaterializedView && t.Type != metastore.MaterializedView:
		return nil, hiveerr.NotMaterialized.New("")
	case s.Kind == syntax.PlainTable && t.Type == metastore.View:
		return nil, hiveerr.NeedsAlterView.New("")
	case s.Kind == syntax.View && t.Type != metastore.View:
		return nil, hiveerr.NeedsAlterTable.New("")
	}
	a := alteration{c, t, s.Partition}
	switch action := s.Action.(type) {
	case *syntax.AddPartitions:
		return a.addPartitions(ctx, action)
	case *syntax.DropPartitions:
		return a.dropPartitions(ctx, action)
	case *syntax.RenamePartition:
		return a.renamePartition(ctx, action)
	case *syntax.ExchangePartition:
		return a.exchangePartitions(ctx, action)
	case *syntax.Touch:
		return a.touch(ctx, action)
	case *syntax.Concatenate:
		return a.concatenate(ctx)
	case *syntax.Archive:
		return nil, a.refuseArchive(ctx, action)
	case *syntax.Rebuild:
		return a.rebuild(ctx)
	case *syntax.UpdateStatistics:
		if action.Column.Name != "" {
			return a.updateColumnStatistics(ctx, action)
		}
	}
	r, err := a.revisionFor(ctx, s.Action)
	if err != nil {
		return nil, err
	}
	if a.clause != nil {
		return a.revisePartitions(ctx, r)
	}
	return a.reviseTable(r)
}

func (a alteration) revisionFor(ctx context.Context, action syntax.Alteration) (revision, error) {
	switch action := action.(type) {
	case *syntax.Rename:
		return a.rename(action)
	case *syntax.SetProperties:
		return a.setProperties(action)
	case *syntax.UpdateStatistics:
		return a.updateBasicStatistics(action)
	case *syntax.ConvertToACID:
		if a.table.IsUpdatable() {
			return revision{}, hiveerr.Semantic("Can not convert table to ACID: it is already of that format")
		}
		acid := []syntax.Property{{Key: metastore.Transactional, Value: "true"}, {Key: metastore.TransactionalProperties, Value: "default"}}
		return a.setProperties(&syntax.SetProperties{Properties: append(acid, action.Properties...)})
	case *syntax.SetOwner:
		return revision{operation: "OWNER", apply: func(t *metastore.Table) error {
			t.Owner, t.OwnerType = action.Owner.Name, action.Owner.Kind
			return nil
		}}, nil
	case *syntax.SetRewrite:
		return a.setRewrite(ctx, action)
	case *syntax.AddColumns:
		return a.addColumns(action), checkDeclared(action.Columns)
	case *syntax.ChangeColumn:
		return a.changeColumn(ctx, action)
	case *syntax.UpdateColumns:
		return a.updateColumns(action)
	case *syntax.ChangePartitionColumn:
		return a.changePartitionColumn(ctx, action.Column)
	case *syntax.AddConstraint:
		return a.addConstraint(ctx, action.Constraint)
	case *syntax.DropConstraint:
		return dropConstraint(action.Name.Name), nil
	}
	return a.storageRevision(action)
}

// operation returns Hive's name for a change to the alteration's table, view or partitions.
func (a alteration) operation(change string) string {
	switch {
	case strings.HasPrefix(change, "ALTER"):
		return change
	case a.table.Type == metastore.View && (change == "RENAME" || change == "PROPERTIES"):
		return "ALTERVIEW_" + change
	case a.clause != nil && slices.Contains([]string{"SERIALIZER", "SERDEPROPERTIES", "FILEFORMAT", "LOCATION", "BUCKETNUM"}, change):
		return "ALTERPARTITION_" + change
	}
	return "ALTERTABLE_" + change
}

func (a alteration) stamp(parameters map[string]string) {
	parameters["last_modified_by"], parameters["last_modified_time"] = a.User, strconv.FormatInt(a.Now.Unix(), 10)
}

func (a alteration) reviseTable(r revision) (*task.Statement, error) {
	t := a.table
	if r.cascade && len(t.PartitionKeys) == 0 {
		return nil, hiveerr.CascadeUnpartitioned.New("")
	}
	return task.Do(a.operation(r.operation), "Alter "+t.QualifiedName(), func(ctx context.Context) error {
		return a.Catalog.AlterTable(ctx, t.Database, t.Name, catalog.AlterOptions{Cascade: r.cascade}, func(t *metastore.Table) error {
			if !r.unstamped {
				a.stamp(t.Parameters)
			}
			return r.apply(t)
		})
	}).Writing(task.Table(t)).Writing(r.writes...), nil
}

func (a alteration) revisePartitions(ctx context.Context, r revision) (*task.Statement, error) {
	spec, err := a.PartialSpec(ctx, a.table, a.clause)
	switch partial := slices.Contains(spec, ""); {
	case err != nil:
		return nil, err
	case r.cascade:
		return nil, hiveerr.CascadeOnPartition.New("")
	case partial && !r.partial:
		return nil, hiveerr.PartialSpec.New("")
	case partial && !a.enabled(settings.DynamicPartition):
		return nil, hiveerr.DynamicDisabled.New("Either set %s=true or give each partition column a value", settings.DynamicPartition.Name)
	}
	names, err := a.existingPartitions(ctx, a.table, spec)
	if err != nil {
		return nil, err
	}
	return task.Do(a.operation(r.operation), "Alter partitions of "+a.table.QualifiedName(), func(ctx context.Context) error {
		return a.Catalog.AlterPartitions(ctx, a.table, names, func(p *metastore.Partition) error {
			t := a.table.Clone()
			t.Storage, t.Parameters, t.Location = p.Storage, p.Parameters, p.Location
			a.stamp(t.Parameters)
			err := r.apply(t)
			p.Location = t.Location
			return err
		})
	}).Writing(partitionObjects(a.table, names)...).Writing(r.writes...), nil
}

func (a alteration) rename(action *syntax.Rename) (revision, error) {
	to := task.Object{Database: a.DatabaseOf(action.To), Table: action.To.Name.Name}
	return revision{operation: "RENAME", writes: []task.Object{to}, apply: func(t *metastore.Table) error {
		t.Database, t.Name = to.Database, to.Table
		return nil
	}}, a.checkName("table", to.Table)
}

func (a alteration) setProperties(action *syntax.SetProperties) (revision, error) {
	r := revision{operation: "PROPERTIES", partial: true}
	if action.SerDe {
		r.operation = "SERDEPROPERTIES"
	}
	for _, p := range action.Properties {
		if _, found := a.table.Parameters[p.Key]; action.Unset && !action.SerDe && !action.IfExists && !found {
			return r, hiveerr.PropertyMissing.New("The property %s does not exist in %s", p.Key, a.table.Name)
		}
		if !action.Unset && !action.SerDe && slices.Contains(rowStatistics, p.Key) {
			if err := checkCount(p); err != nil {
				return r, err
			}
		}
		makesExternal := !action.Unset && !action.SerDe && strings.EqualFold(p.Key+"="+p.Value, "external=true")
		if makesExternal && slices.ContainsFunc(a.table.Constraints, isEnforced) {
			return r, hiveerr.InvalidConstraint.New(
				"Table: %s has constraints enabled. Please remove those constraints to change this property.", a.table.QualifiedName())
		}
	}
	r.apply = func(t *metastore.Table) error {
		parameters := t.Parameters
		if action.SerDe {
			parameters = t.Storage.SerDeParameters
		}
		for _, p := range action.Properties {
			if parameters[p.Key] = p.Value; action.Unset {
				delete(parameters, p.Key)
			}
		}
		return a.checkSchema(t)
	}
	return r, nil
}

// checkSchema refuses an Avro schema that cannot be read. As in Hive, only UPDATE COLUMNS copies a new one to the catalog.
func (a alteration) checkSchema(t *metastore.Table) (err error) {
	if a.clause == nil && t.Storage.SerDe == formats.AvroSerDe {
		_, err = a.DerivedColumns(t, t.Storage)
	}
	return err
}

func (a alteration) addConstraint(ctx context.Context, k syntax.Constraint) (revision, error) {
	added, err := a.constraintsOf(ctx, a.table, []syntax.Constraint{k})
	return revision{operation: "ADDCONSTRAINT", unstamped: true, apply: func(t *metastore.Table) error {
		t.Constraints = append(t.Constraints, added...)
		return nil
	}}, err
}

func dropConstraint(name string) revision {
	return revision{operation: "DROPCONSTRAINT", unstamped: true, apply: func(t *metastore.Table) error {
		at := slices.IndexFunc(t.Constraints, func(k metastore.Constraint) bool { return k.Name == name })
		if at < 0 {
			return hiveerr.CatalogRefused.New("The constraint: %s does not exist for the associated table: %s", name, t.QualifiedName())
		}
		t.Constraints = slices.Delete(t.Constraints, at, at+1)
		return nil
	}}
}
