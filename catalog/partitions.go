package catalog

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// PartitionNames lists in order the partitions that match a spec: a value for each of some leading keys,
// of which an empty one matches anything. It reads only the names that begin with the spec's first values.
func (c *Catalog) PartitionNames(ctx context.Context, t *metastore.Table, spec []string) ([]string, error) {
	if len(spec) > len(t.PartitionKeys) {
		return nil, invalid("Incorrect number of partition values. numPartKeys=%d, part_val=%d", len(t.PartitionKeys), len(spec))
	}
	leading := spec
	if gap := slices.Index(spec, ""); gap >= 0 {
		leading = spec[:gap]
	}
	prefix := t.PartitionName(leading)
	if len(leading) == len(t.PartitionKeys) {
		return c.storeOf(t).ExistingPartitions(ctx, t, []string{prefix})
	} else if prefix != "" {
		prefix += "/"
	}
	names, err := c.storeOf(t).PartitionNames(ctx, t, prefix)
	if !slices.ContainsFunc(spec[len(leading):], func(value string) bool { return value != "" }) {
		return names, err
	}
	return slices.DeleteFunc(names, func(name string) bool {
		values := warehouse.PartitionValues(name)[:len(spec)]
		return !slices.EqualFunc(spec, values, func(want, value string) bool { return want == "" || want == value })
	}), err
}

// Partitions returns the partitions that PartitionNames lists.
func (c *Catalog) Partitions(ctx context.Context, t *metastore.Table, spec []string) ([]*metastore.Partition, error) {
	names, err := c.PartitionNames(ctx, t, spec)
	if err != nil {
		return nil, err
	}
	return c.PartitionsByName(ctx, t, names)
}

// PartitionsByName returns in order those of the named partitions that exist.
func (c *Catalog) PartitionsByName(ctx context.Context, t *metastore.Table, names []string) ([]*metastore.Partition, error) {
	if len(names) == 0 {
		return nil, nil
	}
	return c.storeOf(t).Partitions(ctx, t, names)
}

// Partition returns a partition, or hiveerr.PartitionNotFound.
func (c *Catalog) Partition(ctx context.Context, t *metastore.Table, values []string) (*metastore.Partition, error) {
	if err := checkValues(t, values); err != nil {
		return nil, err
	}
	partitions, err := c.requirePartitions(ctx, t, []string{t.PartitionName(values)})
	if err != nil {
		return nil, err
	}
	return partitions[0], nil
}

// requirePartitions is PartitionsByName for partitions that must all exist.
func (c *Catalog) requirePartitions(ctx context.Context, t *metastore.Table, names []string) ([]*metastore.Partition, error) {
	partitions, err := c.PartitionsByName(ctx, t, names)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if _, found := slices.BinarySearchFunc(partitions, name, func(p *metastore.Partition, name string) int { return strings.Compare(p.Name, name) }); !found {
			return nil, refuse(ErrNotFound, hiveerr.PartitionNotFound, "%s", name)
		}
	}
	return partitions, nil
}

func checkValues(t *metastore.Table, values []string) error {
	if len(values) != len(t.PartitionKeys) || len(values) == 0 {
		return invalid("Table %s has %d partition keys, and %d values are given", t.QualifiedName(), len(t.PartitionKeys), len(values))
	}
	return nil
}

func partitionNames(partitions []*metastore.Partition) []string {
	names := make([]string, len(partitions))
	for i, p := range partitions {
		names[i] = p.Name
	}
	return names
}

// newPartition returns a partition as it will be stored. Its storage and location default to the table's.
func (c *Catalog) newPartition(t *metastore.Table, template *metastore.Partition) (*metastore.Partition, error) {
	if err := cmp.Or(checkValues(t, template.Values), c.checkWhitelist(template.Values)); err != nil {
		return nil, err
	}
	p := template.WithOwnParameters()
	p.Name, p.Storage = t.PartitionName(p.Values), cmp.Or(p.Storage, t.Storage)
	p.Values = warehouse.PartitionValues(p.Name)
	if standard := t.PartitionLocation(p.Name); p.Location == "" || p.Location == standard {
		p.Location = standard
		return p, nil
	}
	if t.Type == metastore.View {
		return nil, invalid("Cannot specify location for a view partition")
	}
	if t.Temporary && warehouse.Within(filepath.Clean(p.Location), t.Location) {
		path, err := c.warehouse.ResolveStored(p.Location)
		p.Location = warehouse.URI(path)
		return p, err
	}
	var err error
	_, p.Location, err = c.warehouse.Locate(p.Location)
	return p, err
}

// AddPartitions adds partitions, each of which needs only its values, and makes their folders.
// It returns those that it added. One that exists is an error unless ifNotExists is set.
func (c *Catalog) AddPartitions(ctx context.Context, t *metastore.Table, partitions []*metastore.Partition, ifNotExists bool) (added []*metastore.Partition, err error) {
	err = c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		added, err = ch.addPartitions(ctx, t, partitions, ifNotExists)
		return err
	})
	return added, err
}

func (ch *change) addPartitions(ctx context.Context, t *metastore.Table, templates []*metastore.Partition, ifNotExists bool) ([]*metastore.Partition, error) {
	partitions := make([]*metastore.Partition, len(templates))
	for i, template := range templates {
		var err error
		if partitions[i], err = ch.newPartition(t, template); err != nil {
			return nil, err
		}
	}
	existing, err := ch.storeOf(t).ExistingPartitions(ctx, t, partitionNames(partitions))
	if err != nil {
		return nil, err
	}
	taken := setOf(existing)
	var added []*metastore.Partition
	for _, p := range partitions {
		if taken[p.Name] && !ifNotExists {
			return nil, exists("Partition already exists: %s/%s", t.QualifiedName(), p.Name)
		} else if !taken[p.Name] {
			taken[p.Name], added = true, append(added, p)
			if p.CreateTime = ch.now; p.Parameters[lastDDLTime] == "" {
				ch.touch(p.Parameters)
			}
		}
	}
	if len(added) == 0 {
		return nil, nil
	}
	ch.announceTable("ADD_PARTITION", t, partitionNames(added)...)
	ch.edit(t, func(tx *metastore.Tx) { tx.PutPartitions(t, added) })
	if t.Location == "" {
		return added, nil
	}
	return added, cmp.Or(ch.establishPartitions(t, added), ch.adopt(ctx, t, metastore.Writes{}, added...))
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func (ch *change) establishPartitions(t *metastore.Table, partitions []*metastore.Partition) error {
	tablePath, err := ch.warehouse.ResolveStored(t.Location)
	if err != nil {
		return err
	}
	paths := make([]string, len(partitions))
	for i, p := range partitions {
		if paths[i], err = ch.partitionPath(t, tablePath, p); err != nil {
			return err
		}
	}
	if err := ch.listAhead(paths); err != nil {
		return err
	}
	for i, p := range partitions {
		if err := ch.mkdir(paths[i]); err != nil {
			return err
		}
		if _, err := ch.initialStatistics(p.Parameters, warehouse.URI(paths[i]), p.Storage, p.Location == t.PartitionLocation(p.Name)); err != nil {
			return err
		}
	}
	return nil
}

// AlterPartitions stores what alter makes of a copy of each named partition. Their values cannot change.
func (c *Catalog) AlterPartitions(ctx context.Context, t *metastore.Table, names []string, alter func(*metastore.Partition) error) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		partitions, err := c.requirePartitions(ctx, t, names)
		if err != nil {
			return err
		}
		for i, old := range partitions {
			p := old.Clone()
			if err := alter(p); err != nil {
				return err
			}
			if partitions[i], err = ch.revisePartition(t, old, p); err != nil {
				return err
			}
		}
		ch.announceTable("ALTER_PARTITION", t, partitionNames(partitions)...)
		ch.edit(t, func(tx *metastore.Tx) { tx.PutPartitions(t, partitions) })
		return ch.adopt(ctx, t, metastore.Writes{}, partitions...)
	})
}

func (ch *change) revisePartition(t *metastore.Table, old, altered *metastore.Partition) (p *metastore.Partition, err error) {
	p = altered.WithOwnParameters()
	p.Name, p.Values, p.CreateTime = old.Name, old.Values, old.CreateTime
	p.Location, p.Storage = cmp.Or(p.Location, old.Location), cmp.Or(p.Storage, old.Storage)
	if p.Location != old.Location {
		if p, err = ch.newPartition(t, p); err != nil {
			return nil, err
		}
	}
	if !ch.verbatim || p.Parameters[lastDDLTime] == "" {
		ch.touch(p.Parameters)
	}
	return p, ch.reviseBasicStatistics(old.Parameters, p.Parameters, p.Location, p.Location != old.Location)
}

// DropPartitions removes the named partitions, which must exist, and the files that their table owns.
func (c *Catalog) DropPartitions(ctx context.Context, t *metastore.Table, names []string, options DropOptions) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error { return ch.dropPartitions(ctx, t, names, options) })
}

// RepairPartitions adds and drops partitions as one change, and touches no file.
func (c *Catalog) RepairPartitions(ctx context.Context, t *metastore.Table, add []*metastore.Partition, drop []string) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error {
		if err := ch.repairWrites(ctx, t, add); err != nil {
			return err
		}
		_, err := ch.addPartitions(ctx, t, add, true)
		return cmp.Or(err, ch.dropPartitions(ctx, t, drop, DropOptions{KeepData: true}))
	})
}

func (ch *change) dropPartitions(ctx context.Context, t *metastore.Table, names []string, options DropOptions) error {
	partitions, err := ch.requirePartitions(ctx, t, names)
	if len(partitions) == 0 {
		return err
	}
	ch.announceTable("DROP_PARTITION", t, names...)
	ch.edit(t, func(tx *metastore.Tx) { tx.DeletePartitions(t, names) })
	if !t.OwnsData() || options.KeepData {
		return nil
	}
	s, err := ch.siteOf(ctx, t, names)
	if err != nil {
		return err
	}
	for _, p := range partitions {
		path, others, err := ch.folderOf(ctx, s, p)
		if err != nil {
			return err
		}
		if warehouse.Within(s.path, path) {
			continue // The table's own folder stays.
		}
		if err := ch.discard(path, s.path, others); err != nil {
			return err
		}
		ch.pruneParents(path, s.path)
	}
	return nil
}
