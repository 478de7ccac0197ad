package hms

import (
	"errors"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/catalog/lock"
)

// A rule is what a call needs before it runs. Paths are checked wherever they are resolved.
type rule struct {
	check func(*call) error
	// exclusive has the call wait for the statements that use what it changes.
	exclusive bool
}

func (r rule) exclusively() rule { return rule{r.check, true} }

var (
	open = rule{check: func(*call) error { return nil }}
	// listing is for calls that leave out what the user may not see, and selfChecked for those that refuse as they run.
	listing, selfChecked = open, open

	adminOnly = rule{check: func(c *call) error { return c.catalog.Subject().RequireAdmin(c.method) }}

	owningDatabase = rule{check: func(c *call) error {
		err := c.requireOfDatabase(access.Ownership, c.Database)
		if c.IfExists && errors.Is(err, catalog.ErrNotFound) {
			return nil
		}
		return err
	}}

	seeingDatabase = rule{check: func(c *call) error {
		d, err := c.catalog.Database(c.ctx, c.Database)
		if err != nil {
			return err
		}
		if sees, err := c.catalog.SeesDatabase(c.ctx, d); sees || err != nil {
			return err
		}
		return c.catalog.Subject().Require(c.method, access.To(access.Select), access.Database(d))
	}}
)

func onTable(need access.Need) rule {
	return rule{check: func(c *call) (err error) {
		if c.table, err = c.catalog.Table(c.ctx, c.Database, c.Table); err != nil {
			return err
		}
		return c.catalog.Subject().Require(c.method, need, access.Table(c.table))
	}}
}

func (c *call) requireOfDatabase(need access.Need, name string) error {
	d, err := c.catalog.Database(c.ctx, name)
	if err != nil {
		return err
	}
	return c.catalog.Subject().Require(c.method, need, access.Database(d))
}

// claims returns what a call on a table changes: the partitions that it gives by their values, or else the whole.
func (c *call) claims() []lock.Claim {
	var names []string
	add := func(values []string) {
		if len(values) > 0 && len(values) <= len(c.table.PartitionKeys) {
			names = append(names, c.table.PartitionName(values))
		}
	}
	add(c.Values)
	for _, p := range c.NewPartitions {
		add(p.Values)
	}
	if len(names) == 0 || c.Partition != "" {
		names = []string{""}
	}
	claims := make([]lock.Claim, len(names))
	for i, name := range names {
		claims[i] = lock.Claim{Object: lock.Object{Database: c.Database, Table: c.Table, Partition: name}, Mode: lock.Exclusive}
	}
	return claims
}

// exclusively runs a change once it holds some claims. It takes none on a table that the user has locked through
// this API: such a lock is taken for the sake of the change, which would otherwise wait for it for ever.
func (c *call) exclusively(claims []lock.Claim, change func() (any, error)) (any, error) {
	held, err := c.catalog.Locks().Acquire(c.ctx, lock.Request{
		Claims: c.leases.withoutHeld(c.user, claims), Timeout: c.leases.timeout,
		Holder: lock.Holder{User: c.user, QueryID: "metastore", Statement: c.method},
	})
	if err != nil {
		return nil, err
	}
	defer held.Release()
	return change()
}
