package transaction

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/acid"
)

// An initiator looks at what has been written since its last check, and at its first at every transactional table.
type initiator struct {
	*compactor
	surveyed bool
	retries  []lock.Object
}

func (m *initiator) check(ctx context.Context) (err error) {
	objects := append(m.Catalog.TakeWritten(), m.retries...)
	if m.retries = nil; !m.surveyed {
		objects, err = m.everything(ctx)
		m.surveyed = err == nil
	}
	for _, object := range objects {
		failure := m.visit(ctx, object, func(ctx context.Context, t *metastore.Table, p *metastore.Partition) error {
			return m.consider(ctx, object, t, p)
		})
		if err = errors.Join(err, failure); failure != nil && !slices.Contains(m.retries, object) {
			m.retries = append(m.retries, object)
		}
	}
	return err
}

// everything holds one database's tables in memory at a time.
func (m *initiator) everything(ctx context.Context) (objects []lock.Object, err error) {
	databases, err := m.Catalog.DatabaseNames(ctx)
	for i := 0; i < len(databases) && err == nil; i++ {
		objects, err = m.appendDatabase(ctx, objects, databases[i])
	}
	return objects, err
}

func (m *initiator) appendDatabase(ctx context.Context, objects []lock.Object, database string) ([]lock.Object, error) {
	tables, err := m.Catalog.Tables(ctx, database)
	for _, t := range tables {
		if !t.IsTransactional() {
			continue
		}
		names := []string{""}
		if len(t.PartitionKeys) > 0 {
			if names, err = m.Catalog.PartitionNames(ctx, t, nil); err != nil {
				return nil, err
			}
		}
		for _, name := range names {
			objects = append(objects, lock.Object{Database: t.Database, Table: t.Name, Partition: name})
		}
	}
	return objects, err
}

func (m *initiator) consider(ctx context.Context, object lock.Object, t *metastore.Table, p *metastore.Partition) error {
	transaction := m.Catalog.NewTransaction(func(error) {})
	defer transaction.End()
	snapshot, err := m.Catalog.In(transaction).Snapshot(ctx, t)
	if err != nil {
		return err
	}
	d, err := acid.List(m.Catalog.Warehouse(), p.Location, snapshot)
	if err != nil {
		return err
	}
	if len(d.Obsolete) > 0 {
		m.markDirty(object)
	}
	major, due := m.thresholds(t).judge(d)
	if !due {
		return nil
	}
	if allowed, err := m.mayCompact(ctx, t, p); !allowed {
		return err
	}
	_, fresh, err := m.Catalog.RequestCompaction(ctx, t, metastore.Compaction{Partition: p.Name, Major: major})
	if !fresh { // The one under way may lack the latest writes.
		m.retries = append(m.retries, object)
	}
	return err
}

// mayCompact reports whether nobody has turned the table's compactions off, and its latest have not all failed.
func (m *initiator) mayCompact(ctx context.Context, t *metastore.Table, p *metastore.Partition) (bool, error) {
	database, err := m.Catalog.Database(ctx, t.Database)
	if err != nil || !settings.InitiatorOn.Get(m.Settings) || t.IsBorrowed() {
		return false, err
	}
	for _, parameters := range []map[string]string{database.Parameters, t.Parameters} {
		for key, value := range parameters {
			if strings.EqualFold(key, "no_auto_compaction") && strings.EqualFold(value, "true") {
				return false, nil
			}
		}
	}
	const mostFailures = 2 // Hive's default
	history, err := m.Catalog.CompactionsOf(ctx, t, p.Name)
	return err == nil && (len(history) < mostFailures ||
		slices.ContainsFunc(history[len(history)-mostFailures:], func(c *metastore.Compaction) bool { return c.State != metastore.Failed })), err
}

// thresholds say how many deltas, and how large beside their base, are too much.
type thresholds struct {
	count int64
	share float64
}

func (m *initiator) thresholds(t *metastore.Table) thresholds {
	const prefix = "compactorthreshold."
	limits := thresholds{settings.DeltaCountThreshold.Get(m.Settings), settings.DeltaShareThreshold.Get(m.Settings)}
	if count, err := strconv.ParseInt(t.Parameters[prefix+settings.DeltaCountThreshold.Name], 10, 64); err == nil {
		limits.count = count
	}
	if share, err := strconv.ParseFloat(t.Parameters[prefix+settings.DeltaShareThreshold.Name], 64); err == nil {
		limits.share = share
	}
	return limits
}

// judge says by Hive's rules whether a directory is due a compaction, and which.
func (limits thresholds) judge(d *acid.Directory) (major, due bool) {
	all := slices.Concat(deltas(d.Data), d.Deletes)
	var baseSize, deltaSize int64
	if len(d.Data) > len(deltas(d.Data)) {
		baseSize = d.Data[0].Size()
	}
	for _, part := range all {
		deltaSize += part.Size()
	}
	if baseSize > 0 && float64(deltaSize) > limits.share*float64(baseSize) {
		return true, true
	}
	return baseSize == 0, int64(len(all)) > limits.count
}
