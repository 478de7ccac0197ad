package driver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
)

// lockTarget finds the database, table or partition that a statement names.
func lockTarget(ctx context.Context, s *task.Session, target syntax.Target) (lock.Object, error) {
	if target.Table.Name.Name == "" {
		_, err := s.Catalog.Database(ctx, target.Database.Name)
		return lock.Object{Database: target.Database.Name}, err
	}
	table, err := s.Catalog.Table(ctx, cmp.Or(target.Table.Database.Name, s.Database), target.Table.Name.Name)
	if err != nil {
		return lock.Object{}, err
	}
	object := scan.LockObject(task.Table(table))
	if len(target.Partition) == 0 {
		return object, nil
	}
	values := make([]string, len(table.PartitionKeys))
	for i, key := range table.PartitionKeys {
		at := slices.IndexFunc(target.Partition, func(p syntax.PartitionValue) bool { return strings.EqualFold(p.Key.Name, key.Name) })
		if at < 0 || target.Partition[at].Value == nil {
			break
		}
		if values[i], err = s.Analyzer.PartitionValue(ctx, target.Partition[at].Value, key); err != nil {
			return object, err
		}
	}
	if len(values) != len(target.Partition) || slices.Contains(values, "") {
		return object, hiveerr.PartitionNotFound.New("give a value for each of the partition keys of %s", table.QualifiedName())
	}
	object.Partition = table.PartitionName(values)
	_, err = s.Catalog.Partition(ctx, table, values)
	return object, err
}

func (x *Execution) explicitLock(ctx context.Context, s *task.Session, st *syntax.Lock) (*task.Statement, error) {
	if manager, _ := s.Settings.Lookup("hive.txn.manager"); strings.HasSuffix(manager, ".DbTxnManager") {
		return nil, hiveerr.NoExplicitLocks.New("%s", manager)
	}
	object, err := lockTarget(ctx, s, st.Target)
	if err != nil {
		return nil, err
	}
	kind := "TABLE"
	if object.Table == "" {
		kind = "DATABASE"
	}
	if st.Unlock {
		return task.Do("UNLOCK"+kind, "Unlock "+object.String(), func(ctx context.Context) error { return s.Catalog.Unlock(ctx, object) }), nil
	}
	claim := lock.Claim{Object: object, Mode: lock.Shared}
	if st.Exclusive {
		claim.Mode = lock.Exclusive
	}
	return task.Do("LOCK"+kind, "Lock "+object.String(), func(ctx context.Context) error {
		return s.Catalog.Lock(ctx, x.request([]lock.Claim{claim}))
	}), nil
}

func showLocks(ctx context.Context, s *task.Session, st *syntax.ShowLocks) (*task.Statement, error) {
	var within lock.Object
	if st.Database.Name != "" || st.Table.Name.Name != "" {
		var err error
		if within, err = lockTarget(ctx, s, st.Target); err != nil {
			return nil, err
		}
	}
	columns := task.TextColumns("tab_name", "mode")
	return task.Show("SHOWLOCKS", "Show locks", columns, func(context.Context) (*batch.Batch, error) {
		locks := s.Catalog.Locks().List()
		slices.SortStableFunc(locks, func(a, b lock.Status) int { return strings.Compare(a.Object.String(), b.Object.String()) })
		rows := batch.New(columns, 0)
		for _, l := range locks {
			if cmp.Or(within.Database, l.Database) == l.Database && cmp.Or(within.Table, l.Table) == l.Table && cmp.Or(within.Partition, l.Partition) == l.Partition {
				addLock(rows, l, st.Extended)
			}
		}
		return rows, nil
	}), nil
}

// addLock adds a lock's row and, as Hive does, a row with no mode for each of its details.
func addLock(rows *batch.Batch, l lock.Status, extended bool) {
	lines := []string{l.Object.String()}
	mode, origin := l.Mode.String(), "IMPLICIT"
	if l.Waiting {
		mode += " (WAITING)"
	}
	if l.Explicit {
		origin = "EXPLICIT"
	}
	if extended {
		lines = append(lines, "LOCK_QUERYID:"+l.QueryID, fmt.Sprint("LOCK_TIME:", l.Since.UnixMilli()), "LOCK_MODE:"+origin, "LOCK_QUERYSTRING:"+l.Statement)
	}
	names, modes := rows.Columns[0], rows.Columns[1]
	for i, line := range lines {
		row := names.Grow(1)
		modes.Grow(1)
		if names.Strings[row], modes.Strings[row] = line, mode; i > 0 {
			modes.SetNull(row)
		}
	}
	rows.Len = names.Len
}
