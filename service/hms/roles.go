package hms

import (
	"cmp"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

const revoke = 2

func revoking(run func(*call) (any, error)) func(*call) (any, error) {
	return func(c *call) (any, error) {
		c.Change = revoke
		return run(c)
	}
}

func principal(name string, kind int32) metastore.Principal {
	return metastore.Principal{Kind: cmp.Or(wire.PrincipalKinds.Name(kind), metastore.UserKind), Name: name}
}

func listRoles(c *call) (any, error)  { return c.catalog.Roles().Names(), nil }
func createRole(c *call) (any, error) { return true, c.catalog.CreateRole(c.ctx, c.Name) }
func dropRole(c *call) (any, error)   { return true, c.catalog.DropRole(c.ctx, c.Name) }

func changeMembers(c *call) (any, error) {
	r := catalog.GrantRequest{Revoke: c.Change == revoke, Principals: []metastore.Principal{principal(c.Principal, c.PrincipalKind)}, Option: c.Option}
	return true, c.catalog.ChangeMembers(c.ctx, []string{c.Name}, r)
}

func getRoles(c *call) (any, error) {
	roles := c.catalog.Roles()
	found, err := c.catalog.Memberships(principal(c.Principal, c.PrincipalKind))
	return wire.Map(found, func(m catalog.Membership) wire.Role {
		role := cmp.Or(roles[m.Role], &metastore.Role{})
		return wire.Role{Name: m.Role, CreateTime: int32(role.CreateTime), Owner: role.Owner}
	}), err
}

func membership(role string, g metastore.Grant) wire.Membership {
	return wire.Membership{
		Role: role, Principal: g.To.Name, PrincipalKind: wire.PrincipalKinds.Number(g.To.Kind), Grantable: g.Grantable,
		Time: int32(g.Time), Grantor: g.By, GrantorKind: wire.PrincipalKinds.Number(metastore.UserKind),
	}
}

func getMemberships(c *call) (any, error) {
	found, err := c.catalog.Memberships(principal(c.Principal, c.PrincipalKind))
	return wire.Map(found, func(m catalog.Membership) wire.Membership { return membership(m.Role, m.Grant) }), err
}

func getMembers(c *call) (any, error) {
	members, err := c.catalog.Members(c.Name)
	return wire.Map(members, func(g metastore.Grant) wire.Membership { return membership(c.Name, g) }), err
}

func listPrivileges(c *call) (any, error) {
	found, err := c.catalog.Privileges(c.ctx, principal(c.Principal, c.PrincipalKind), c.Securable.Database, c.Securable.Table)
	return wire.Map(found, func(p catalog.Privilege) wire.Privilege {
		m := membership("", p.Grant)
		w := wire.Privilege{On: wire.Securable{Kind: wire.OnTable, Database: p.Database, Table: p.Table}, Principal: m.Principal, PrincipalKind: m.PrincipalKind}
		if p.Table == "" {
			w.On.Kind = wire.OnDatabase
		}
		w.Grant.Privilege, w.Grant.Time, w.Grant.Grantor, w.Grant.GrantorKind, w.Grant.Grantable = p.Privilege, m.Time, m.Grantor, m.GrantorKind, m.Grantable
		return w
	}), err
}

func changeGrants(c *call) (any, error) {
	for _, p := range c.Bag.Privileges {
		if p.On.Kind == wire.OnDatabase {
			p.On.Table = ""
		} else if p.On.Kind != wire.OnTable || p.On.Table == "" {
			return nil, hiveerr.Unsupported("A privilege on anything but a table or a database")
		}
		r := catalog.GrantRequest{Revoke: c.Change == revoke, Principals: []metastore.Principal{principal(p.Principal, p.PrincipalKind)}, Option: p.Grant.Grantable}
		if c.Database, c.Table = p.On.Database, p.On.Table; r.Revoke {
			r.Option = c.Option
		}
		if err := c.catalog.ChangeGrants(c.ctx, c.Database, c.Table, []string{p.Grant.Privilege}, r); err != nil {
			return nil, err
		}
	}
	return true, nil
}
