package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
)

// Parameters that the catalog keeps.
const (
	external    = "EXTERNAL"
	translated  = "TRANSLATED_TO_EXTERNAL"
	purge       = "external.table.purge"
	lastDDLTime = "transient_lastDdlTime"
)

// Table returns a table or view, or hiveerr.TableNotFound.
func (c *Catalog) Table(ctx context.Context, database, name string) (*metastore.Table, error) {
	if err := c.settle(); err != nil {
		return nil, err
	}
	return c.table(ctx, database, name)
}

func (c *Catalog) table(ctx context.Context, database, name string) (*metastore.Table, error) {
	for _, store := range c.stores() {
		if t, err := store.Table(ctx, strings.ToLower(database), strings.ToLower(name)); t != nil || err != nil {
			return t, err
		}
	}
	return nil, refuse(ErrNotFound, hiveerr.TableNotFound, "%s.%s", database, name)
}

// current returns the latest version of a table, which must not have been dropped or renamed.
func (c *Catalog) current(ctx context.Context, t *metastore.Table) (*metastore.Table, error) {
	latest, err := c.storeOf(t).Table(ctx, t.Database, t.Name)
	if err == nil && (latest == nil || latest.ID != t.ID) {
		return nil, refuse(ErrNotFound, hiveerr.TableNotFound, "%s", t.QualifiedName())
	}
	return latest, err
}

// applyTo plans a change on the latest version of a table, and commits it.
func (c *Catalog) applyTo(ctx context.Context, t *metastore.Table, plan func(*change, *metastore.Table) error) error {
	return c.apply(ctx, func(ch *change) error {
		latest, err := c.current(ctx, t)
		if err != nil {
			return err
		}
		return plan(ch, latest)
	})
}

// TableNames lists a database's tables and views in order.
func (c *Catalog) TableNames(ctx context.Context, database string) ([]string, error) {
	var all []string
	for _, store := range c.stores() {
		names, err := store.TableNames(ctx, strings.ToLower(database))
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// Tables returns a database's tables and views in order.
func (c *Catalog) Tables(ctx context.Context, database string) ([]*metastore.Table, error) {
	tables, err := c.allTables(ctx, strings.ToLower(database))
	slices.SortStableFunc(tables, func(a, b *metastore.Table) int { return strings.Compare(a.QualifiedName(), b.QualifiedName()) })
	return slices.CompactFunc(tables, func(a, b *metastore.Table) bool { return a.QualifiedName() == b.QualifiedName() }), err
}

// allTables includes the tables that temporary ones hide.
func (c *Catalog) allTables(ctx context.Context, database string) ([]*metastore.Table, error) {
	var all []*metastore.Table
	for _, store := range c.stores() {
		tables, err := store.Tables(ctx, database)
		if err != nil {
			return nil, err
		}
		all = append(all, tables...)
	}
	return all, nil
}

// CreateTable adds a table or view and makes its folder. Its location, owner and times have defaults.
// Like Hive, it makes of a managed table an external one that owns its files.
func (c *Catalog) CreateTable(ctx context.Context, table *metastore.Table) error {
	return c.apply(ctx, func(ch *change) error {
		t, err := c.prepareTable(ctx, table, false)
		if err != nil {
			return err
		}
		if err := ch.createTable(ctx, t); err != nil || t.Location == "" || len(t.PartitionKeys) > 0 {
			return err
		}
		if err := ch.adopt(ctx, t, metastore.Writes{}, t.AsPartition()); err != nil {
			return err
		}
		countRows := table.Location == "" || table.Type != metastore.ExternalTable
		if found, err := ch.initialStatistics(t.Parameters, t.Location, t.Storage, countRows); !found || t.Temporary {
			return err
		}
		t.Parameters[numErasureCoded] = "0"
		return nil
	})
}

// prepareTable returns a new table as it will be stored. If filled, it comes with files, so its folder must have none.
func (c *Catalog) prepareTable(ctx context.Context, table *metastore.Table, filled bool) (*metastore.Table, error) {
	t := table.Clone()
	t.ID, t.Version, t.Type, t.Grants = 0, 1, cmp.Or(t.Type, metastore.ManagedTable), nil
	if !c.Subject().IsAdmin() {
		t.Owner, t.OwnerType = c.user, metastore.UserKind
	}
	t.Owner, t.OwnerType = cmp.Or(t.Owner, c.user), cmp.Or(t.OwnerType, "USER")
	if err := cmp.Or(normalize(t), normalizeTransactional(t)); err != nil {
		return nil, err
	}
	d, err := c.Database(ctx, t.Database)
	if err != nil {
		return nil, err
	}
	c.translate(t)
	if err := c.checkPolicies(d, t); err != nil {
		return nil, err
	}
	var path string
	switch {
	case t.Type == metastore.View:
		t.Location = ""
		return t, nil
	case t.Location != "":
		_, t.Location, err = c.warehouse.Locate(t.Location)
		return t, err
	case t.Temporary:
		path = c.temporaryPath()
	default:
		path, err = c.freeTablePath(ctx, d, t, filled)
	}
	t.Location = warehouse.Respell(path, defaultTableLocation(d, t))
	return t, err
}

func (c *Catalog) translate(t *metastore.Table) {
	switch {
	case t.Type == metastore.ExternalTable, t.Type == metastore.ManagedTable && t.Is(external):
		t.Type, t.Parameters[external] = metastore.ExternalTable, "TRUE"
	case t.Type == metastore.ManagedTable && !t.Temporary && !t.IsTransactional() && settings.MetadataTransformer.Get(c.settings) != "":
		t.Type, t.Parameters[external], t.Parameters[translated], t.Parameters[purge] = metastore.ExternalTable, "TRUE", "TRUE", "TRUE"
	}
}

func defaultTableLocation(d *metastore.Database, t *metastore.Table) string {
	parent := d.Location
	if t.Type != metastore.ExternalTable {
		parent = cmp.Or(d.ManagedLocation, parent)
	}
	return strings.TrimSuffix(parent, "/") + "/" + warehouse.TableFolder(t.Name)
}

// freeTablePath returns a table's default folder, with a number added if that one belongs to another
// table, or must be empty and is not.
func (c *Catalog) freeTablePath(ctx context.Context, d *metastore.Database, t *metastore.Table, empty bool) (string, error) {
	base, err := c.warehouse.ResolveStored(defaultTableLocation(d, t))
	if err != nil {
		return "", err
	}
	for path, n := base, 1; ; path, n = base+"-"+strconv.Itoa(n), n+1 {
		others, err := c.neighbours(ctx, path, nil, nobody)
		if err != nil {
			return "", err
		}
		if err := c.settlePath(path); err != nil {
			return "", err
		}
		entries, err := c.warehouse.FS.ReadDir(path)
		if err != nil && !warehouse.IsMissing(err) {
			return "", err
		}
		if len(others) == 0 && (!empty || len(entries) == 0) {
			return path, nil
		}
	}
}

// checkNameIsFree refuses a name that a table of the same kind, temporary or not, has.
func (c *Catalog) checkNameIsFree(ctx context.Context, t *metastore.Table) error {
	if t.Temporary && len(c.stores()) == 1 {
		return nil
	}
	old, err := c.storeOf(t).Table(ctx, t.Database, t.Name)
	if old != nil {
		return exists("Table hive.%s already exists", t.QualifiedName())
	}
	return err
}

// createTable plans a prepared table, which may still be changed until the commit.
func (ch *change) createTable(ctx context.Context, t *metastore.Table) error {
	if t.Temporary {
		if err := ch.openTemporaries(ctx); err != nil {
			return err
		}
	} else if t.Parameters[lastDDLTime] == "" {
		ch.touch(t.Parameters)
	}
	if err := cmp.Or(ch.checkNameIsFree(ctx, t), ch.checkConstraints(ctx, t, nil)); err != nil {
		return err
	}
	t.CreateTime = ch.now
	ch.announceTable("CREATE_TABLE", t)
	ch.edit(t, func(tx *metastore.Tx) { tx.InsertTable(t) })
	if t.Location == "" {
		return nil
	}
	path, err := warehouse.Path(t.Location)
	if err != nil {
		return err
	}
	return ch.mkdir(path)
}

func (ch *change) touch(parameters map[string]string) {
	parameters[lastDDLTime] = strconv.FormatInt(ch.now, 10)
}

// DropTable removes a table or view, and the files that it owns and shares with no other.
func (c *Catalog) DropTable(ctx context.Context, database, name string, options DropOptions) error {
	return c.apply(ctx, func(ch *change) error {
		t, err := c.table(ctx, database, name)
		if err != nil {
			return err
		}
		return ch.dropTables(ctx, []*metastore.Table{t}, options, nobody)
	})
}

// dropTables plans the drop of tables, along with which the objects for which doomed is true are going.
func (ch *change) dropTables(ctx context.Context, tables []*metastore.Table, options DropOptions, doomed func(metastore.Tenant) bool) error {
	if err := ch.checkUnused(ctx, "drop", tables); err != nil {
		return err
	}
	// Outer folders go first, so that no staging folder is made in one that is about to go.
	slices.SortFunc(tables, func(a, b *metastore.Table) int { return strings.Compare(a.Location, b.Location) })
	for _, t := range tables {
		if t.OwnsData() && !options.KeepData {
			if err := ch.discardTable(ctx, t, func(n metastore.Tenant) bool { return partOf(t)(n) || doomed(n) }); err != nil {
				return err
			}
		}
		ch.forgetWrites(t)
		ch.announceTable("DROP_TABLE", t)
		ch.edit(t, func(tx *metastore.Tx) { tx.DeleteTable(t) })
	}
	return ch.rewriteForeignKeys(ctx, func(k *metastore.Constraint) (keep bool) {
		return !slices.ContainsFunc(tables, func(t *metastore.Table) bool { return refersTo(k, t) })
	}, nil)
}

func (ch *change) discardTable(ctx context.Context, t *metastore.Table, mine func(metastore.Tenant) bool) error {
	relocated, err := ch.storeOf(t).RelocatedPartitions(ctx, t)
	if err != nil {
		return err
	}
	locations := []string{t.Location}
	for _, p := range relocated {
		locations = append(locations, p.Location)
	}
	slices.Sort(locations)
	for _, location := range locations {
		path, err := ch.warehouse.ResolveStored(location)
		if _, unreachable := errors.AsType[*hiveerr.Error](err); unreachable || err == nil && ch.isFresh(path) {
			continue // Files that are no longer allowed stay, so that their table can still be dropped.
		}
		if err != nil {
			return err
		}
		others, err := ch.neighbours(ctx, path, t, mine)
		if err != nil {
			return err
		}
		if err := ch.discard(path, "", others); err != nil {
			return err
		}
	}
	return nil
}

// Truncate deletes the rows of the named partitions, or of the whole table if names is nil.
func (c *Catalog) Truncate(ctx context.Context, t *metastore.Table, names []string) (err error) {
	if t.Type == metastore.View {
		return invalid("Cannot truncate view %s", t.Name)
	}
	if names == nil && len(t.PartitionKeys) > 0 {
		if names, err = c.PartitionNames(ctx, t, nil); err != nil {
			return err
		}
	}
	w := c.NewWrite()
	defer w.Abort()
	target, err := w.Table(ctx, t, WriteOptions{Overwrite: true, KeepStorage: true})
	for i := 0; i < len(names) && err == nil; i++ {
		err = target.Include(&metastore.Partition{Values: warehouse.PartitionValues(names[i])})
	}
	if err != nil {
		return err
	}
	return w.Commit(ctx)
}
