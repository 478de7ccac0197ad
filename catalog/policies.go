package catalog

import (
	"cmp"
	"strings"

	"github.com/skepdb/skep/javaregex"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

// checkPolicies refuses a table that the settings, or the properties of its database, rule out.
func (c *Catalog) checkPolicies(d *metastore.Database, t *metastore.Table) error {
	if t.IsTransactional() && strings.EqualFold(d.Parameters["EXTERNAL_TABLES_ONLY"], "true") {
		return invalid("Creation of ACID table is not allowed when the property 'EXTERNAL_TABLES_ONLY'='TRUE' is set on the database.")
	}
	strict := settings.StrictManagedTables.Get(c.settings) || settings.OldStrictManagedTables.Get(c.settings)
	if !strict || t.Type != metastore.ManagedTable || t.Temporary {
		return nil
	}
	const failed = "Table %s failed strict managed table checks due to the following reason: %s"
	if !t.IsTransactional() {
		return invalid(failed, t.QualifiedName(), "Table is marked as a managed table but is not transactional.")
	}
	if cmp.Or(t.Parameters["avro.schema.url"], t.Storage.SerDeParameters["avro.schema.url"]) != "" {
		return invalid(failed, t.QualifiedName(), "Managed Avro table has externally defined schema.")
	}
	return nil
}

// checkWhitelist refuses the values of a new partition if one does not match the pattern that the settings give.
func (c *Catalog) checkWhitelist(values []string) error {
	pattern := cmp.Or(settings.PartitionWhitelist.Get(c.settings), settings.OldPartitionWhitelist.Get(c.settings))
	if pattern == "" {
		return nil
	}
	allowed, err := javaregex.CompileWhole(pattern)
	if err != nil {
		return invalid("%s: %v", settings.PartitionWhitelist.Name, err)
	}
	for _, value := range values {
		if matches, err := allowed.Match(value); err != nil {
			return err
		} else if !matches {
			return invalid("Partition value '%s' contains a character not matched by the pattern in %s", value, settings.PartitionWhitelist.Name)
		}
	}
	return nil
}
