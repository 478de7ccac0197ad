package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

// A GrantRequest says to whom something is granted, or from whom it is revoked.
type GrantRequest struct {
	Revoke     bool
	Principals []metastore.Principal
	// Option grants the right to pass it on too, or revokes only that right.
	Option bool
}

// A securable is a table or database, and the way to store other grants for it.
type securable struct {
	access.Object
	database, table string
	created         int64
	store           func(*change, []metastore.Grant)
}

func securableTable(t *metastore.Table) securable {
	return securable{access.Table(t), t.Database, t.Name, t.CreateTime, func(ch *change, grants []metastore.Grant) {
		changed := t.Clone()
		changed.Grants, changed.Version = grants, t.Version+1 // Statements that wait for locks are then checked again.
		ch.edit(t, func(tx *metastore.Tx) { tx.UpdateTable(t, changed, false) })
	}}
}

func securableDatabase(d *metastore.Database) securable {
	return securable{access.Database(d), d.Name, "", d.CreateTime, func(ch *change, grants []metastore.Grant) {
		changed := d.Clone()
		changed.Grants = grants
		ch.edit(nil, func(tx *metastore.Tx) { tx.PutDatabase(changed) })
	}}
}

// securable returns a table that is not temporary, or a database if the table's name is empty.
func (c *Catalog) securable(ctx context.Context, database, table string) (securable, error) {
	if table == "" {
		d, err := c.Database(ctx, database)
		if err != nil {
			return securable{}, err
		}
		return securableDatabase(d), nil
	}
	t, err := (&Catalog{shared: c.shared}).table(ctx, database, table)
	if err != nil {
		return securable{}, err
	}
	return securableTable(t), nil
}

func (c *Catalog) eachSecurable(ctx context.Context, visit func(securable)) error {
	names, err := c.DatabaseNames(ctx)
	for _, name := range names {
		if d, _ := c.store.Database(ctx, name); d != nil {
			visit(securableDatabase(d))
		}
	}
	tables, tablesErr := c.store.Tables(ctx, "")
	for _, t := range tables {
		visit(securableTable(t))
	}
	return cmp.Or(err, tablesErr)
}

// ChangeGrants grants or revokes privileges on a table, or on a database if the table's name is empty.
func (c *Catalog) ChangeGrants(ctx context.Context, database, table string, privileges []string, r GrantRequest) error {
	return c.apply(ctx, func(ch *change) error {
		s, err := c.securable(ctx, database, table)
		if err != nil {
			return err
		} else if c.policy.Mode == access.StorageBased {
			return hiveerr.Unsupported("GRANT or REVOKE under storage-based authorization")
		}
		var expanded []string
		for _, privilege := range privileges {
			if privilege = strings.ToUpper(privilege); privilege == "ALL" {
				expanded = append(expanded, access.All...)
			} else if expanded = append(expanded, privilege); !slices.Contains(access.All, privilege) {
				return refuse(ErrInvalid, hiveerr.GrantRefused, "Unsupported privilege type %s", privilege)
			}
		}
		slices.Sort(expanded)
		if table == "" {
			s.Owner = metastore.Principal{} // As in Hive, owning a database gives no privileges on it to pass on.
		}
		if !r.Revoke {
			if err := c.Subject().Require("GRANT_PRIVILEGE", access.Need{Privileges: expanded, Grantable: true}, s.Object); err != nil {
				return err
			}
		}
		if r.Revoke && s.Owner == userNamed(c.user) {
			// An owner keeps every privilege. dbt revokes from itself whatever SHOW GRANT lists, and needs that to succeed.
			r.Principals = slices.DeleteFunc(slices.Clone(r.Principals), func(p metastore.Principal) bool { return p == s.Owner })
		}
		grants := s.Grants
		for _, privilege := range slices.Compact(expanded) {
			if grants, err = ch.regrant(grants, privilege, privilege+" on "+s.Name, r); err != nil {
				return err
			}
		}
		s.store(ch, grants)
		return nil
	})
}

// regrant returns the grants after a request for one privilege, or for a role's membership if that is empty.
// A privilege is revoked by the user who granted it, or by an admin.
func (ch *change) regrant(grants []metastore.Grant, privilege, what string, r GrantRequest) ([]metastore.Grant, error) {
	grants, by := slices.Clone(grants), cmp.Or(ch.user, access.Admin)
	for _, p := range r.Principals {
		if p.Kind == metastore.RoleKind {
			role, err := ch.Role(p.Name)
			if err != nil {
				return nil, err
			}
			p.Name = role.Name
		} else if p.Kind != metastore.UserKind {
			return nil, refuse(ErrInvalid, hiveerr.GrantRefused, "Invalid principal type in principal [name=%s, type=%s]", p.Name, p.Kind)
		}
		anyGrantor := privilege == "" || r.Revoke && ch.Subject().IsAdmin()
		matches := func(g metastore.Grant) bool {
			return g.To == p && g.Privilege == privilege && g.By != configured && (anyGrantor || g.By == by)
		}
		switch found := slices.ContainsFunc(grants, matches); {
		case !r.Revoke && found:
			return nil, refuse(ErrExists, hiveerr.GrantRefused, "%s is already granted to %s", what, p.Name)
		case !r.Revoke:
			grants = append(grants, metastore.Grant{To: p, Privilege: privilege, Grantable: r.Option, By: by, Time: ch.now})
		case !found && privilege != "":
			return nil, refuse(ErrNotFound, hiveerr.GrantRefused, "Cannot find privilege %s for %s granted by %s", what, p.Name, by)
		case !r.Option:
			grants = slices.DeleteFunc(grants, matches)
		default:
			for i, g := range grants {
				grants[i].Grantable = g.Grantable && !matches(g)
			}
		}
	}
	return grants, nil
}

// A Privilege is a grant on a table, or on a database if Table is empty.
type Privilege struct {
	Database, Table string
	metastore.Grant
}

// Privileges lists what a principal, or anyone if its name is empty, holds on an object, or on any if the database's
// name is empty. Users may list their own and their roles', and all on what they own.
func (c *Catalog) Privileges(ctx context.Context, of metastore.Principal, database, table string) (found []Privilege, err error) {
	subject := c.Subject()
	allowed := subject.IsAdmin() || c.speaksFor(of)
	list := func(s securable) {
		var implied []metastore.Grant
		for _, privilege := range access.All {
			implied = append(implied, metastore.Grant{To: s.Owner, Privilege: privilege, Grantable: true, By: s.Owner.Name, Time: s.created})
		}
		if s.table == "" {
			implied = nil
		}
		for _, g := range append(implied, s.Grants...) {
			if of.Name == "" || g.To == of.Normalized() {
				found = append(found, Privilege{s.database, s.table, g})
			}
		}
	}
	if database == "" {
		err = c.eachSecurable(ctx, list)
	} else if s, err := c.securable(ctx, database, table); err != nil {
		return nil, err
	} else {
		allowed = allowed || subject.Is(s.Owner)
		list(s)
	}
	if !allowed {
		return nil, access.Denied("%s may list only their own privileges, those of their roles, and those on what they own", c.user)
	}
	return found, err
}

// speaksFor reports whether a principal is the user, or one of the user's roles.
func (c *Catalog) speaksFor(p metastore.Principal) bool {
	return access.Subject{Name: c.user, Roles: c.Roles().Of(userNamed(c.user))}.Is(p)
}
