package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

// configured marks the members of the admin role that the settings name. They are never stored.
const configured = ""

// Roles returns all the roles as they stand.
func (c *Catalog) Roles() access.Roles { return *c.roles.Load() }

func (c *Catalog) loadRoles(ctx context.Context) error {
	stored, err := c.store.Roles(ctx)
	roles := access.Roles{access.Admin: {Name: access.Admin}, access.Public: {Name: access.Public}}
	for _, role := range stored {
		roles[role.Name] = role
	}
	for _, name := range c.policy.Admins {
		roles[access.Admin].Members = append(roles[access.Admin].Members, metastore.Grant{To: userNamed(name), Grantable: true, By: configured})
	}
	c.roles.Store(&roles)
	return err
}

// changeRoles stores what edit makes of a copy of the roles.
func (c *Catalog) changeRoles(ctx context.Context, edit func(*change, access.Roles) error) error {
	return c.apply(ctx, func(ch *change) error {
		old := c.Roles()
		roles := maps.Clone(old)
		if err := edit(ch, roles); err != nil {
			return err
		}
		ch.edit(nil, func(tx *metastore.Tx) {
			for name := range old {
				if roles[name] == nil {
					tx.DeleteRole(name)
				}
			}
			for name, role := range roles {
				if role != old[name] {
					tx.PutRole(withMembers(role, without(role.Members, func(g metastore.Grant) bool { return g.By == configured })))
				}
			}
		})
		ch.afterwards = append(ch.afterwards, func() { c.roles.Store(&roles) })
		return nil
	})
}

func withMembers(role *metastore.Role, members []metastore.Grant) *metastore.Role {
	changed := *role
	changed.Members = members
	return &changed
}

func without(grants []metastore.Grant, drop func(metastore.Grant) bool) []metastore.Grant {
	return slices.DeleteFunc(slices.Clone(grants), drop)
}

// Role returns a role.
func (c *Catalog) Role(name string) (*metastore.Role, error) {
	if role := c.Roles()[strings.ToLower(name)]; role != nil {
		return role, nil
	}
	return nil, refuse(ErrNotFound, hiveerr.GrantRefused, "Role %s does not exist", name)
}

// SetRole puts one of the user's roles in force for the session. "all" and "none" are the words of SET ROLE.
func (c *Catalog) SetRole(name string) error {
	if name == "all" {
		name = ""
	} else if name != "none" && c.Roles().InForce(c.user, name) == nil {
		return refuse(ErrInvalid, hiveerr.GrantRefused, "%s doesn't belong to role %s", c.user, name)
	}
	c.role.Store(&name)
	return nil
}

// CreateRole adds a role.
func (c *Catalog) CreateRole(ctx context.Context, name string) error {
	name = strings.ToLower(name)
	return c.changeRoles(ctx, func(ch *change, roles access.Roles) error {
		switch err := c.Subject().RequireAdmin("CREATEROLE"); {
		case err != nil:
			return err
		case slices.Contains([]string{"", "all", "default", "none"}, name):
			return refuse(ErrInvalid, hiveerr.GrantRefused, "Role name cannot be one of the reserved roles: [ALL, DEFAULT, NONE]")
		case roles[name] != nil:
			return refuse(ErrExists, hiveerr.GrantRefused, "Role %s already exists.", name)
		}
		roles[name] = &metastore.Role{Name: name, Owner: c.user, CreateTime: ch.now}
		return nil
	})
}

// DropRole removes a role, with its privileges and memberships.
func (c *Catalog) DropRole(ctx context.Context, name string) error {
	name = strings.ToLower(name)
	toRole := func(g metastore.Grant) bool { return g.To == metastore.Principal{Kind: metastore.RoleKind, Name: name} }
	return c.changeRoles(ctx, func(ch *change, roles access.Roles) error {
		if err := c.Subject().RequireAdmin("DROPROLE"); err != nil {
			return err
		} else if name == access.Admin || name == access.Public {
			return refuse(ErrInvalid, hiveerr.GrantRefused, "public,admin roles can't be dropped.")
		}
		delete(roles, name)
		for other, role := range roles {
			if slices.ContainsFunc(role.Members, toRole) {
				roles[other] = withMembers(role, without(role.Members, toRole))
			}
		}
		return c.eachSecurable(ctx, func(s securable) {
			if slices.ContainsFunc(s.Grants, toRole) {
				s.store(ch, without(s.Grants, toRole))
			}
		})
	})
}

// ChangeMembers grants roles to principals, or revokes them.
func (c *Catalog) ChangeMembers(ctx context.Context, names []string, r GrantRequest) error {
	return c.changeRoles(ctx, func(ch *change, roles access.Roles) error {
		for _, name := range names {
			role, err := c.Role(name)
			switch {
			case err != nil:
				return err
			case role.Name == access.Public:
				return refuse(ErrInvalid, hiveerr.GrantRefused, "Every user is in the role public: it cannot be granted or revoked")
			case !c.Subject().Administers(role):
				return c.notAdministrator(role.Name)
			}
			above := roles.Of(metastore.Principal{Kind: metastore.RoleKind, Name: role.Name})
			for _, p := range r.Principals {
				if !r.Revoke && (access.Subject{Roles: above}).Is(p) {
					return refuse(ErrInvalid, hiveerr.GrantRefused, "Cannot grant role %s to %s as %s already belongs to the role %s. (no cycles allowed)",
						role.Name, p.Name, role.Name, p.Name)
				}
			}
			members, err := ch.regrant(role.Members, "", "the role "+role.Name, r)
			if err != nil {
				return err
			}
			roles[role.Name] = withMembers(role, members)
		}
		return nil
	})
}

// Members lists a role's members in order, for a user who administers it.
func (c *Catalog) Members(name string) ([]metastore.Grant, error) {
	role := cmp.Or(c.Roles()[strings.ToLower(name)], &metastore.Role{})
	if !c.Subject().Administers(role) {
		return nil, c.notAdministrator(name)
	}
	return slices.SortedStableFunc(slices.Values(role.Members), func(a, b metastore.Grant) int { return strings.Compare(a.To.Name, b.To.Name) }), nil
}

func (c *Catalog) notAdministrator(role string) error {
	return access.Denied("%s has neither the admin role in force nor the admin option on the role %s", c.user, role)
}

// A Membership is the grant of a role.
type Membership struct {
	Role string
	metastore.Grant
}

// Memberships lists the roles that were granted to a principal itself. Users may list their own and their roles'.
func (c *Catalog) Memberships(of metastore.Principal) (found []Membership, _ error) {
	if !c.Subject().IsAdmin() && !c.speaksFor(of) {
		return nil, access.Denied("%s may not list the roles of %s", c.user, of.Name)
	}
	roles := c.Roles()
	for _, name := range roles.Names() {
		if name == access.Public && of.Kind == metastore.UserKind {
			found = append(found, Membership{name, metastore.Grant{To: of}})
		}
		for _, g := range roles[name].Members {
			if g.To == of.Normalized() {
				found = append(found, Membership{name, g})
			}
		}
	}
	return found, nil
}
