package scan

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
)

// List gives a pruned scan its files, in a group for each run of partitions that are stored alike.
func List(ctx context.Context, s *task.Session, scan *plan.Scan) error {
	if scan.Groups != nil {
		return nil
	}
	partitions := scan.Partitions
	if len(scan.Table.PartitionKeys) == 0 {
		partitions = []*metastore.Partition{scan.Table.AsPartition()}
	}
	if len(partitions) == 0 {
		return task.CheckPlain(scan.Table)
	}
	if scan.Table.IsTransactional() {
		return listSnapshot(ctx, s, scan, partitions)
	}
	files, err := listEach(ctx, partitions, s.Catalog.Warehouse().Until(ctx).DataFiles)
	if err != nil {
		return err
	}
	return addGroups(s, scan, partitions, files)
}

func addGroups(s *task.Session, scan *plan.Scan, partitions []*metastore.Partition, files [][]format.File) (err error) {
	for start, end := 0, 0; err == nil && start < len(partitions); start = end {
		for end < len(partitions) && readAlike(partitions[start].Storage, partitions[end].Storage) {
			end++
		}
		err = addGroup(s, scan, partitions[start:end], files[start:end])
	}
	return err
}

func listEach[T any](ctx context.Context, partitions []*metastore.Partition, list func(location string) (T, error)) ([]T, error) {
	files := make([]T, len(partitions))
	workers := min(runtime.GOMAXPROCS(0), len(partitions))
	if slices.ContainsFunc(partitions, func(p *metastore.Partition) bool { return warehouse.NamesRemote(p.Location) }) {
		workers = min(warehouse.Requests, len(partitions))
	}
	group, ctx := errgroup.WithContext(ctx)
	for worker := range workers {
		group.Go(func() (err error) {
			defer hiveerr.Recover(&err)
			for i := worker; i < len(partitions) && err == nil; i += workers {
				if err = context.Cause(ctx); err == nil {
					files[i], err = list(partitions[i].Location)
				}
			}
			return err
		})
	}
	return files, group.Wait()
}

func readAlike(a, b *metastore.Storage) bool {
	return a == b || a.InputFormat == b.InputFormat && a.SerDe == b.SerDe && maps.Equal(a.SerDeParameters, b.SerDeParameters) &&
		slices.Equal(a.Columns, b.Columns)
}

func addGroup(s *task.Session, scan *plan.Scan, partitions []*metastore.Partition, files [][]format.File) (err error) {
	var group plan.FileGroup
	if group.Layout, group.Format, err = s.Format(scan.Table, partitions[0].Storage); err != nil {
		return err
	}
	for i := range partitions {
		for _, file := range files[i] {
			group.Files = append(group.Files, plan.ScanFile{File: file, Partition: i})
		}
	}
	if len(group.Files) == 0 {
		return nil
	}
	group.PartitionValues, err = partitionValues(s, scan, len(partitions), func(i int) []string { return partitions[i].Values })
	scan.Groups = append(scan.Groups, group)
	return err
}
