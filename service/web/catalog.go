package web

import (
	"net/url"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/session"
	"github.com/skepdb/skep/settings"
)

const maxRows = 5000

// A section is the answer to one statement, or why there is none.
type section struct {
	Title string
	session.Table
	Omitted int    // rows past maxRows
	Link    string // unless empty, the path under which each row's first cell has a page
	Err     error
}

func (v *visit) ask(title, statement, link string) section {
	table, err := v.Sessions.Ask(v.r.Context(), v.user, statement)
	omitted := max(len(table.Rows)-maxRows, 0)
	table.Rows = table.Rows[:len(table.Rows)-omitted]
	return section{Title: title, Table: table, Omitted: omitted, Link: link, Err: err}
}

func (v *visit) renderSections(tab, title string, sections ...section) error {
	return v.render("sections", page{Title: title, Tab: tab, Content: sections})
}

func (v *visit) databases() error {
	return v.renderSections("catalog", "Catalog", v.ask("Databases", "SHOW DATABASES", "/catalog/"))
}

func (v *visit) tables() error {
	database := v.r.PathValue("database")
	name := syntax.QuoteName(database)
	return v.renderSections("catalog", database,
		v.ask("Tables and views", "SHOW TABLES IN "+name, "/catalog/"+url.PathEscape(database)+"/"),
		v.ask("Database", "DESCRIBE DATABASE "+name, ""))
}

func (v *visit) table() error {
	database, table := v.r.PathValue("database"), v.r.PathValue("table")
	name := syntax.QuoteName(database) + "." + syntax.QuoteName(table)
	sections := []section{v.ask("Definition", "DESCRIBE FORMATTED "+name, "")}
	if partitions := v.ask("Partitions", "SHOW PARTITIONS "+name, ""); partitions.Err == nil { // Most tables have none.
		sections = append(sections, partitions)
	}
	return v.renderSections("catalog", database+"."+table, sections...)
}

func (v *visit) locks() error {
	return v.renderSections("locks", "Locks and transactions",
		v.ask("Locks", "SHOW LOCKS", ""), v.ask("Transactions", "SHOW TRANSACTIONS", ""), v.ask("Compactions", "SHOW COMPACTIONS", ""))
}

func (v *visit) settings() error {
	values := v.Runtime.Settings()
	describe := func(title string, names []string) section {
		s := section{Title: title, Table: session.Table{Columns: []string{"key", "value", "meaning"}}}
		for _, name := range names {
			value, _ := values.Lookup(name)
			if values.Hidden(name) {
				value = "(hidden)"
			}
			definition, _ := settings.Describe(name)
			s.Rows = append(s.Rows, []string{name, value, definition.Doc})
		}
		return s
	}
	var declared []string
	for _, definition := range settings.Definitions() {
		declared = append(declared, definition.Name)
	}
	return v.renderSections("settings", "Settings", describe("Set at start-up", values.Changed()), describe("All that have an effect", declared))
}
