package scan

import (
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/format"
)

// takeSnapshot begins the statement's transaction if it scans a transactional table. That comes before pruning,
// so that every partition of a write that the snapshot sees is found.
func takeSnapshot(s *task.Session, scans []*plan.Scan) (err error) {
	if slices.ContainsFunc(scans, func(scan *plan.Scan) bool { return scan.Table.IsTransactional() }) {
		_, err = s.Catalog.Begin()
	}
	return err
}

// listSnapshot is List for the partitions of a transactional table.
func listSnapshot(ctx context.Context, s *task.Session, scan *plan.Scan, partitions []*metastore.Partition) error {
	for _, property := range []string{"acid.fetch.deleted.rows", "insertonly.fetch.bucketid"} {
		if strings.EqualFold(scan.Table.Storage.SerDeParameters[property], "true") {
			return hiveerr.Unsupported("The table property %s", property)
		}
	}
	snapshot, err := s.Catalog.Snapshot(ctx, scan.Table)
	if err != nil {
		return err
	}
	directories, err := listEach(ctx, partitions, func(location string) (*acid.Directory, error) {
		return acid.List(s.Catalog.Warehouse().Until(ctx), location, snapshot)
	})
	if err != nil {
		return err
	}
	files := make([][]format.File, len(partitions))
	for i, d := range directories {
		files[i] = d.Files()
	}
	if err := addGroups(s, scan, partitions, files); err != nil || !scan.Table.IsUpdatable() {
		return err
	}
	for i, column := range scan.Output {
		if column.Source == plan.FromRowID {
			scan.Output[i].Source, scan.Output[i].Index = plan.FromData, len(scan.Table.Storage.Columns)
		}
	}
	for i := range scan.Groups {
		group := &scan.Groups[i]
		group.Format = acid.NewTable(ctx, group.Layout, directories...)
		group.Layout.Columns = append(slices.Clip(group.Layout.Columns), acid.RowID)
	}
	return nil
}
