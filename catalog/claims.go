package catalog

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/skepdb/skep/warehouse"
)

// A claim is what a change alters. One that waits for a remote store holds its claim in place of the catalog's
// mutex, so that only the changes that would cross it wait too.
type claim struct {
	// whole has the tables, databases and paths that change, and partly those that hold them.
	whole, partly map[string]bool
	released      chan struct{}
}

// beyondTables stands in a claim for the rows that belong to no table.
const beyondTables = "."

func newClaim() *claim {
	return &claim{whole: map[string]bool{}, partly: map[string]bool{}, released: make(chan struct{})}
}

// addObject claims a table, or a database if the table is empty.
func (c *claim) addObject(database, table string) {
	if table == "" {
		c.whole[database+"."] = true
	} else {
		c.whole[database+"."+table], c.partly[database+"."] = true, true
	}
}

func (c *claim) addPath(path string) {
	c.whole[path] = true
	for folder := filepath.Dir(path); !c.partly[folder]; folder = filepath.Dir(folder) {
		c.partly[folder] = true
	}
}

func (c *claim) crosses(other *claim) bool {
	for name := range c.whole {
		if other.whole[name] || other.partly[name] {
			return true
		}
	}
	for name := range c.partly {
		if other.whole[name] {
			return true
		}
	}
	return false
}

// claim returns what a planned change alters.
func (ch *change) claim() *claim {
	c := newClaim()
	for _, t := range ch.edited {
		if t == nil {
			c.whole[beyondTables] = true
		} else {
			c.addObject(t.Database, t.Name)
		}
	}
	for _, event := range ch.events {
		c.addObject(event.Database, event.Table)
	}
	for _, path := range ch.alteredPaths() {
		c.addPath(path)
	}
	return c
}

func (ch *change) alteredPaths() (paths []string) {
	for _, s := range ch.steps {
		for _, path := range []string{s.From, s.To} {
			if path != "" && !warehouse.IsStaged(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// yieldLocked waits, without the catalog's mutex, for a change whose claim crosses another. It reports whether there was one.
func (c *Catalog) yieldLocked(ctx context.Context, wanted func() *claim) (bool, error) {
	if len(c.claims) == 0 {
		return false, nil
	}
	i := slices.IndexFunc(c.claims, wanted().crosses)
	if i < 0 {
		return false, nil
	}
	held := c.claims[i]
	c.changing.Unlock()
	defer c.changing.Lock()
	select {
	case <-held.released:
		return true, nil
	case <-ctx.Done():
		return true, context.Cause(ctx)
	}
}

// underClaim calls do with the change's claim in place of the catalog's mutex.
func (ch *change) underClaim(do func() error) error {
	held := ch.claim()
	ch.claims = append(ch.claims, held)
	ch.changing.Unlock()
	defer func() {
		ch.changing.Lock()
		ch.claims = slices.DeleteFunc(ch.claims, func(c *claim) bool { return c == held })
		close(held.released)
	}()
	return do()
}
