package catalog

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// neighbours are the objects whose folders a statement must leave alone, in order of location.
type neighbours []metastore.Tenant

// neighbours returns the objects at or under a real path, except those for which mine is true.
// If the path is that of the table self, its partitions in their default places are left out too.
func (c *Catalog) neighbours(ctx context.Context, path string, self *metastore.Table, mine func(metastore.Tenant) bool) (neighbours, error) {
	var all neighbours
	for _, store := range c.stores() {
		var skip int64
		if self != nil && c.storeOf(self) == store {
			skip = self.ID
		}
		tenants, err := tenantsOf(path, func(location string) ([]metastore.Tenant, error) { return store.Tenants(ctx, location, skip) })
		if err != nil {
			return nil, err
		}
		if self == nil || c.storeOf(self) == store {
			tenants = slices.DeleteFunc(tenants, mine)
		}
		all = append(all, tenants...)
	}
	for _, folder := range append(c.warehouse.Roots(), c.warehouse.Private) {
		if folder != path && warehouse.Within(folder, path) {
			all = append(all, metastore.Tenant{Location: warehouse.URI(folder)})
		}
	}
	slices.SortFunc(all, func(a, b metastore.Tenant) int { return strings.Compare(a.Location, b.Location) })
	return all, nil
}

// tenantsOf asks for the tenants under each spelling of a path, and gives their locations one.
func tenantsOf(path string, find func(location string) ([]metastore.Tenant, error)) (all []metastore.Tenant, err error) {
	for _, location := range warehouse.Spellings(path) {
		tenants, err := find(location)
		if err != nil {
			return nil, err
		}
		for _, tenant := range tenants {
			if own, err := warehouse.Path(tenant.Location); err == nil && warehouse.IsRemote(own) {
				tenant.Location = warehouse.URI(own)
			}
			all = append(all, tenant)
		}
	}
	return all, nil
}

func nobody(metastore.Tenant) bool { return false }

func partOf(t *metastore.Table) func(metastore.Tenant) bool {
	return func(n metastore.Tenant) bool { return n.Database == t.Database && n.Table == t.Name }
}

func (n neighbours) from(location string) neighbours {
	i, _ := slices.BinarySearchFunc(n, location, func(t metastore.Tenant, l string) int { return strings.Compare(t.Location, l) })
	return n[i:]
}

// at returns a neighbour whose location is the path.
func (n neighbours) at(path string) (metastore.Tenant, bool) {
	if rest := n.from(warehouse.URI(path)); len(rest) > 0 && rest[0].Location == warehouse.URI(path) {
		return rest[0], true
	}
	return metastore.Tenant{}, false
}

// under returns a neighbour whose location lies strictly under the path.
func (n neighbours) under(path string) (metastore.Tenant, bool) {
	prefix := strings.TrimSuffix(warehouse.URI(path), "/") + "/"
	if rest := n.from(prefix); len(rest) > 0 && strings.HasPrefix(rest[0].Location, prefix) {
		return rest[0], true
	}
	return metastore.Tenant{}, false
}

func (n neighbours) within(path string) (metastore.Tenant, bool) {
	if tenant, found := n.at(path); found {
		return tenant, true
	}
	return n.under(path)
}

func occupied(verb, path string, by metastore.Tenant) error {
	what := "a folder that the server was started with"
	switch {
	case by.Partition != "":
		what = "partition " + by.Partition + " of table " + by.Database + "." + by.Table
	case by.Table != "":
		what = "table " + by.Database + "." + by.Table
	case by.Database != "":
		what = "database " + by.Database
	}
	return invalid("Cannot %s %s: it holds %s, at %s", verb, warehouse.URI(path), what, by.Location)
}

// entries lists a folder as it is now, unless planned steps make that moot. Staging folders are left out.
func (ch *change) entries(folder string) ([]fs.DirEntry, error) {
	if ch.isFresh(folder) {
		return nil, nil
	}
	entries, err := ch.readDir(folder)
	if warehouse.IsMissing(err) {
		return nil, nil
	}
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), warehouse.StagingPrefix) }), err
}

// discard plans the deletion of a path, except for the folders of neighbours and an allowed root itself.
// What goes is staged under home if the path is strictly inside it, and otherwise beside itself.
func (ch *change) discard(path, home string, others neighbours) error {
	if _, shared := others.at(path); shared {
		return nil
	}
	if _, holdsOthers := others.under(path); !holdsOthers && !slices.Contains(ch.warehouse.Roots(), path) {
		if home == "" || path == home || !warehouse.Within(path, home) {
			home = filepath.Dir(path)
		}
		return ch.trash(path, home)
	}
	entries, err := ch.entries(path)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = ch.discard(filepath.Join(path, entries[i].Name()), home, others)
	}
	return err
}

// A site is a table's folder and the neighbours in it, looked up once for a statement on many partitions.
type site struct {
	table  *metastore.Table
	path   string
	mine   func(metastore.Tenant) bool
	others neighbours
}

// siteOf returns the site of a table for a statement on the named partitions, or on the table itself if there are none.
func (c *Catalog) siteOf(ctx context.Context, t *metastore.Table, partitions []string) (*site, error) {
	named := map[string]bool{"": true}
	for _, name := range partitions {
		named[name] = true
	}
	s := &site{table: t, mine: func(n metastore.Tenant) bool { return partOf(t)(n) && named[n.Partition] }}
	var err error
	if s.path, err = c.warehouse.ResolveStored(t.Location); err == nil {
		s.others, err = c.neighbours(ctx, s.path, t, s.mine)
	}
	return s, err
}

// folderOf returns the real path of a partition, or of the table if p is nil, and the neighbours to heed there.
func (c *Catalog) folderOf(ctx context.Context, s *site, p *metastore.Partition) (string, neighbours, error) {
	if p == nil {
		return s.path, s.others, nil
	}
	path, err := c.partitionPath(s.table, s.path, p)
	if err != nil || path == filepath.Join(s.path, p.Name) {
		return path, s.others, err
	}
	others, err := c.neighbours(ctx, path, nil, s.mine)
	return path, others, err
}

// partitionPath returns the real path of a partition of a table whose own is given.
func (c *Catalog) partitionPath(t *metastore.Table, tablePath string, p *metastore.Partition) (string, error) {
	if p.Location == t.PartitionLocation(p.Name) {
		return c.warehouse.ResolveUnder(tablePath, p.Name)
	}
	return c.warehouse.ResolveStored(p.Location)
}
