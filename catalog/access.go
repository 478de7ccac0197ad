package catalog

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
)

// A Policy says how users' views of a catalog are checked.
type Policy struct {
	Mode   access.Mode
	Admins []string
}

// PolicyOf returns the policy that a server's settings ask for.
func PolicyOf(values settings.Values) Policy {
	p := Policy{Mode: access.SQLStandard, Admins: settings.Admins.Get(values)}
	if !settings.Authorization.Get(values) {
		p.Mode = access.Off
	} else if strings.EqualFold(settings.Authorizer.Get(values), settings.StorageAuthorizer) {
		p.Mode = access.StorageBased
	}
	return p
}

// asUser returns a view in which every path that is named is checked against a user's privileges.
func (c *Catalog) asUser(user string) *Catalog {
	view := &Catalog{shared: c.shared, user: user, settings: c.settings, role: &atomic.Pointer[string]{}}
	view.role.Store(new(""))
	guarded := *c.warehouse
	view.warehouse, guarded.Guard = &guarded, view.guardPath
	return view
}

// Subject returns the view's user, with the roles in force now. A view without a user may do everything.
func (c *Catalog) Subject() access.Subject {
	if c.role == nil {
		return access.Subject{}
	}
	roles := c.Roles().InForce(c.user, *c.role.Load())
	if c.verbatim { // The Metastore API has no SET ROLE.
		roles = c.Roles().Of(userNamed(c.user))
	}
	return access.Subject{Mode: c.policy.Mode, Name: c.user, Roles: roles, Files: c.warehouse.FS}
}

// OwnerOf returns the subject in whose name a view reads its tables.
func (c *Catalog) OwnerOf(view *metastore.Table) access.Subject {
	owner := access.Table(view).Owner
	if owner.Kind == metastore.RoleKind {
		return access.Subject{Mode: c.policy.Mode, Roles: append(c.Roles().Of(owner), access.Public), Files: c.warehouse.FS}
	}
	return access.Subject{Mode: c.policy.Mode, Name: owner.Name, Roles: c.Roles().Of(owner), Files: c.warehouse.FS}
}

// IsInAdminRole reports whether a user could SET ROLE ADMIN.
func (c *Catalog) IsInAdminRole(user string) bool {
	return slices.Contains(c.Roles().Of(userNamed(user)), access.Admin)
}

func userNamed(name string) metastore.Principal {
	return metastore.Principal{Kind: metastore.UserKind, Name: name}
}

// VisibleTables is Tables without those on which the user holds no privilege.
func (c *Catalog) VisibleTables(ctx context.Context, database string) ([]*metastore.Table, error) {
	tables, err := c.Tables(ctx, database)
	s := c.Subject()
	return slices.DeleteFunc(tables, func(t *metastore.Table) bool { return !s.Sees(access.Table(t)) }), err
}

// VisibleTableNames lists the names of VisibleTables.
func (c *Catalog) VisibleTableNames(ctx context.Context, database string) ([]string, error) {
	if c.Subject().IsAdmin() {
		return c.TableNames(ctx, database)
	}
	tables, err := c.VisibleTables(ctx, database)
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	return names, err
}

// SeesDatabase reports whether the user holds a privilege on a database or on one of its tables.
func (c *Catalog) SeesDatabase(ctx context.Context, d *metastore.Database) (bool, error) {
	if d.Name == DefaultDatabase || c.Subject().Sees(access.Database(d)) {
		return true, nil
	}
	tables, err := c.VisibleTables(ctx, d.Name)
	return len(tables) > 0, err
}

// VisibleDatabaseNames lists the databases that the user sees.
func (c *Catalog) VisibleDatabaseNames(ctx context.Context) ([]string, error) {
	names, err := c.DatabaseNames(ctx)
	if err != nil || c.Subject().IsAdmin() {
		return names, err
	}
	var visible []string
	for _, name := range names {
		d, err := c.store.Database(ctx, name)
		sees := false
		if d != nil {
			sees, err = c.SeesDatabase(ctx, d)
		}
		if err != nil {
			return nil, err
		} else if sees {
			visible = append(visible, name)
		}
	}
	return visible, nil
}

// guardPath refuses a real path through which the user would reach what another owns: one that holds such an
// object, or whose nearest enclosing object is one. Other paths are open to all users.
func (c *Catalog) guardPath(path string) error {
	s, ctx := c.Subject(), context.Background()
	if s.IsAdmin() {
		return nil
	}
	refusal := access.Denied("%s may not name %s, which is, holds or lies in another's folder", s.Name, warehouse.URI(path))
	if warehouse.Within(c.warehouse.Root, path) {
		return refusal
	}
	tenants, err := tenantsOf(path, func(location string) ([]metastore.Tenant, error) { return c.store.Tenants(ctx, location, 0) })
	var enclosing []metastore.Tenant
	for folder := path; err == nil && len(enclosing) == 0 && folder != "/" && warehouse.SameMount(folder, path); folder = filepath.Dir(folder) {
		enclosing, err = tenantsOf(folder, func(location string) ([]metastore.Tenant, error) { return c.store.TenantsAt(ctx, location) })
	}
	if err != nil {
		return err
	}
	if len(enclosing) == 0 && s.Mode == access.StorageBased && !s.Meets(access.Ownership, access.Object{Location: path}) {
		return access.Denied("%s may not write to the folder %s", s.Name, warehouse.Shown(path))
	}
	for _, tenant := range append(tenants, enclosing...) {
		if o, err := c.securable(ctx, tenant.Database, tenant.Table); err != nil {
			return err
		} else if !s.Meets(access.Ownership, o.Object) {
			return refusal
		}
	}
	return nil
}
