package catalog

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/formats"
)

// normalizeTransactional spells a table's transactional parameters in one way, and checks that it can be what they say.
func normalizeTransactional(t *metastore.Table) error {
	for key, value := range maps.Clone(t.Parameters) {
		if lower := strings.ToLower(key); lower == metastore.Transactional || lower == metastore.TransactionalProperties {
			delete(t.Parameters, key)
			t.Parameters[lower] = strings.ToLower(value)
		}
	}
	switch value, stated := t.Parameters[metastore.Transactional]; {
	case !stated || value == "false":
		delete(t.Parameters, metastore.Transactional)
		return nil
	case value != "true":
		return invalid("'transactional' property of TBLPROPERTIES may only have value 'true': %s", t.QualifiedName())
	}
	kind := cmp.Or(t.Parameters[metastore.TransactionalProperties], "default")
	t.Parameters[metastore.TransactionalProperties] = kind
	switch {
	case t.IsUpdatable() && (t.Storage.InputFormat != formats.ORCInput || t.Storage.OutputFormat != formats.ORCOutput):
		return invalid("The table must be stored using an ACID compliant format (such as ORC): %s", t.QualifiedName())
	case t.Type == metastore.ExternalTable || t.Is(external):
		return invalid("%s cannot be declared transactional because it's an external table", t.QualifiedName())
	case kind != "default" && kind != "insert_only":
		return invalid("Invalid transactional properties specified for %s: unknown value %s for transactional_properties", t.QualifiedName(), kind)
	case t.IsUpdatable() && len(t.Storage.SortColumns) > 0:
		return invalid("Table %s cannot support full ACID functionality since it is sorted.", t.QualifiedName())
	case t.IsUpdatable() && t.Storage.Buckets > acid.MaxBucket+1:
		return invalid("Table %s cannot be transactional with more than %d buckets", t.QualifiedName(), acid.MaxBucket+1)
	}
	return nil
}

// firstConvertedWrite is where Hive starts the write IDs of a table that comes to have ROW__ID.
const firstConvertedWrite = 10_000_000

// convert checks an alteration of a table that is transactional before it or after, and plans what goes with it.
func (ch *change) convert(ctx context.Context, old, t *metastore.Table) error {
	switch {
	case old.IsTransactional() && !t.IsTransactional():
		return refuse(ErrInvalid, hiveerr.AlterRefused, "TBLPROPERTIES with 'transactional'='true' cannot be unset: %s", t.QualifiedName())
	case old.IsUpdatable() && !t.IsUpdatable():
		return refuse(ErrInvalid, hiveerr.AlterRefused, "TBLPROPERTIES with 'transactional_properties' cannot be altered after the table is created")
	case !t.IsTransactional() || old.IsTransactional() && old.IsUpdatable() == t.IsUpdatable():
		return nil
	}
	partitions, err := ch.Folders(ctx, old)
	if err != nil {
		return err
	}
	var last int64
	if t.IsUpdatable() {
		if err := ch.checkOriginals(t, partitions); err != nil {
			return err
		}
		if !old.IsTransactional() {
			last = firstConvertedWrite
		}
	}
	return ch.adopt(ctx, t, metastore.Writes{Last: last}, partitions...)
}

// Folders returns a table's partitions, or one that stands for a table without any keys.
func (c *Catalog) Folders(ctx context.Context, t *metastore.Table) ([]*metastore.Partition, error) {
	if len(t.PartitionKeys) == 0 {
		return []*metastore.Partition{t.AsPartition()}, nil
	}
	return c.Partitions(ctx, t, nil)
}

var originalName = regexp.MustCompile(`^\d+_\d+(_copy_\d+)?$`)

// checkOriginals refuses files that Hive could not give ROW__ID, or that would no longer be read as they are now.
func (c *Catalog) checkOriginals(t *metastore.Table, partitions []*metastore.Partition) error {
	for _, p := range partitions {
		if p.Storage.InputFormat != formats.ORCInput {
			return invalid("The table must be stored using an ACID compliant format (such as ORC): %s/%s", t.QualifiedName(), p.Name)
		}
		files, err := c.warehouse.DataFiles(p.Location)
		if err != nil {
			return err
		}
		for _, file := range files {
			if !originalName.MatchString(filepath.Base(file.Path)) {
				return invalid("Unexpected data file name format. Cannot convert %s to transactional table. File: %s", t.QualifiedName(), file.Path)
			}
		}
	}
	return nil
}

// adopt has a transactional table count as its own some writes, and those whose folders lie in some partitions.
func (ch *change) adopt(ctx context.Context, t *metastore.Table, writes metastore.Writes, partitions ...*metastore.Partition) error {
	if !t.IsTransactional() {
		return nil
	}
	write, transaction, err := ch.newest(partitions)
	if writes.Last = max(writes.Last, write); writes.Last == 0 || err != nil {
		return err
	}
	m := &ch.transactions
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := ch.reserveLocked(transaction); err != nil {
		return err
	}
	l := &ledger{} // That of a new table is read when it is first needed.
	if t.ID != 0 {
		if l, err = ch.ledgerLocked(ctx, t); err != nil {
			return err
		}
	}
	writes.Last = max(writes.Last, l.Last)
	writes.Aborted = slices.Compact(slices.Sorted(slices.Values(slices.Concat(writes.Aborted, l.Aborted))))
	ch.edit(t, func(tx *metastore.Tx) { tx.PutWrites(t, writes) })
	ch.afterwards = append(ch.afterwards, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		l.Last, l.Aborted = max(l.Last, writes.Last), writes.Aborted
	})
	return nil
}

func (c *Catalog) newest(partitions []*metastore.Partition) (write, transaction int64, err error) {
	for _, p := range partitions {
		w, t, err := acid.Newest(c.warehouse, p.Location)
		if err != nil {
			return 0, 0, err
		}
		write, transaction = max(write, w), max(transaction, t)
	}
	return write, transaction, nil
}

// AdoptWrites gives a transactional table that came from another metastore the write IDs that it had there.
func (c *Catalog) AdoptWrites(ctx context.Context, t *metastore.Table, writes metastore.Writes) error {
	return c.applyTo(ctx, t, func(ch *change, t *metastore.Table) error { return ch.adopt(ctx, t, writes) })
}

// repairWrites adopts the writes in folders that a repair has found. As in Hive, a table that has been written
// here takes no newer ones, since they cannot be of the same history.
func (ch *change) repairWrites(ctx context.Context, t *metastore.Table, found []*metastore.Partition) error {
	if !t.IsTransactional() {
		return nil
	}
	if len(t.PartitionKeys) == 0 {
		found = []*metastore.Partition{t.AsPartition()}
	}
	known, err := ch.storeOf(t).Writes(ctx, t)
	if err != nil {
		return err
	}
	write, _, err := ch.newest(found)
	if known.Last > 0 && write > known.Last {
		return invalid("The maximum writeId %d in table %s is greater than the maximum allocated in the metastore %d", write, t.Name, known.Last)
	}
	if err != nil || len(t.PartitionKeys) > 0 { // Adding partitions adopts their writes.
		return err
	}
	return ch.adopt(ctx, t, metastore.Writes{}, found...)
}

// forgetWrites plans to free the ledger of a table that is dropped.
func (ch *change) forgetWrites(t *metastore.Table) {
	key := tableID{ch.storeOf(t), t.ID}
	ch.afterwards = append(ch.afterwards, func() {
		ch.transactions.mu.Lock()
		defer ch.transactions.mu.Unlock()
		delete(ch.transactions.ledgers, key)
	})
}
