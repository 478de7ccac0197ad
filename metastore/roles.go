package metastore

import (
	"context"
	"strings"
)

// A Principal is a user or a role.
type Principal struct{ Kind, Name string }

// Normalized returns the principal as it is stored: a role's name is in lower case.
func (p Principal) Normalized() Principal {
	if p.Kind == RoleKind {
		p.Name = strings.ToLower(p.Name)
	}
	return p
}

// The kinds of principal.
const (
	UserKind = "USER"
	RoleKind = "ROLE"
)

// A Grant gives a principal one privilege on a table or database, or else membership of a role.
type Grant struct {
	To        Principal
	Privilege string `json:",omitempty"`
	// Grantable lets the principal pass it on.
	Grantable bool
	By        string
	Time      int64
}

// A Role is a name that privileges are granted to, and that is granted to its members.
type Role struct {
	Name, Owner string
	CreateTime  int64
	Members     []Grant
}

// Roles returns the stored roles in order.
func (s *Store) Roles(ctx context.Context) ([]*Role, error) {
	return query(ctx, s, scanDocument[*Role], `SELECT document FROM roles ORDER BY name`)
}

// PutRole adds or replaces a role.
func (tx *Tx) PutRole(r *Role) { tx.exec(`REPLACE INTO roles VALUES (?, ?)`, r.Name, tx.encode(r)) }

// DeleteRole removes a role.
func (tx *Tx) DeleteRole(name string) { tx.exec(`DELETE FROM roles WHERE name = ?`, name) }
