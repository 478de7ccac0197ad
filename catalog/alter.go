package catalog

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
)

// AlterOptions say how far an alteration goes.
type AlterOptions struct {
	// Cascade gives every partition the table's new columns.
	Cascade bool
}

// AlterTable stores what alter makes of a copy of a table or view. No other change comes between the two, so
// alter can compare and swap, but it must not change the catalog itself. A renamed table's folder follows it
// if the table owns the folder and did not choose it.
func (c *Catalog) AlterTable(ctx context.Context, database, name string, options AlterOptions, alter func(*metastore.Table) error) error {
	return c.apply(ctx, func(ch *change) error {
		old, err := c.table(ctx, database, name)
		if err != nil {
			return err
		}
		t := old.Clone()
		if err := alter(t); err != nil {
			return err
		}
		t = t.Clone() // Alter may have put in what its caller still holds, or nil maps.
		t.ID, t.Version, t.Temporary, t.CreateTime, t.Grants = old.ID, old.Version+1, old.Temporary, old.CreateTime, old.Grants
		if err := cmp.Or(normalize(t), c.checkAlteration(ctx, old, t), normalizeTransactional(t)); err != nil {
			return err
		}
		if err := ch.convert(ctx, old, t); err != nil {
			return err
		}
		if err := c.checkPolicies(&metastore.Database{}, t); err != nil {
			return err
		}
		moved, err := ch.relocate(ctx, old, t)
		if err != nil {
			return err
		}
		if t.Location != old.Location && !moved {
			if err := ch.adopt(ctx, t, metastore.Writes{}, t.AsPartition()); err != nil {
				return err
			}
		}
		if err := ch.reviseStatistics(ctx, old, t, moved); err != nil {
			return err
		}
		if !t.Temporary && (!c.verbatim || t.Parameters[lastDDLTime] == "") {
			ch.touch(t.Parameters)
		}
		ch.announceTable("ALTER_TABLE", t)
		ch.edit(t, func(tx *metastore.Tx) { tx.UpdateTable(old, t, moved) })
		if options.Cascade {
			if err := ch.cascade(ctx, old, t); err != nil {
				return err
			}
		}
		return ch.followParent(ctx, old, t)
	})
}

func (c *Catalog) checkAlteration(ctx context.Context, old, t *metastore.Table) error {
	if (old.Type == metastore.View) != (t.Type == metastore.View) {
		return refuse(ErrInvalid, hiveerr.AlterRefused, "A view cannot become a table, nor a table a view.")
	}
	if t.Type == metastore.ManagedTable || t.Type == metastore.ExternalTable {
		if t.Type = metastore.ManagedTable; t.Is(external) {
			t.Type = metastore.ExternalTable
		}
	}
	if t.QualifiedName() != old.QualifiedName() {
		if _, err := c.Database(ctx, t.Database); err != nil {
			return err
		}
		if err := c.checkUnused(ctx, "rename", []*metastore.Table{old}); err != nil {
			return err
		}
		if other, err := c.storeOf(t).Table(ctx, t.Database, t.Name); other != nil || err != nil {
			return cmp.Or(err, refuse(ErrExists, hiveerr.AlterRefused, "new table %s already exists", t.QualifiedName()))
		}
	}
	if t.Type == metastore.View {
		return nil
	}
	if !slices.Equal(metastore.ColumnNames(old.PartitionKeys), metastore.ColumnNames(t.PartitionKeys)) {
		return refuse(ErrInvalid, hiveerr.AlterRefused, "partition keys can not be changed.")
	}
	if settings.CheckColumnTypeChanges.Get(c.settings) && !keepsOwnSchema(old) && !keepsOwnSchema(t) {
		if err := checkColumnTypes(old.Storage.Columns, t.Storage.Columns); err != nil {
			return err
		}
	}
	return c.checkConstraints(ctx, t, old.Constraints)
}

// relocate settles the altered table's location, and reports whether its folder moves there.
func (ch *change) relocate(ctx context.Context, old, t *metastore.Table) (moved bool, err error) {
	if t.Location = cmp.Or(t.Location, old.Location); t.Type == metastore.View {
		t.Location = ""
		return false, nil
	}
	if t.Location != old.Location {
		if _, t.Location, err = ch.warehouse.Locate(t.Location); err != nil || t.Location != old.Location {
			return false, err
		}
	}
	if t.QualifiedName() == old.QualifiedName() || !folderFollowsName(old) || !folderFollowsName(t) || t.Temporary {
		return false, nil
	}
	oldDatabase, err := ch.Database(ctx, old.Database)
	if err != nil || old.Location != defaultTableLocation(oldDatabase, old) {
		return false, err
	}
	from, err := ch.warehouse.ResolveStored(old.Location)
	if err != nil {
		return false, err
	}
	if others, err := ch.neighbours(ctx, from, old, partOf(old)); len(others) > 0 || err != nil {
		return false, err
	}
	database, err := ch.Database(ctx, t.Database)
	if err != nil {
		return false, err
	}
	to, err := ch.freeTablePath(ctx, database, t, true)
	if err != nil {
		return false, err
	}
	t.Location = warehouse.Respell(to, defaultTableLocation(database, t))
	if path, _ := warehouse.Path(t.Storage.SerDeParameters["path"]); path == from { // Spark reads from there.
		t.Storage.SerDeParameters["path"] = t.Location
	}
	return true, ch.moveFolder(from, to)
}

// folderFollowsName reports whether renaming the table or a partition of it moves files.
// An Iceberg table's metadata holds the paths of its files, so they stay.
func folderFollowsName(t *metastore.Table) bool {
	return (t.Type != metastore.ExternalTable || t.Is(translated) && t.OwnsData()) && t.Parameters["table_type"] == "" && !t.IsBorrowed()
}

func (ch *change) cascade(ctx context.Context, old, t *metastore.Table) error {
	if t.Location != old.Location {
		return refuse(ErrInvalid, hiveerr.AlterRefused, "A change of columns cannot cascade while the table moves.")
	}
	partitions, err := ch.Partitions(ctx, old, nil)
	if err != nil {
		return err
	}
	revised := map[*metastore.Storage]*metastore.Storage{}
	for _, p := range partitions {
		if revised[p.Storage] == nil {
			revised[p.Storage] = p.Storage.Clone()
			revised[p.Storage].Columns = t.Storage.Columns
		}
		p.Storage = revised[p.Storage]
		markColumns(p.Parameters, changedColumns(old, t), false)
	}
	ch.edit(t, func(tx *metastore.Tx) { tx.PutPartitions(t, partitions) })
	return nil
}

// changedColumns returns the old columns that the altered table lacks, or has with another type.
func changedColumns(old, t *metastore.Table) []string {
	typeOf := map[string]string{}
	for _, c := range t.Storage.Columns {
		typeOf[c.Name] = c.Type
	}
	var names []string
	for _, c := range old.Storage.Columns {
		if typeOf[c.Name] != c.Type {
			names = append(names, c.Name)
		}
	}
	return names
}

// followParent keeps the foreign keys that refer to a table true to its name and its key's columns.
func (ch *change) followParent(ctx context.Context, old, t *metastore.Table) error {
	keys := map[string][]string{}
	for _, k := range t.Constraints {
		keys[k.Name] = k.Columns
	}
	return ch.rewriteForeignKeys(ctx, func(k *metastore.Constraint) (keep bool) {
		if !refersTo(k, old) {
			return true
		}
		if k.ParentDatabase, k.ParentTable = t.Database, t.Name; keys[k.ParentKey] != nil { // As in Hive, it outlives the key.
			k.ParentColumns = keys[k.ParentKey]
		}
		return true
	}, t)
}

// rewriteForeignKeys lets rewrite change or drop each foreign key. Those of altered, a table that the change
// already stores, are rewritten in place.
func (ch *change) rewriteForeignKeys(ctx context.Context, rewrite func(*metastore.Constraint) (keep bool), altered *metastore.Table) error {
	rewriteAll := func(t *metastore.Table) {
		kept := t.Constraints[:0]
		for _, k := range t.Constraints {
			if rewrite(&k) {
				kept = append(kept, k)
			}
		}
		t.Constraints = kept
	}
	if altered != nil {
		rewriteAll(altered)
	}
	children, err := ch.store.DependentTables(ctx)
	for _, old := range children {
		t := old.Clone()
		if rewriteAll(t); !reflect.DeepEqual(old.Constraints, t.Constraints) && (altered == nil || altered.ID != t.ID) {
			t.Version++
			ch.edit(t, func(tx *metastore.Tx) { tx.UpdateTable(old, t, false) })
		}
	}
	return err
}
