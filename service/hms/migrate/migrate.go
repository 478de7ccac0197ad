// Package migrate copies the catalog of a Hive metastore. It only reads there, and touches no file.
package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

// ErrDisconnected is the failure that ends a migration. Others concern one table.
var ErrDisconnected = errors.New("the connection to the metastore has failed")

// A Rewrite replaces the start of locations.
type Rewrite struct{ From, To string }

// A Migration copies what its target lacks, so running it again resumes it.
type Migration struct {
	Source    wire.Client
	Address   string // the source's, with which its tables are marked
	Target    *catalog.Catalog
	Databases []string  // empty for all
	Rewrites  []Rewrite // the first that fits applies

	// Progress hears of each table, and of each page of its partitions.
	Progress func(table string, partitions, of int)
	// Failed hears of each table that is not copied.
	Failed func(table string, cause error)
}

const pageSize = 1000

// Run returns the tables and views that the target has from the source.
func (m *Migration) Run(ctx context.Context) (copied []*metastore.Table, err error) {
	databases := m.Databases
	if len(databases) == 0 {
		if databases, err = get[[]string](ctx, m, "get_all_databases"); err != nil {
			return nil, err
		}
	}
	if err := m.copyRoles(ctx); err != nil {
		return nil, fmt.Errorf("roles: %w", err)
	}
	for _, database := range databases {
		database = strings.ToLower(database)
		names, err := m.copyDatabase(ctx, database)
		if err != nil {
			return nil, fmt.Errorf("database %s: %w", database, err)
		}
		for _, name := range names {
			if t, err := m.copyTable(ctx, database, name); errors.Is(err, ErrDisconnected) || ctx.Err() != nil {
				return nil, cmp.Or(context.Cause(ctx), err)
			} else if err != nil {
				m.Failed(database+"."+name, err)
			} else {
				copied = append(copied, t)
			}
		}
	}
	return copied, nil
}

func (m *Migration) rewrite(location string) string {
	for _, r := range m.Rewrites {
		if rest, found := strings.CutPrefix(location, strings.TrimSuffix(r.From, "/")); found && location != "" && (rest == "" || rest[0] == '/') {
			return strings.TrimSuffix(r.To, "/") + rest
		}
	}
	return location
}

func unlessThere(err error) error {
	if errors.Is(err, catalog.ErrExists) {
		return nil
	}
	return err
}

// copyRoles leaves out the admin role, whose members the operator names.
func (m *Migration) copyRoles(ctx context.Context) error {
	roles, err := get[[]string](ctx, m, "get_role_names")
	roles = slices.DeleteFunc(roles, func(role string) bool { return role == access.Admin || role == access.Public })
	for _, role := range roles {
		err = cmp.Or(err, unlessThere(m.Target.CreateRole(ctx, role)))
	}
	for i := 0; i < len(roles) && err == nil; i++ {
		var members []wire.Membership
		members, err = ask[[]wire.Membership](ctx, m, "get_principals_in_role", wire.Box{Value: roles[i]})
		for _, member := range members {
			if to := (metastore.Principal{Kind: wire.PrincipalKinds.Name(member.PrincipalKind), Name: member.Principal}); to.Kind != "GROUP" {
				r := catalog.GrantRequest{Principals: []metastore.Principal{to}, Option: member.Grantable}
				err = cmp.Or(err, unlessThere(m.Target.ChangeMembers(ctx, roles[i:i+1], r)))
			}
		}
	}
	return err
}

// copyDatabase copies a database and its functions, and lists its tables.
func (m *Migration) copyDatabase(ctx context.Context, name string) ([]string, error) {
	found, err := get[wire.Database](ctx, m, "get_database", name)
	if err != nil {
		return nil, err
	}
	d := found.Stored()
	d.Location, d.ManagedLocation = m.rewrite(d.Location), m.rewrite(d.ManagedLocation)
	if d.Grants, err = m.grants(ctx, wire.Securable{Kind: wire.OnDatabase, Database: name}, access.Database(d).Owner); err != nil {
		return nil, err
	}
	if err := m.Target.ImportDatabase(ctx, d); err != nil {
		return nil, err
	}
	functions, err := get[[]string](ctx, m, "get_functions", name, "*")
	for i := 0; i < len(functions) && err == nil; i++ {
		var f wire.Function
		if f, err = get[wire.Function](ctx, m, "get_function", name, functions[i]); err == nil {
			for j, r := range f.Resources {
				f.Resources[j].URI = m.rewrite(r.URI)
			}
			err = unlessThere(m.Target.CreateFunction(ctx, f.Stored()))
		}
	}
	if err != nil {
		return nil, err
	}
	return get[[]string](ctx, m, "get_all_tables", name)
}

func (m *Migration) copyTable(ctx context.Context, database, name string) (*metastore.Table, error) {
	t, err := m.Target.Table(ctx, database, name)
	if errors.Is(err, catalog.ErrNotFound) {
		if err = m.createTable(ctx, database, name); err == nil {
			t, err = m.Target.Table(ctx, database, name)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case t.Parameters[metastore.MigratedFrom] != m.Address:
		return nil, errors.New("a table of that name is here already")
	case len(t.PartitionKeys) > 0:
		return t, m.copyPartitions(ctx, t)
	}
	m.Progress(t.QualifiedName(), 0, 0)
	return t, nil
}

func (m *Migration) createTable(ctx context.Context, database, name string) error {
	t, err := m.table(ctx, database, name)
	if err != nil {
		return err
	}
	t.UnhideSparkLocation()
	t.Location, t.Parameters[metastore.MigratedFrom] = m.rewrite(t.Location), m.Address
	if path, found := t.Storage.SerDeParameters["path"]; found {
		t.Storage.SerDeParameters["path"] = m.rewrite(path)
	}
	writes, err := m.writes(ctx, t)
	statistics, statisticsErr := m.tableStatistics(ctx, t)
	if err := cmp.Or(err, statisticsErr); err != nil {
		return err
	}
	return m.Target.ImportTable(ctx, t, writes, statistics)
}

func (m *Migration) copyPartitions(ctx context.Context, t *metastore.Table) error {
	names, err := get[[]string](ctx, m, "get_partition_names", t.Database, t.Name, int16(-1))
	here, hereErr := m.Target.PartitionNames(ctx, t, nil)
	if err := cmp.Or(err, hereErr); err != nil {
		return err
	}
	total := len(names)
	names = slices.DeleteFunc(names, func(name string) bool { _, found := slices.BinarySearch(here, name); return found })
	done := total - len(names)
	if len(names) == 0 {
		m.Progress(t.QualifiedName(), done, total)
	}
	for page := range slices.Chunk(names, pageSize) {
		found, err := get[[]wire.Partition](ctx, m, "get_partitions_by_names", t.Database, t.Name, page)
		statistics, statisticsErr := m.partitionStatistics(ctx, t, page)
		if err := cmp.Or(err, statisticsErr); err != nil {
			return err
		}
		partitions := wire.Map(found, wire.Partition.Stored)
		for _, p := range partitions {
			p.Location = m.rewrite(p.Location)
		}
		if err := m.Target.ImportPartitions(ctx, t, partitions, statistics); err != nil {
			return err
		}
		done += len(page)
		m.Progress(t.QualifiedName(), done, total)
	}
	return nil
}
