package describe

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/formats"
)

func (c compiler) showCreateTable(ctx context.Context, written syntax.TableName) (*task.Statement, error) {
	t, err := c.NamedTable(ctx, written)
	if err != nil {
		return nil, err
	}
	name := syntax.QuoteName(t.Name)
	if written.Database.Name != "" {
		name = qualified(t.Database, t.Name)
	}
	return show("SHOW_CREATETABLE", "Show the definition of "+t.QualifiedName(), []string{"createtab_stmt"}, func(_ context.Context, r report) error {
		switch t.Type {
		case metastore.View:
			r.lines("CREATE VIEW " + name + partitionedOn(t) + " AS " + t.ViewExpandedText)
		case metastore.MaterializedView:
			r.lines(createMaterializedView(t, name))
		default:
			shown := t.Clone()
			if t.Storage.SerDe == formats.AvroSerDe {
				shown.Storage.Columns = c.columnsOf(t, t.Storage)
			}
			r.lines(createTable(shown, name) + addConstraints(shown))
		}
		return nil
	}).Reading(task.Table(t)), nil
}

// Hive's parser has no \f.
var literalEscaper = strings.NewReplacer(append([]string{`'`, `\'`, `;`, `\;`, "\f", `\u000C`}, controlEscapes...)...)

func quote(text string) string { return "'" + literalEscaper.Replace(text) + "'" }

func qualified(database, name string) string {
	return syntax.QuoteName(database) + "." + syntax.QuoteName(name)
}

func quoteAll(names []string, separator string) string {
	return strings.Join(each(names, syntax.QuoteName), separator)
}

func propertyList(properties map[string]string, spell func(string) string) string {
	return strings.Join(each(slices.Sorted(maps.Keys(properties)), func(key string) string {
		return "  " + quote(key) + "=" + spell(properties[key])
	}), ", \n")
}

func partitionedOn(t *metastore.Table) string {
	if len(t.PartitionKeys) == 0 {
		return ""
	}
	return " PARTITIONED ON (" + quoteAll(metastore.ColumnNames(t.PartitionKeys), ", ") + ")"
}

func createMaterializedView(t *metastore.Table, name string) string {
	if !t.RewriteEnabled {
		name += " DISABLE REWRITE"
	}
	if comment, ok := t.Parameters["comment"]; ok {
		name += " COMMENT " + quote(comment)
	}
	return "CREATE MATERIALIZED VIEW " + name + partitionedOn(t) + "\n" + formatClauses(t) + "\n" + tableProperties(t) + "\nAS " + t.ViewExpandedText
}

func createTable(t *metastore.Table, name string) string {
	head := "CREATE " + either(t.Temporary, "TEMPORARY ", "") + either(t.Type == metastore.ExternalTable, "EXTERNAL ", "") + "TABLE " + name
	if len(t.Storage.Columns) > 0 {
		head += "(\n" + columnList(t.Storage.Columns) + ")"
	}
	clauses := []string{head}
	if comment, ok := t.Parameters["comment"]; ok {
		clauses = append(clauses, "COMMENT "+quote(comment))
	}
	if len(t.PartitionKeys) > 0 {
		clauses = append(clauses, "PARTITIONED BY ( \n"+columnList(t.PartitionKeys)+")")
	}
	clauses = append(clauses, bucketClause(t.Storage), skewClause(t.Storage), formatClauses(t))
	if !t.Temporary { // The folder of a temporary table cannot be named.
		clauses = append(clauses, "LOCATION\n  "+quote(t.Location))
	}
	clauses = append(clauses, tableProperties(t))
	return strings.Join(slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" }), "\n")
}

func columnList(columns []metastore.Column) string {
	return strings.Join(each(columns, func(c metastore.Column) string {
		text := "  " + syntax.QuoteName(c.Name) + " " + spelledType(c)
		if c.Comment != "" {
			text += " COMMENT " + quote(c.Comment)
		}
		return text
	}), ", \n")
}

func spelledType(c metastore.Column) string {
	t, err := types.Parse(c.Type)
	if err != nil {
		return c.Type
	}
	return spellType(t)
}

func spellType(t types.T) string {
	if t.IsPrimitive() {
		return t.String()
	}
	separator := ", "
	if t.Kind == types.KindMap {
		separator = ","
	}
	return t.Kind.String() + "<" + strings.Join(each(t.Fields, func(f types.Field) string {
		if t.Kind == types.KindStruct {
			return syntax.QuoteName(f.Name) + ":" + spellType(f.Type)
		}
		return spellType(f.Type)
	}), separator) + ">"
}

func bucketClause(s *metastore.Storage) string {
	if len(s.BucketColumns) == 0 {
		return ""
	}
	text := "CLUSTERED BY (\n  " + quoteAll(s.BucketColumns, ",\n  ") + ")\n"
	if len(s.SortColumns) > 0 {
		text += "SORTED BY ( \n" + strings.Join(each(s.SortColumns, func(key metastore.SortColumn) string {
			return "  " + syntax.QuoteName(key.Name) + either(key.Descending, " DESC", " ASC")
		}), ", \n") + ") \n"
	}
	return fmt.Sprintf("%sINTO %d BUCKETS", text, s.Buckets)
}

func skewClause(s *metastore.Storage) string {
	if s.Skew == nil || len(s.Skew.Columns) == 0 {
		return ""
	}
	tuples := each(s.Skew.Values, func(values []string) string { return "(" + strings.Join(each(values, quote), ",") + ")" })
	return "SKEWED BY (" + quoteAll(s.Skew.Columns, ",") + ")\n  ON (" + strings.Join(tuples, ",") + ")" +
		either(s.StoredAsSubDirectories, "\n  STORED AS DIRECTORIES", "")
}

func formatClauses(t *metastore.Table) string {
	s := t.Storage.Clone()
	if s.SerDeParameters["serialization.format"] == "1" {
		delete(s.SerDeParameters, "serialization.format")
	}
	text, properties := "ROW FORMAT SERDE \n  "+quote(s.SerDe)+" \n", ""
	if len(s.SerDeParameters) > 0 {
		spell := func(value string) string { return escapeUnprintable(quote(value)) }
		properties = "WITH SERDEPROPERTIES ( \n" + propertyList(s.SerDeParameters, spell) + ") \n"
	}
	if handler := t.Parameters["storage_handler"]; handler != "" {
		return strings.TrimSuffix(text+"STORED BY \n  "+quote(handler)+" \n"+properties, " \n")
	}
	return text + properties + "STORED AS INPUTFORMAT \n  " + quote(s.InputFormat) + " \nOUTPUTFORMAT \n  " + quote(s.OutputFormat)
}

// implied are the properties that other clauses or the files give a table.
var implied = append([]string{
	"TEMPORARY", "EXTERNAL", "comment", "SORTBUCKETCOLSPREFIX", "storage_handler", "created_with_ctas", "numPartitions", accuracyKey,
}, basicStatistics...)

func tableProperties(t *metastore.Table) string {
	properties := maps.Clone(t.Parameters)
	maps.DeleteFunc(properties, func(key, _ string) bool { return slices.Contains(implied, key) })
	if len(properties) == 0 {
		return ""
	}
	return "TBLPROPERTIES (\n" + propertyList(properties, quote) + ")"
}

// addConstraints returns the statements that follow CREATE TABLE, after the semicolon that ends it.
func addConstraints(t *metastore.Table) (text string) {
	order := []metastore.ConstraintKind{metastore.PrimaryKey, metastore.Unique, metastore.ForeignKey, metastore.Default, metastore.Check, metastore.NotNull}
	for _, kind := range order {
		for _, k := range constraintsOf(t, kind) {
			text += fmt.Sprintf("\nALTER TABLE %s %s %s %s %s;", qualified(t.Database, t.Name), addConstraint(t, k),
				either(k.Enable, "ENABLE", "DISABLE"), either(k.Validate, "VALIDATE", "NOVALIDATE"), either(k.Rely, "RELY", "NORELY"))
		}
	}
	return either(text == "", "", ";"+text)
}

func addConstraint(t *metastore.Table, k metastore.Constraint) string {
	named := "CONSTRAINT " + syntax.QuoteName(k.Name) + " " + string(k.Kind)
	switch k.Kind {
	case metastore.ForeignKey:
		return fmt.Sprintf("ADD %s (%s) REFERENCES %s(%s)",
			named, quoteAll(k.Columns, ", "), qualified(k.ParentDatabase, k.ParentTable), quoteAll(k.ParentColumns, ", "))
	case metastore.Check:
		return "ADD " + named + " (" + k.Expression + ")"
	case metastore.NotNull, metastore.Default:
		for _, c := range slices.Concat(t.Storage.Columns, t.PartitionKeys) {
			if name := syntax.QuoteName(c.Name); slices.Contains(k.Columns, c.Name) {
				return strings.TrimSpace(fmt.Sprintf("CHANGE COLUMN %s %s %s %s %s", name, name, spelledType(c), named, k.Expression))
			}
		}
	default:
	}
	return "ADD " + named + " (" + quoteAll(k.Columns, ",") + ")"
}
