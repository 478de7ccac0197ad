package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// Commit publishes every target's files, with their new tables, partitions and statistics, or nothing.
func (w *Write) Commit(ctx context.Context) error {
	defer w.Abort()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended {
		return errEnded
	}
	if err := cmp.Or(w.includeUnwritten(ctx), w.placeInDeltas()); err != nil {
		return err
	}
	paths := make([]string, len(w.files))
	for i, f := range w.files {
		if f.out != nil {
			return fmt.Errorf("file %s is not finished", f.name)
		}
		paths[i] = f.path
	}
	if err := w.catalog.syncPaths(paths); err != nil {
		return err
	}
	return w.catalog.applyStaged(ctx, w.staging, w.claim, func(ch *change) error {
		p := &publication{change: ch, folders: map[string]*folder{}, tables: map[string]*writtenTable{}}
		return p.plan(ctx, w)
	})
}

// claim returns the tables that the write's commit alters.
func (w *Write) claim() *claim {
	c := newClaim()
	for _, target := range w.targets {
		if t := target.table; t != nil {
			c.addObject(t.Database, t.Name)
		}
	}
	return c
}

// A publication plans the commit of a write. Targets may share tables, and tables may share folders.
type publication struct {
	*change
	folders map[string]*folder       // by real path
	tables  map[string]*writtenTable // by name
}

type writtenTable struct {
	*metastore.Table
	partitions map[string]*metastore.Partition
}

// A folder is all that a write does to one directory.
type folder struct {
	path, home string
	files      []*File
	subfolders []string
	// replace empties the folder first, except of hidden files unless replaceHidden is set too.
	replace, replaceHidden bool
	// versioned is a transactional table's folder, from which only the cleaner removes anything.
	versioned bool
	// owners are the parameters of the tables and partitions that are kept here.
	owners []map[string]string
}

func (p *publication) plan(ctx context.Context, w *Write) error {
	for _, path := range w.consumed {
		if err := p.trash(path, filepath.Dir(path)); err != nil {
			return err
		}
	}
	for _, target := range w.targets {
		if err := p.addTarget(ctx, target); err != nil {
			return err
		}
	}
	// An outer folder goes first, in case replacing its contents removes an inner one.
	paths := slices.Sorted(maps.Keys(p.folders))
	if err := p.listAhead(paths); err != nil {
		return err
	}
	for _, path := range paths {
		if err := p.fill(p.folders[path]); err != nil {
			return err
		}
	}
	return p.commitWrites(w)
}

func (p *publication) addFolder(path string, target *Target, s *slot, owner map[string]string) {
	f := p.folders[path]
	if f == nil {
		f = &folder{path: path, home: s.home}
		p.folders[path] = f
	}
	f.files, f.subfolders = append(f.files, s.files...), append(f.subfolders, s.folders...)
	f.replace, f.replaceHidden = f.replace || target.options.Overwrite, f.replaceHidden || target.table == nil
	if f.versioned = target.isTransactional(); owner != nil && !target.options.Compact {
		f.owners = append(f.owners, owner)
	}
}

// checkDirectory refuses to replace the contents of a directory in which the catalog keeps anything, unless
// that is the directory itself, for an external table whose files are others' to manage.
func (c *Catalog) checkDirectory(ctx context.Context, path string) error {
	others, err := c.neighbours(ctx, path, nil, nobody)
	for _, tenant := range others {
		if tenant.Table != "" && tenant.Location == warehouse.URI(path) {
			if t, err := c.table(ctx, tenant.Database, tenant.Table); err != nil {
				return err
			} else if !t.OwnsData() {
				continue
			}
		}
		return occupied("overwrite", path, tenant)
	}
	return err
}

func (p *publication) addTarget(ctx context.Context, target *Target) error {
	if target.table == nil {
		p.addFolder(target.path, target, target.slots[""], nil)
		return p.checkDirectory(ctx, target.path)
	}
	t, err := p.writtenTable(ctx, target)
	if err != nil {
		return err
	}
	if err := p.dropUnwritten(ctx, t.Table, target); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(target.slots))
	if err := p.writtenPartitions(ctx, t, target, names); err != nil {
		return err
	}
	s := &site{table: t.Table, path: target.path}
	replacing := target.options.Overwrite && !target.options.Create && !t.IsTransactional()
	if replacing {
		if s, err = p.siteOf(ctx, t.Table, names); err != nil {
			return err
		}
	}
	for _, name := range names {
		path, owner, partition := s.path, t.Parameters, t.partitions[name]
		others := s.others
		if partition != nil && replacing {
			path, others, err = p.folderOf(ctx, s, partition)
		} else if partition != nil {
			path, err = p.partitionPath(t.Table, s.path, partition)
		}
		if err != nil {
			return err
		}
		if tenant, found := others.under(path); found {
			return occupied("overwrite", path, tenant)
		}
		if partition != nil {
			owner = partition.Parameters
		}
		if !t.Temporary && !target.options.Compact {
			p.touch(owner)
		}
		p.addFolder(path, target, target.slots[name], owner)
	}
	return nil
}

// event returns the type of event by which a change to existing rows is announced.
func (t *Target) event() string {
	if t.options.Compact {
		return "COMMIT_COMPACTION_EVENT"
	}
	return "INSERT"
}

// writtenTable returns the copy of a target's table that the commit stores.
func (p *publication) writtenTable(ctx context.Context, target *Target) (*writtenTable, error) {
	name := target.table.QualifiedName()
	if t := p.tables[name]; t != nil {
		return t, nil
	}
	t := &writtenTable{partitions: map[string]*metastore.Partition{}}
	p.tables[name] = t
	if target.options.Create {
		t.Table = target.table.Clone()
		if _, err := p.Database(ctx, t.Database); err != nil {
			return nil, err
		}
		if len(t.PartitionKeys) == 0 && !t.Temporary && p.gathersStatistics() {
			t.Parameters[numErasureCoded] = "0"
		}
		return t, cmp.Or(p.createTable(ctx, t.Table), p.checkHasNoData(t.Table, target.options))
	}
	old, err := p.current(ctx, target.table)
	if err != nil {
		return nil, err
	}
	if old.Location != target.table.Location {
		return nil, invalid("Table %s was moved while it was written", name)
	}
	if t.Table = old.Clone(); len(t.PartitionKeys) == 0 {
		p.announceTable(target.event(), t.Table)
		p.edit(old, func(tx *metastore.Tx) { tx.UpdateTable(old, t.Table, false) })
	}
	return t, nil
}

// writtenPartitions adds to a written table the copies of a target's partitions that the commit stores.
func (p *publication) writtenPartitions(ctx context.Context, t *writtenTable, target *Target, names []string) (err error) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" || t.partitions[name] != nil })
	var written []*metastore.Partition
	if !target.options.Create {
		if written, err = p.PartitionsByName(ctx, t.Table, names); err != nil {
			return err
		}
	}
	for _, partition := range written {
		t.partitions[partition.Name], partition.Storage = partition, target.slots[partition.Name].storage
	}
	existing := len(written)
	for _, name := range names {
		if t.partitions[name] == nil {
			partition := target.slots[name].partition.WithOwnParameters()
			partition.CreateTime = p.now
			t.partitions[name], written = partition, append(written, partition)
		}
	}
	if existing > 0 {
		p.announceTable(target.event(), t.Table, partitionNames(written[:existing])...)
	}
	if len(written) > existing {
		p.announceTable("ADD_PARTITION", t.Table, partitionNames(written[existing:])...)
	}
	p.edit(t.Table, func(tx *metastore.Tx) { tx.PutPartitions(t.Table, written) })
	return nil
}

// fill plans the steps that give a folder its new contents, and its owners' statistics.
func (p *publication) fill(f *folder) error {
	taken, visible, err := p.clear(f)
	if err != nil {
		return err
	}
	if err := p.recount(f, visible); err != nil {
		return err
	}
	for _, name := range append(f.subfolders, "") {
		if err := p.mkdir(filepath.Join(f.path, name)); err != nil {
			return err
		}
	}
	copies := map[string]int{}
	for _, file := range f.files {
		name := file.name
		for taken[name] {
			copies[file.name]++
			name = warehouse.CopyName(file.name, copies[file.name])
		}
		taken[name] = true
		path := filepath.Join(f.path, name)
		if err := p.checkFree(path, name); err != nil {
			return err
		}
		p.move(file.path, path)
	}
	return nil
}

// checkFree readies the subfolder, if any, of a file to be published under a name that its folder's listing lacks.
func (p *publication) checkFree(path, name string) error {
	if !strings.Contains(name, "/") {
		return nil
	}
	if found, err := p.exists(path); found || err != nil {
		return cmp.Or(err, exists("File %s already exists", warehouse.URI(path)))
	}
	return p.mkdir(filepath.Dir(path))
}

// clear plans the removal of what a folder loses. It returns the names that stay, and how many of them readers see.
func (p *publication) clear(f *folder) (staying map[string]bool, visible int64, err error) {
	entries, err := p.entries(f.path)
	staying = make(map[string]bool, len(entries))
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		path, hidden := filepath.Join(f.path, name), warehouse.Hidden(name)
		if f.replace && f.versioned {
			staying[name] = true
		} else if f.replace && (!hidden || f.replaceHidden) {
			err = p.trash(path, f.home)
		} else if staying[name] = true; !hidden {
			visible++
		}
	}
	return staying, visible, err
}

// recount sets the statistics of a folder's owners, given how many old entries stay in it.
func (p *publication) recount(f *folder, staying int64) (err error) {
	for _, parameters := range f.owners {
		now := contents{}
		if staying > 0 {
			if now = readContents(parameters); now.files < 0 || now.files != staying && !f.versioned { // Others have added or removed files.
				if now, err = p.countListed(f.path); err != nil {
					return err
				}
			}
		}
		for _, file := range f.files {
			now = now.with(file)
		}
		if !p.gathersStatistics() {
			now.rows = UnknownRows
		}
		if len(f.files) > 0 || f.replace {
			delete(parameters, statsAccurate)
		}
		now.store(parameters)
	}
	return nil
}
