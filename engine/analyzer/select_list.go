package analyzer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/javaregex"
	"github.com/skepdb/skep/settings"
)

// An item is one column of a select list.
type item struct {
	binding
	at syntax.Node
}

// selectList analyzes and names the items of a select list.
func (b *builder) selectList(sel *syntax.Select, s scope, readsOneTable bool) []item {
	s.selecting = true
	var items []item
	var unnamed []int
	for _, selected := range sel.Items {
		if names, ok := b.expandPattern(selected.Expr, s); ok {
			for _, n := range names {
				items = append(items, item{binding{table: n.table, name: n.name, expr: n.expr, isKey: n.isKey}, selected.Expr})
			}
			continue
		}
		it := item{binding{expr: b.expr(selected.Expr, s)}, selected.Expr}
		switch len(selected.Aliases) {
		case 0:
			it.table, it.name = writtenName(selected.Expr, s)
		case 1:
			it.name = selected.Aliases[0].Name
			b.expansion.quote(selected.Aliases...)
		default:
			fail(hiveerr.AliasCount.At(selected.Aliases[1].Pos, selected.Aliases[1].Raw))
		}
		if it.name == "" {
			unnamed = append(unnamed, len(items))
		}
		items = append(items, it)
	}
	for _, i := range unnamed {
		items[i].name = borrowedName(items[i].expr, s, readsOneTable && !s.grouping.active(), sel.Distinct)
		if items[i].name == "" || slices.ContainsFunc(items[:i], func(it item) bool { return it.table == "" && it.name == items[i].name }) {
			items[i].name = b.generatedName(i, sel)
		}
	}
	return items
}

// writtenName returns the name of an item that is a column or a field.
func writtenName(expr syntax.Expr, s scope) (table, name string) {
	switch e := expr.(type) {
	case *syntax.Name:
		return "", e.Name
	case *syntax.Field:
		if of, ok := e.Of.(*syntax.Name); ok && s.columns.hasTable(of.Name) {
			table = of.Name
		}
		return table, e.Name.Name
	}
	return "", ""
}

// borrowedName returns the name that Hive gives an item from what it reads, if any: that of a table's column under a
// cast, or that of a window function of the last window.
func borrowedName(expr plan.Expr, s scope, readsTable, distinct bool) string {
	if call, ok := expr.(*plan.Call); ok && call.Name == plan.Cast {
		expr = call.Args[0]
	}
	column, ok := expr.(*plan.Column)
	if ok && (readsTable && len(s.windows.calls) == 0 || !distinct && !s.nested && s.windows.isOfLastWindow(column)) {
		return column.Name
	}
	return ""
}

func (b *builder) generatedName(position int, sel *syntax.Select) string {
	if sel.Hint != "" {
		position++ // Hive counts the hint as an item.
	}
	return settings.GeneratedNamePrefix.Get(b.Env.Settings) + strconv.Itoa(position)
}

var plainName = regexp.MustCompile(`^[\pL\pN_]*$`)

// expandPattern returns the columns that a star, or a regular expression over column names, stands for.
func (b *builder) expandPattern(expr syntax.Expr, s scope) ([]binding, bool) {
	var table, pattern syntax.Ident
	switch e := expr.(type) {
	case *syntax.Star:
		if len(e.Qualifier) > 0 {
			table = e.Qualifier[len(e.Qualifier)-1]
		}
	case *syntax.Name:
		pattern = e.Ident
	case *syntax.Field:
		of, ok := e.Of.(*syntax.Name)
		if !ok || !s.columns.hasTable(of.Name) {
			return nil, false
		}
		table, pattern = of.Ident, e.Name
	default:
		return nil, false
	}
	if pattern.Name != "" && (!pattern.Quoted || settings.QuotedIdentifiers.Get(b.Env.Settings) != "none" || plainName.MatchString(pattern.Name)) {
		return nil, false
	}
	if table.Name != "" && (s.columns == nil || !s.columns.tables[table.Name]) {
		fail(hiveerr.InvalidAlias.At(table.Pos, table.Raw))
	}
	names := s.columns.star(table.Name)
	if pattern.Name != "" {
		matcher := must(javaregex.CompileWhole("(?i)" + pattern.Raw))
		names = slices.DeleteFunc(names, func(n binding) bool { return !must(matcher.Match(n.name)) })
	}
	if len(names) == 0 {
		fail(hiveerr.InvalidColumn.At(expr.Where().Pos, strings.Trim(syntax.Format(expr), "`")))
	}
	b.expansion.qualify(expr, names...)
	return names, true
}
