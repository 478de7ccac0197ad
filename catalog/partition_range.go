package catalog

import (
	"context"

	"github.com/skepdb/skep/metastore"
)

// PartitionNamesBetween lists in order the names from one text up to, but without, another.
func (c *Catalog) PartitionNamesBetween(ctx context.Context, t *metastore.Table, from, to string) ([]string, error) {
	return c.storeOf(t).PartitionNamesBetween(ctx, t, from, to)
}
