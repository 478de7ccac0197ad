package duckdb

import (
	"context"
	"io"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

// What a file costs to open, in bytes read, and the least cost of a scan for which a probe can pay.
const (
	fileCost      = 64 << 10
	minProbedCost = 2 << 20
)

// prunedFiles has, for some scans, the files that are left to read.
type prunedFiles map[*plan.Scan][]scanFile

func (p prunedFiles) of(n *plan.Scan) []scanFile {
	files, pruned := p[n]
	for i := 0; !pruned && i < len(n.Groups); i++ {
		for _, file := range n.Groups[i].Files {
			files = append(files, scanFile{file, &n.Groups[i]})
		}
	}
	return files
}

// cost takes a scan of no data column, as for the latest partition, to read a tenth of its bytes.
func (p prunedFiles) cost(scans ...*plan.Scan) (bytes int64) {
	for _, n := range scans {
		share := int64(1)
		if !slices.ContainsFunc(n.Output, func(c plan.ScanColumn) bool { return c.Source == plan.FromData }) {
			share = 10
		}
		for _, file := range p.of(n) {
			bytes += (file.Size + fileCost) / share
		}
	}
	return bytes
}

// prune runs those of a plan's probes that cost much less than the scans that they may shorten.
func (e *Engine) prune(ctx context.Context, root plan.Node) prunedFiles {
	pruned := prunedFiles{}
	worthProbing := func(n *plan.Scan) bool { return len(n.Partitions) > 1 && pruned.cost(n) >= minProbedCost }
	if !slices.ContainsFunc(plan.Scans(root), worthProbing) {
		return pruned
	}
	for _, probe := range plan.Probes(root) {
		if !worthProbing(probe.Scan) || 4*pruned.cost(plan.Scans(probe.Over(&plan.Values{}))...) > pruned.cost(probe.Scan) {
			continue
		}
		// A probe also judges rows that the query might never reach, so its failure is not the query's.
		if files, err := e.passing(engine.WithProfiler(ctx, nil), probe, pruned); err == nil {
			pruned[probe.Scan] = files
		}
	}
	return pruned
}

// passing returns, in order, the files whose partition values pass the probe.
func (e *Engine) passing(ctx context.Context, probe plan.Probe, pruned prunedFiles) ([]scanFile, error) {
	files := pruned.of(probe.Scan)
	position := &plan.Column{ID: probeColumn, Type: types.BigInt}
	values := &plan.Values{Output: append(slices.Clip(probe.Keys), position), Rows: &batch.Batch{Len: len(files)}}
	for i, key := range probe.Keys {
		column := batch.NewVector(key.Type, 0)
		for _, file := range files {
			column.Append(file.group.PartitionValues.Columns[probe.Indexes[i]], file.Partition)
		}
		values.Rows.Columns = append(values.Rows.Columns, column)
	}
	positions := batch.NewVector(types.BigInt, len(files))
	for i := range files {
		positions.Ints[i] = int64(i)
	}
	values.Rows.Columns = append(values.Rows.Columns, positions)

	inOrder := &plan.Sort{Input: probe.Over(values), Keys: []plan.SortKey{{Expr: position}}}
	rows, err := e.run(ctx, plan.Keep(inOrder, []*plan.Column{position}), pruned)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var kept []scanFile
	for {
		b, err := rows.Next()
		if err == io.EOF { //nolint:errorlint // Next never wraps it.
			return kept, nil
		} else if err != nil {
			return nil, err
		}
		for _, i := range b.Columns[0].Ints {
			kept = append(kept, files[i])
		}
	}
}

// probeColumn is beyond the IDs of any statement's own columns.
const probeColumn = 1<<31 - 1
