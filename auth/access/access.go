// Package access decides what a caller may do: by SQL's owners, roles and grants, or by the modes of folders.
package access

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// A Mode is what decides.
type Mode uint8

// The modes.
const (
	Off Mode = iota
	SQLStandard
	StorageBased
)

// The roles that always exist. Everyone is a member of the second.
const (
	Admin  = "admin"
	Public = "public"
)

// The privileges.
const (
	Select = "SELECT"
	Insert = "INSERT"
	Update = "UPDATE"
	Delete = "DELETE"
)

// All are the privileges that ALL stands for.
var All = []string{Delete, Insert, Select, Update}

// A Need is what an operation asks of one object. The zero Need asks nothing.
type Need struct {
	Privileges []string
	Grantable  bool // the privileges must come with the grant option
	Owner      bool
}

// Ownership is the need to own an object.
var Ownership = Need{Owner: true}

// To returns the need of some privileges.
func To(privileges ...string) Need { return Need{Privileges: privileges} }

// A Subject is a user with the roles that are in force. The zero Subject may do everything.
type Subject struct {
	Mode  Mode
	Name  string
	Roles []string
	// Files is where the modes of remote folders are read.
	Files warehouse.FS
}

// IsAdmin reports whether nothing is refused to the subject.
func (s Subject) IsAdmin() bool { return s.Mode == Off || slices.Contains(s.Roles, Admin) }

// Is reports whether what is given to a principal is the subject's.
func (s Subject) Is(p metastore.Principal) bool {
	if p.Kind == metastore.RoleKind {
		return slices.Contains(s.Roles, strings.ToLower(p.Name))
	}
	return s.Name != "" && p.Name == s.Name
}

// An Object is a table, a view or a database, as far as access goes.
type Object struct {
	Kind, Name string
	Owner      metastore.Principal
	Location   string
	Grants     []metastore.Grant
	private    bool // only its own session can name it
}

// Table returns the object for a table or view.
func Table(t *metastore.Table) Object {
	return Object{"TABLE_OR_VIEW", t.QualifiedName(), metastore.Principal{Kind: t.OwnerType, Name: t.Owner}, t.Location, t.Grants, t.Temporary}
}

// Database returns the object for a database.
func Database(d *metastore.Database) Object {
	return Object{"DATABASE", d.Name, metastore.Principal{Kind: d.OwnerType, Name: d.Owner}, d.Location, d.Grants, false}
}

// missing names the parts of a need that the subject does not meet.
func (s Subject) missing(need Need, o Object) (names []string) {
	if s.IsAdmin() || o.private {
		return nil
	}
	owns := s.Is(o.Owner)
	holds := func(privilege string) bool {
		return owns || slices.ContainsFunc(o.Grants, func(g metastore.Grant) bool {
			return g.Privilege == privilege && s.Is(g.To) && (g.Grantable || !need.Grantable)
		})
	}
	if s.Mode == StorageBased {
		// A view has no folder. Anyone may read it who may read its tables.
		readable, writable := true, owns
		if o.Location != "" {
			readable, writable = s.folderAllows(o.Location, owns)
		}
		owns, holds = writable, func(privilege string) bool { return privilege == Select && readable || privilege != Select && writable }
	}
	if need.Owner && !owns {
		names = append(names, "OBJECT OWNERSHIP")
	}
	for _, privilege := range need.Privileges {
		switch {
		case holds(privilege):
		case need.Grantable:
			names = append(names, privilege+" with grant")
		default:
			names = append(names, privilege)
		}
	}
	return names
}

// Meets reports whether the subject has what is needed of an object.
func (s Subject) Meets(need Need, o Object) bool { return len(s.missing(need, o)) == 0 }

// Sees reports whether the subject may know of an object: whether it holds any privilege on it.
func (s Subject) Sees(o Object) bool { return len(s.missing(To(All...), o)) < len(All) }

// Require refuses an operation for which the subject lacks what is needed of an object.
func (s Subject) Require(operation string, need Need, o Object) error {
	if missing := s.missing(need, o); len(missing) > 0 {
		return s.lacks(operation, fmt.Sprintf("[%s] on Object [type=%s, name=%s]", strings.Join(missing, ", "), o.Kind, o.Name))
	}
	return nil
}

// RequireAdmin refuses an operation unless the admin role is in force.
func (s Subject) RequireAdmin(operation string) error {
	if s.IsAdmin() {
		return nil
	}
	return s.lacks(operation, "ADMIN PRIVILEGE, which a member of that role takes up with SET ROLE ADMIN")
}

func (s Subject) lacks(operation, what string) error {
	return Denied("Principal [name=%s, type=USER] does not have following privileges for operation %s [%s]", s.Name, operation, what)
}

// Denied returns a refusal.
func Denied(format string, args ...any) error {
	err := hiveerr.PermissionDenied.New(format, args...)
	err.Class = "HiveAccessControlException"
	return err
}
