package catalog

import (
	"context"

	"github.com/skepdb/skep/metastore"
)

// ExistingPartitions returns in order those of the names that the table has.
func (c *Catalog) ExistingPartitions(ctx context.Context, t *metastore.Table, names []string) ([]string, error) {
	return c.storeOf(t).ExistingPartitions(ctx, t, names)
}

// CheckPartitionValues refuses values that the settings allow no new partition to have.
func (c *Catalog) CheckPartitionValues(values []string) error { return c.checkWhitelist(values) }
