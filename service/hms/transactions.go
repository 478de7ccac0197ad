package hms

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/service/hms/wire"
)

// maxBatch is how many transactions one call may open or ask about: Hive's default.
const maxBatch = 1000

// openTransactions begins transactions for readers. While one is open, the cleaner leaves the files that it sees.
func openTransactions(c *call) (any, error) {
	if c.Max < 1 || c.Max > maxBatch {
		return nil, fmt.Errorf("a call opens from 1 to %d transactions", maxBatch)
	}
	var ids []int64
	for range c.Max {
		begun := make(chan int64, 1)
		transaction := c.catalog.NewTransaction(func(error) { c.leases.end(<-begun) })
		id, err := c.catalog.In(transaction).Begin()
		if err == nil {
			err = c.leases.add(&lease{id: id, user: c.user, release: transaction.End, beat: transaction.Heartbeat})
		}
		if begun <- id; err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func endTransaction(c *call) (any, error) {
	_, err := c.leases.renew(c.Transaction, false, c.owns)
	if err == nil {
		c.leases.end(c.Transaction)
	}
	return nil, err
}

func heartbeatRange(c *call) (any, error) {
	var reply struct{ Aborted, Unknown wire.Set[int64] }
	for id := c.Transaction; id <= c.Last && id-c.Transaction < maxBatch; id++ {
		if _, err := c.leases.renew(id, false, c.owns); err != nil {
			reply.Unknown = append(reply.Unknown, id)
		}
	}
	return reply, nil
}

// withBit sets a bit as Java's BitSet numbers them.
func withBit(bits []byte, n int) []byte {
	bits = append(bits, make([]byte, max(n/8+1-len(bits), 0))...)
	bits[n/8] |= 1 << (n % 8)
	return bits
}

func getOpenTransactions(c *call) (any, error) {
	statuses, last := c.catalog.Transactions()
	reply := wire.OpenTransactions{Last: last}
	for i, t := range statuses {
		if reply.Open = append(reply.Open, t.ID); t.Aborted {
			reply.Aborted = withBit(reply.Aborted, i)
		} else if reply.Oldest == 0 {
			reply.Oldest = t.ID
		}
	}
	return reply, nil
}

// getValidWrites shows all of its tables as they stand at one moment. A transaction that the client opened before
// keeps those files from the cleaner.
func getValidWrites(c *call) (any, error) {
	transaction := c.catalog.NewTransaction(func(error) {})
	defer transaction.End()
	var all []wire.ValidWrites
	for _, name := range c.Names {
		c.Database, c.Table, _ = strings.Cut(name, ".")
		if err := reading.check(c); err != nil {
			return nil, err
		}
		s, err := c.catalog.In(transaction).Snapshot(c.ctx, c.table)
		if err != nil {
			return nil, err
		}
		writes := wire.ValidWrites{Table: name, Last: s.LastWrite, Invalid: slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Open, s.Aborted))))}
		for i, write := range writes.Invalid {
			if _, aborted := slices.BinarySearch(s.Aborted, write); aborted {
				writes.Aborted = withBit(writes.Aborted, i)
			} else if writes.OldestOpen == 0 {
				writes.OldestOpen = write
			}
		}
		all = append(all, writes)
	}
	return all, nil
}

func refuseWrite(*call) (any, error) {
	return nil, hiveerr.Unsupported("Writing to a transactional table other than by Skep's SQL")
}
