package analyzer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
)

// View returns the plan of the query that defines a view, and the query's part of the statement's text with every
// table and column named in full, so that it means the same in any database and after its tables gain columns.
func (a *Analyzer) View(ctx context.Context, query *syntax.Query, text string) (view *plan.Query, expandedText string, err error) {
	edits := &expansion{edits: map[int]edit{}}
	view, err = analyze(ctx, a, func(b *builder) *plan.Query {
		b.expansion = edits
		return b.result(query)
	})
	if err != nil {
		return nil, "", err
	}
	return view, edits.apply(text, query.Span), nil
}

// readView analyzes a view's stored text. Its columns take the names that the catalog gives them.
func (b *builder) readView(view *metastore.Table) relation {
	isView := func(t *metastore.Table) bool { return t.QualifiedName() == view.QualifiedName() }
	if slices.ContainsFunc(b.openViews, isView) {
		fail(hiveerr.Semantic("Recursive view %s detected", view.QualifiedName()))
	}
	if !slices.ContainsFunc(b.views, isView) {
		b.views = append(b.views, view)
	}
	b.openViews = append(b.openViews, view)
	defer func() { b.openViews = b.openViews[:len(b.openViews)-1] }()
	defer b.suspendExpansion()()

	r, err := try(func() relation {
		query, ok := must(syntax.Parse(view.ViewExpandedText, syntax.Options{})).(*syntax.Query)
		if !ok {
			fail(hiveerr.Semantic("the text is not a query"))
		}
		return b.query(query, scope{database: view.Database})
	})
	if err != nil {
		fail(inDefinitionOf(view, err))
	}
	columns := slices.Concat(view.Storage.Columns, view.PartitionKeys)
	if len(columns) != len(r.names) {
		fail(hiveerr.Semantic("View %s declares %d columns, but its query gives %d", view.QualifiedName(), len(columns), len(r.names)))
	}
	for i, column := range columns {
		r.names[i].name = strings.ToLower(column.Name)
	}
	return r
}

func inDefinitionOf(view *metastore.Table, err error) error {
	where := "in definition of VIEW " + view.QualifiedName()
	if cause, ok := err.(*hiveerr.Error); ok { //nolint:errorlint // Only an unwrapped error can be restated.
		restated := *cause
		restated.Detail = strings.TrimSpace(cause.Detail + " " + where)
		return &restated
	}
	return fmt.Errorf("%w %s", err, where)
}

// An expansion collects the edits that turn a view's text into its expanded text. A nil one ignores them.
type expansion struct {
	edits map[int]edit // by where they start
}

type edit struct {
	end  int
	text string
}

// suspendExpansion stops edits while other text than the statement's is analyzed, until resume is called.
func (b *builder) suspendExpansion() (resume func()) {
	suspended := b.expansion
	b.expansion = nil
	return func() { b.expansion = suspended }
}

func (e *expansion) replace(node syntax.Node, text string) {
	if span := node.Where(); e != nil && span.End > span.Start {
		e.edits[span.Start] = edit{span.End, text}
	}
}

func (e *expansion) quote(names ...syntax.Ident) {
	for _, name := range names {
		if e != nil && name.Name != "" {
			e.replace(name, syntax.QuoteName(name.Raw))
		}
	}
}

// qualify replaces a column reference or a star with the full names of what it stands for.
func (e *expansion) qualify(node syntax.Node, names ...binding) {
	if e == nil {
		return
	}
	full := make([]string, len(names))
	for i, n := range names {
		full[i] = syntax.QuoteName(n.name)
		if n.table != "" && n.visibility != merged {
			full[i] = syntax.QuoteName(n.table) + "." + full[i]
		}
	}
	e.replace(node, strings.Join(full, ", "))
}

func (e *expansion) apply(text string, span syntax.Span) string {
	var expanded strings.Builder
	done := span.Start
	for _, start := range slices.Sorted(maps.Keys(e.edits)) {
		if start >= done {
			expanded.WriteString(text[done:start] + e.edits[start].text)
			done = e.edits[start].end
		}
	}
	return expanded.String() + text[done:span.End]
}
