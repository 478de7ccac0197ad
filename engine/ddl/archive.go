package ddl

import (
	"context"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

// refuseArchive returns Hive's error for an ARCHIVE or UNARCHIVE that it would refuse too, and else says that Skep
// has no Hadoop archives.
func (a alteration) refuseArchive(ctx context.Context, action *syntax.Archive) error {
	switch {
	case !a.enabled(settings.ArchiveEnabled):
		return hiveerr.ArchiveDisabled.New("")
	case len(action.Partitions) == 0:
		return hiveerr.ArchiveTable.New("")
	case len(action.Partitions) > 1 && action.Undo:
		return hiveerr.UnarchiveMany.New("")
	case len(action.Partitions) > 1:
		return hiveerr.ArchiveMany.New("")
	}
	spec, err := a.PartialSpec(ctx, a.table, action.Partitions[0])
	if err != nil {
		return err
	}
	for i, given := range action.Partitions[0] {
		if i >= len(spec) || given.Key.Name != a.table.PartitionKeys[i].Name {
			return hiveerr.SpecNotLeadingKeys.New("%s", describeSpec(a.table, spec))
		}
	}
	partitions, err := a.Catalog.Partitions(ctx, a.table, spec)
	switch {
	case err != nil:
		return err
	case len(partitions) == 0:
		return hiveerr.PartitionNotFound.New("%s", describeSpec(a.table, spec))
	case action.Undo && partitions[0].Parameters["is_archived"] != "true":
		return hiveerr.Semantic("Partition %s is not archived.", partitions[0].Name)
	}
	return hiveerr.Unsupported("Archiving a partition")
}
