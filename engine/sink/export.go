package sink

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
)

// export has the engine write the target's files, and gives them Hive's names. It returns how many rows they have,
// or engine.ErrCannotExport, having staged none.
func (t *target) export(ctx context.Context, w *write, folder *catalog.Target) (rows int64, err error) {
	exporter, canExport := w.session.Engine.(engine.Exporter)
	delegator, canDelegate := t.format.(format.Delegator)
	if table := folder.Table(); !canExport || !canDelegate || t.buckets > 0 || table != nil && table.IsUpdatable() ||
		t.isDynamic() && isOrdered(t.input) || len(plan.Scans(t.input)) == 0 {
		return 0, engine.ErrCannotExport
	}
	files, err := exporter.Export(ctx, engine.Export{Input: t.input, Layout: t.layout, Format: t.format, NewFolder: folder.NewFolder})
	if err != nil {
		return 0, err
	}
	counts, err := measure(delegator, files)
	if err != nil {
		return 0, err
	}
	r := &router{write: w, target: t, folder: folder, partitions: map[string]*partition{}}
	places := make([]*partition, len(files))
	for i, file := range files {
		if counts[i].Count == 0 {
			continue
		}
		if places[i], err = r.partitionOf(file.Keys, 0); err != nil {
			return 0, err
		} else if places[i].format != t.format { // The rows join older ones, which are stored otherwise.
			return 0, engine.ErrCannotExport
		}
	}
	numbers := map[*partition]int{}
	for i, p := range places {
		if p == nil {
			continue
		}
		if err := w.countFile(); err != nil {
			return 0, err
		}
		if err := folder.Adopt(p.values, numbers[p], files[i].File, counts[i]); err != nil {
			return 0, err
		}
		numbers[p]++
		rows += counts[i].Count
	}
	return rows, nil
}

func measure(f format.Delegator, files []engine.ExportedFile) ([]catalog.Rows, error) {
	counts := make([]catalog.Rows, len(files))
	var readers errgroup.Group
	readers.SetLimit(4 * runtime.GOMAXPROCS(0))
	for i, file := range files {
		readers.Go(func() (err error) {
			defer hiveerr.Recover(&err)
			counts[i].Count, counts[i].RawSize, err = f.Measure(file.File)
			return err
		})
	}
	return counts, readers.Wait()
}
