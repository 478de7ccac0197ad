package metastore

import "context"

// Writes say which of a transactional table's write IDs are in use.
type Writes struct {
	Last    int64
	Aborted []int64 // in order
}

// Writes returns what has been written to a table.
func (s *Store) Writes(ctx context.Context, t *Table) (Writes, error) {
	return first(query(ctx, s, scanDocument[Writes], `SELECT document FROM writes WHERE table_id = ?`, t.ID))
}

// PutWrites replaces what is known of a table's writes.
func (tx *Tx) PutWrites(t *Table, writes Writes) {
	tx.exec(`REPLACE INTO writes VALUES (?, ?)`, t.ID, tx.encode(writes))
}

// A CompactionState is how far a compaction has come, in Hive's words.
type CompactionState string

// The states of a compaction. The last four are final.
const (
	Initiated        CompactionState = "initiated"
	Working          CompactionState = "working"
	ReadyForCleaning CompactionState = "ready for cleaning"
	Succeeded        CompactionState = "succeeded"
	Failed           CompactionState = "failed"
	Refused          CompactionState = "refused"
	Aborted          CompactionState = "aborted"
)

// A Compaction is a request to merge the folders of a transactional table or partition.
type Compaction struct {
	ID                         int64
	Database, Table, Partition string
	Major, Manual              bool
	State                      CompactionState
	Pool                       string
	Properties                 map[string]string

	Enqueued, Started, Ended int64 // milliseconds since 1970
	Transaction, LastWrite   int64
	Error                    string
}

// A table's name is looked up, so that its compactions follow a rename.
const selectCompactions = `SELECT json_set(c.document, '$.ID', c.id, '$.Database', t.db, '$.Table', t.name)
	FROM compactions c JOIN tables t ON t.id = c.table_id `

// Compactions returns those that are in a state, or all if it is empty, oldest first.
func (s *Store) Compactions(ctx context.Context, state CompactionState) ([]*Compaction, error) {
	if state == "" {
		return query(ctx, s, scanDocument[*Compaction], selectCompactions+`ORDER BY c.id`)
	}
	return query(ctx, s, scanDocument[*Compaction], selectCompactions+`WHERE c.state = ? ORDER BY c.id`, state)
}

// CompactionsOf returns those of a partition, or of the table if that name is empty, oldest first.
func (s *Store) CompactionsOf(ctx context.Context, t *Table, partition string) ([]*Compaction, error) {
	return query(ctx, s, scanDocument[*Compaction], selectCompactions+`WHERE c.table_id = ? AND c.part = ? ORDER BY c.id`, t.ID, partition)
}

// Compaction looks up a compaction.
func (s *Store) Compaction(ctx context.Context, id int64) (*Compaction, error) {
	return first(query(ctx, s, scanDocument[*Compaction], selectCompactions+`WHERE c.id = ?`, id))
}

// keptCompactions is how many compactions of a partition are remembered in each state: Hive's default.
const keptCompactions = 3

// InsertCompaction adds a compaction of a table, and sets its ID.
func (tx *Tx) InsertCompaction(t *Table, c *Compaction) {
	c.ID = tx.insert(`INSERT INTO compactions VALUES (NULL, ?, ?, ?, ?) RETURNING id`, t.ID, c.Partition, c.State, tx.encode(c))
}

// UpdateCompaction replaces a compaction, and forgets the oldest of its partition that are in the same state.
func (tx *Tx) UpdateCompaction(c *Compaction) {
	tx.exec(`UPDATE compactions SET state = ?, document = ? WHERE id = ?`, c.State, tx.encode(c), c.ID)
	tx.exec(`DELETE FROM compactions WHERE id IN (SELECT old.id FROM compactions old JOIN compactions new USING (table_id, part, state)
		WHERE new.id = ? ORDER BY old.id DESC LIMIT -1 OFFSET ?)`, c.ID, keptCompactions)
}
