package catalog

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse/acid"
)

// A Transaction sees every transactional table as it stood at one moment, and keeps the cleaner from those files.
// It begins when it first reads or writes such a table, so other statements pay nothing for it.
type Transaction struct {
	manager *transactions
	user    string
	stop    func(cause error)

	// The manager's mutex guards these.
	id                        int64 // 0 until it begins
	commits                   int64 // how many it sees
	started, heartbeat        time.Time
	committed, aborted, ended bool
}

// transactions is the transaction manager. It lives in memory: a write that has not committed leaves no file
// after a crash, so that only the IDs in use must be stored.
type transactions struct {
	mu       sync.Mutex
	open     map[int64]*Transaction
	last     int64 // the newest ID
	reserved int64 // the highest ID that the store knows may be in use
	commits  int64
	// recent are the commits that some open transaction does not see, oldest first.
	recent  []recentCommit
	ledgers map[tableID]*ledger
}

type recentCommit struct {
	number, transaction int64
	writes              map[*ledger]int64
}

type tableID struct {
	store *metastore.Store
	id    int64
}

// A ledger is a table's writes.
type ledger struct {
	metastore.Writes
	open []int64
}

const (
	reservedTransactions metastore.NoteKind[int64] = "transactions"
	// reservation is how many transaction IDs are set aside at a time, so that readers seldom write.
	reservation = 10_000
)

func (c *Catalog) restoreTransactions(ctx context.Context) error {
	m := &c.transactions
	m.open, m.ledgers = map[int64]*Transaction{}, map[tableID]*ledger{}
	reserved, err := reservedTransactions.All(ctx, c.store)
	if len(reserved) > 0 {
		m.last, m.reserved = reserved[0], reserved[0]
	}
	return err
}

// NewTransaction returns a transaction for the view's user, which must be ended. If another aborts it, stop is called.
func (c *Catalog) NewTransaction(stop func(cause error)) *Transaction {
	return &Transaction{manager: &c.transactions, user: c.user, stop: stop}
}

// In returns the same view, reading and writing in a transaction.
func (c *Catalog) In(t *Transaction) *Catalog {
	view := *c
	view.transaction = t
	return &view
}

// Begin begins the view's transaction, if it has not begun, and returns its ID.
func (c *Catalog) Begin() (int64, error) {
	c.transactions.mu.Lock()
	defer c.transactions.mu.Unlock()
	if err := c.beginLocked(); err != nil {
		return 0, err
	}
	return c.transaction.id, nil
}

func (c *Catalog) beginLocked() error {
	m, t := &c.transactions, c.transaction
	switch {
	case t == nil || t.ended:
		return errors.New("a transactional table is used outside a transaction")
	case t.aborted:
		return t.abortion()
	case t.id != 0:
		return nil
	}
	if err := c.reserveLocked(m.last + 1); err != nil {
		return err
	}
	now := time.Now()
	t.id, t.commits, t.started, t.heartbeat = m.last, m.commits, now, now
	m.open[t.id] = t
	return nil
}

// reserveLocked makes the transaction IDs up to one used.
func (c *Catalog) reserveLocked(id int64) error {
	m := &c.transactions
	if id > m.reserved {
		err := c.store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) { reservedTransactions.Put(tx, "", id+reservation) })
		if err != nil {
			return err
		}
		m.reserved = id + reservation
	}
	m.last = max(m.last, id)
	return nil
}

func (t *Transaction) abortion() error {
	return hiveerr.TransactionAborted.New("%d. Reason: ABORT TRANSACTIONS", t.id)
}

// End frees the transaction's snapshot. It may be called more than once.
func (t *Transaction) End() {
	m := t.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	if t.ended = true; t.id == 0 {
		return
	}
	delete(m.open, t.id)
	seen := m.seenByAll()
	m.recent = slices.DeleteFunc(m.recent, func(c recentCommit) bool { return c.number <= seen })
}

// seenByAll returns how many commits every open transaction sees.
func (m *transactions) seenByAll() int64 {
	seen := m.commits
	for _, t := range m.open {
		seen = min(seen, t.commits)
	}
	return seen
}

// Heartbeat records that the transaction's client is alive.
func (t *Transaction) Heartbeat() {
	t.manager.mu.Lock()
	defer t.manager.mu.Unlock()
	t.heartbeat = time.Now()
}

func (c *Catalog) ledgerLocked(ctx context.Context, t *metastore.Table) (*ledger, error) {
	key := tableID{c.storeOf(t), t.ID}
	if l := c.transactions.ledgers[key]; l != nil {
		return l, nil
	}
	writes, err := key.store.Writes(ctx, t)
	if err != nil {
		return nil, err
	}
	c.transactions.ledgers[key] = &ledger{Writes: writes}
	return c.transactions.ledgers[key], nil
}

// Snapshot returns what the view's transaction sees of a table.
func (c *Catalog) Snapshot(ctx context.Context, t *metastore.Table) (s acid.Snapshot, err error) {
	err = c.withLedger(ctx, t, func(l *ledger) error {
		if err := c.beginLocked(); err != nil {
			return err
		}
		s = c.transactions.snapshot(l, c.transaction.commits)
		return nil
	})
	return s, err
}

// snapshotBounds returns what every transaction, open or to come, sees of a table, and what a new one would.
func (c *Catalog) snapshotBounds(ctx context.Context, t *metastore.Table) (oldest, newest acid.Snapshot, err error) {
	m := &c.transactions
	err = c.withLedger(ctx, t, func(l *ledger) error {
		oldest, newest = m.snapshot(l, m.seenByAll()), m.snapshot(l, m.commits)
		return nil
	})
	return oldest, newest, err
}

// withLedger calls read under the manager's mutex. A failed write leaves the ledger as if it had committed nothing,
// so its files are then put back if they are not yet.
func (c *Catalog) withLedger(ctx context.Context, t *metastore.Table, read func(*ledger) error) error {
	c.transactions.mu.Lock()
	l, err := c.ledgerLocked(ctx, t)
	if err == nil {
		err = read(l)
	}
	c.transactions.mu.Unlock()
	return cmp.Or(err, c.settle())
}

// snapshot returns a table as it stood after a number of commits.
func (m *transactions) snapshot(l *ledger, commits int64) acid.Snapshot {
	s := acid.Snapshot{LastWrite: l.Last, Open: slices.Clone(l.open), Aborted: l.Aborted, LastTransaction: m.last}
	for id, t := range m.open {
		if !t.committed {
			s.OpenTransactions = append(s.OpenTransactions, id)
		}
	}
	for _, c := range m.recent {
		if c.number <= commits {
			continue
		}
		s.OpenTransactions = append(s.OpenTransactions, c.transaction)
		if write, found := c.writes[l]; found {
			s.Open = append(s.Open, write)
		}
	}
	slices.Sort(s.Open)
	slices.Sort(s.OpenTransactions)
	return s
}

// A TransactionStatus describes a transaction that has begun and not ended.
type TransactionStatus struct {
	ID                 int64
	User               string
	Started, Heartbeat time.Time
	Aborted            bool
}

// Transactions lists the open transactions in order, and returns the newest ID that has been given.
func (c *Catalog) Transactions() (open []TransactionStatus, last int64) {
	m := &c.transactions
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(m.open)) {
		t := m.open[id]
		open = append(open, TransactionStatus{id, t.user, t.started, t.heartbeat, t.aborted})
	}
	return open, m.last
}

// AbortTransactions stops the open transactions that have the IDs, and keeps them from committing.
func (c *Catalog) AbortTransactions(ids []int64) {
	var victims []*Transaction
	c.changing.Lock() // A commit that is under way ends first.
	c.transactions.mu.Lock()
	for _, id := range ids {
		if t := c.transactions.open[id]; t != nil && !t.aborted && !t.committed {
			t.aborted, victims = true, append(victims, t)
		}
	}
	c.transactions.mu.Unlock()
	c.changing.Unlock()
	for _, t := range victims {
		t.stop(t.abortion())
	}
}
