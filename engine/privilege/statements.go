package privilege

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// rolesOperation names all the statements here. The catalog checks each, as it does for the Metastore API.
const rolesOperation = "ROLES_AND_PRIVILEGES"

// Compile compiles a statement about roles or privileges. It returns nil, nil for any other.
func Compile(_ context.Context, s *task.Session, tree syntax.Statement) (*task.Statement, error) {
	c := s.Catalog
	switch st := tree.(type) {
	case *syntax.CreateRole:
		return task.Do(rolesOperation, "Create role "+st.Name.Name, func(ctx context.Context) error { return c.CreateRole(ctx, st.Name.Name) }), nil
	case *syntax.DropRole:
		return task.Do(rolesOperation, "Drop role "+st.Name.Name, func(ctx context.Context) error { return c.DropRole(ctx, st.Name.Name) }), nil
	case *syntax.SetRole:
		return task.Do(rolesOperation, "Set role "+st.Name.Name, func(context.Context) error { return c.SetRole(st.Name.Name) }), nil
	case *syntax.Grant:
		return compileGrant(s, st)
	case *syntax.ShowGrant:
		return showGrant(s, st), nil
	case *syntax.ShowPrincipals:
		return showPrincipals(c, st.Role.Name), nil
	case *syntax.ShowRoles:
		if st.GrantedTo != nil {
			return showRoleGrant(c, metastore.Principal(*st.GrantedTo)), nil
		}
		return task.Show(rolesOperation, "Show roles", task.TextColumns("role"), func(context.Context) (*batch.Batch, error) {
			if st.Current {
				return task.Lines(c.Subject().Roles), nil
			}
			return task.Lines(c.Roles().Names()), c.Subject().RequireAdmin("SHOW_ROLES")
		}), nil
	}
	return nil, nil
}

func objectOf(s *task.Session, on syntax.Target) (database, table string) {
	if on.Table.Name.Name != "" {
		return s.DatabaseOf(on.Table), on.Table.Name.Name
	}
	return on.Database.Name, ""
}

func compileGrant(s *task.Session, st *syntax.Grant) (*task.Statement, error) {
	request := catalog.GrantRequest{Revoke: st.Revoke, Option: st.Option}
	for _, p := range st.Principals {
		request.Principals = append(request.Principals, metastore.Principal(p))
	}
	var names []string
	for _, role := range st.Roles {
		names = append(names, role.Name)
	}
	if len(names) > 0 {
		return task.Do(rolesOperation, "Change the members of "+strings.Join(names, ", "), func(ctx context.Context) error {
			return s.Catalog.ChangeMembers(ctx, names, request)
		}), nil
	}
	database, table := objectOf(s, st.On)
	for _, privilege := range st.Privileges {
		if names = append(names, privilege.Name); len(privilege.Columns) > 0 || st.On.Partition != nil || database == "" {
			return nil, hiveerr.GrantRefused.New("Privileges are granted on a whole table, view or database. For some of its columns or rows, grant a view.")
		}
	}
	return task.Do(rolesOperation, "Change who may "+strings.Join(names, ", "), func(ctx context.Context) error {
		return s.Catalog.ChangeGrants(ctx, database, table, names, request)
	}), nil
}

// show returns a statement that gives rows of text but for two columns, whose cells are a bool and seconds.
func show(title, headings string, rows func(context.Context) ([][]any, error)) *task.Statement {
	columns := task.TextColumns(strings.Fields(headings)...)
	for i, column := range columns {
		if t, special := map[string]types.T{"grant_option": types.Boolean, "grant_time": types.BigInt}[column.Name]; special {
			columns[i].Type = t
		}
	}
	return task.Show(rolesOperation, title, columns, func(ctx context.Context) (*batch.Batch, error) {
		found, err := rows(ctx)
		b := batch.New(columns, len(found))
		for row, cells := range found {
			for i, cell := range cells {
				switch value := cell.(type) {
				case string:
					b.Columns[i].Strings[row] = value
				case bool:
					b.Columns[i].Bools[row] = value
				case int64:
					b.Columns[i].Ints[row] = value * 1000
				}
			}
		}
		return b, err
	})
}

func showGrant(s *task.Session, st *syntax.ShowGrant) *task.Statement {
	const headings = "database table partition column principal_name principal_type privilege grant_option grant_time grantor"
	return show("Show grants", headings, func(ctx context.Context) (rows [][]any, _ error) {
		database, table := objectOf(s, st.On)
		found, err := s.Catalog.Privileges(ctx, metastore.Principal(*cmp.Or(st.Principal, &syntax.Principal{})), database, table)
		slices.SortStableFunc(found, func(a, b catalog.Privilege) int {
			return slices.Compare([]string{a.Database, a.Table, a.To.Name, a.Privilege}, []string{b.Database, b.Table, b.To.Name, b.Privilege})
		})
		for _, p := range found {
			rows = append(rows, []any{p.Database, p.Table, "", "", p.To.Name, p.To.Kind, p.Privilege, p.Grantable, p.Time, p.By})
		}
		return rows, err
	})
}

func showPrincipals(c *catalog.Catalog, name string) *task.Statement {
	const headings = "principal_name principal_type grant_option grantor grantor_type grant_time"
	return show("Show the members of "+name, headings, func(context.Context) (rows [][]any, _ error) {
		members, err := c.Members(name)
		for _, g := range members {
			rows = append(rows, []any{g.To.Name, g.To.Kind, g.Grantable, g.By, metastore.UserKind, g.Time})
		}
		return rows, err
	})
}

func showRoleGrant(c *catalog.Catalog, of metastore.Principal) *task.Statement {
	return show("Show the roles of "+of.Name, "role grant_option grant_time grantor", func(context.Context) (rows [][]any, _ error) {
		memberships, err := c.Memberships(of)
		for _, m := range memberships {
			rows = append(rows, []any{m.Role, m.Grantable, m.Time, m.By})
		}
		return rows, err
	})
}
