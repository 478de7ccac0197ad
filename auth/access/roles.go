package access

import (
	"maps"
	"slices"

	"github.com/skepdb/skep/metastore"
)

// Roles are all the roles, by name. Neither the map nor a role is changed once it is in use.
type Roles map[string]*metastore.Role

// Names returns the roles' names in order.
func (r Roles) Names() []string { return slices.Sorted(maps.Keys(r)) }

// Of returns the roles that a principal is in, directly or through others.
func (r Roles) Of(p metastore.Principal) []string { return r.reach(p, "") }

// reach is Of without what comes only through one role.
func (r Roles) reach(p metastore.Principal, without string) []string {
	s := Subject{Name: p.Name, Roles: []string{Public}}
	if p.Kind == metastore.RoleKind {
		s = Subject{Roles: []string{p.Name}}
	}
	for known := 0; known < len(s.Roles); {
		known = len(s.Roles)
		for name, role := range r {
			if name != without && !slices.Contains(s.Roles, name) && slices.ContainsFunc(role.Members, func(g metastore.Grant) bool { return s.Is(g.To) }) {
				s.Roles = append(s.Roles, name)
			}
		}
	}
	slices.Sort(s.Roles)
	return s.Roles
}

// InForce returns the roles that a user acts in after choosing one. With no choice, those are all but admin.
func (r Roles) InForce(user, choice string) []string {
	p := metastore.Principal{Kind: metastore.UserKind, Name: user}
	switch {
	case choice == "":
		return r.reach(p, Admin)
	case !slices.Contains(r.Of(p), choice):
		return nil
	}
	return r.Of(metastore.Principal{Kind: metastore.RoleKind, Name: choice})
}

// Administers reports whether the subject may grant a role to others, and list its members.
func (s Subject) Administers(role *metastore.Role) bool {
	return s.IsAdmin() || slices.ContainsFunc(role.Members, func(g metastore.Grant) bool { return g.Grantable && s.Is(g.To) })
}
