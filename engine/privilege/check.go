package privilege

import (
	"cmp"
	"context"
	"slices"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

// A Checker follows one statement while it is compiled.
type Checker struct {
	catalog  *catalog.Catalog
	subject  access.Subject
	selected []*metastore.Table
}

// NewChecker returns a checker for the user of a view of the catalog.
func NewChecker(c *catalog.Catalog) *Checker { return &Checker{catalog: c, subject: c.Subject()} }

// Selects checks a table or view as soon as a query names it, before an error can tell of its columns.
// What a view names is read in the name of the view's owner, who must be free to pass it on.
func (c *Checker) Selects(t, through *metastore.Table) error {
	if c.subject.IsAdmin() {
		return nil
	} else if through != nil && c.subject.Mode == access.SQLStandard {
		if !c.catalog.OwnerOf(through).Meets(passingOn, access.Table(t)) {
			return access.Denied("%s, who owns the view %s, may no longer grant SELECT on all that it reads", through.Owner, through.QualifiedName())
		}
		return nil
	}
	c.selected = append(c.selected, t)
	return c.subject.Require("QUERY", selecting, access.Table(t))
}

// Check refuses a compiled statement that the user may not run. The tree is nil for a command that is not SQL.
func (c *Checker) Check(ctx context.Context, s *task.Session, tree syntax.Statement, st *task.Statement) error {
	r, known := ruleOf(st.Operation)
	switch {
	case c.subject.Mode == access.Off:
		return nil
	case !known:
		return hiveerr.Unsupported("The operation %s under authorization", st.Operation)
	case r.admin || c.subject.IsAdmin():
		return c.subject.RequireAdmin(st.Operation)
	}
	var err error
	require := func(need access.Need, t *metastore.Table) {
		err = cmp.Or(err, c.subject.Require(st.Operation, need, access.Table(t)))
	}
	for _, t := range c.selected {
		require(*cmp.Or(r.selected, &selecting), t)
	}
	for _, o := range st.Reads {
		if o.Seen != nil {
			require(r.reads, o.Seen)
		} else if o.Database != "" && describesDatabase(st.Operation) {
			err = cmp.Or(err, c.requireSight(ctx, st.Operation, o.Database))
		}
	}
	for _, o := range st.Writes {
		switch {
		case o.Path != "":
		case o.Seen == nil && o.Table != "":
			err = cmp.Or(err, c.requireOfDatabase(ctx, st.Operation, access.Ownership, o.Database))
		case o.Seen == nil:
			err = cmp.Or(err, c.requireOfDatabase(ctx, st.Operation, r.database, o.Database))
		case r.rows:
			require(needOfRows(st, o), o.Seen)
		default:
			require(r.writes, o.Seen)
		}
	}
	return cmp.Or(err, c.checkTarget(ctx, s, tree, st.Operation))
}

func describesDatabase(operation string) bool {
	return operation == "DESCDATABASE" || operation == "SHOW_CREATEDATABASE"
}

// needOfRows returns the privileges for what a statement does to the rows of one of its targets.
func needOfRows(st *task.Statement, o task.Object) access.Need {
	var privileges []string
	for _, t := range st.Tasks {
		if t.Sink != nil && t.Sink.Table != nil && t.Sink.Table.QualifiedName() == o.Seen.QualifiedName() {
			privileges = append(privileges, privilegeFor(t.Sink))
		}
	}
	if len(privileges) == 0 {
		privileges = []string{access.Insert}
	}
	if o.Access == task.Overwrites {
		privileges = append(privileges, access.Delete)
	}
	slices.Sort(privileges)
	return access.To(slices.Compact(privileges)...)
}

func privilegeFor(sink *plan.Sink) string {
	switch {
	case sink.Update:
		return access.Update
	case sink.Delete:
		return access.Delete
	}
	return access.Insert
}

func (c *Checker) requireOfDatabase(ctx context.Context, operation string, need access.Need, name string) error {
	d, err := c.catalog.Database(ctx, name)
	if hiveerr.Is(err, hiveerr.DatabaseNotFound) && !need.Owner {
		return nil
	} else if err != nil {
		return err
	}
	return c.subject.Require(operation, need, access.Database(d))
}

func (c *Checker) requireSight(ctx context.Context, operation, name string) error {
	d, err := c.catalog.Database(ctx, name)
	if err != nil {
		return err
	}
	if sees, err := c.catalog.SeesDatabase(ctx, d); sees || err != nil {
		return err
	}
	return c.subject.Require(operation, selecting, access.Database(d))
}

// checkTarget checks the statements whose sets are empty because they take no locks of their own.
// Those that report on everyone's work are for members of the admin role.
func (c *Checker) checkTarget(ctx context.Context, s *task.Session, tree syntax.Statement, operation string) error {
	var target syntax.Target
	switch st := tree.(type) {
	case *syntax.Lock:
		target = st.Target
	case *syntax.ShowLocks:
		target = st.Target
	case *syntax.ShowCompactions:
		target = st.Target
	case *syntax.ShowTransactions:
	default:
		return nil
	}
	switch _, locks := tree.(*syntax.Lock); {
	case !locks && s.IsOperator():
		return nil
	case target.Table.Name.Name != "":
		t, err := s.NamedTable(ctx, target.Table)
		if err != nil {
			return err
		}
		return c.subject.Require(operation, access.Ownership, access.Table(t))
	case target.Database.Name != "" && target.Database.Name != catalog.DefaultDatabase:
		return c.requireOfDatabase(ctx, operation, access.Ownership, target.Database.Name)
	}
	return c.subject.RequireAdmin(operation)
}
