package ddl

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

func partitionObjects(t *metastore.Table, names []string) []task.Object {
	if len(names) == 0 {
		return []task.Object{task.Table(t)}
	}
	objects := make([]task.Object, len(names))
	for i, name := range names {
		objects[i] = task.Partition(t, name)
	}
	return objects
}

// existingPartitions names the partitions that match a spec, of which there must be some.
func (c compiler) existingPartitions(ctx context.Context, t *metastore.Table, spec []string) ([]string, error) {
	names, err := c.Catalog.PartitionNames(ctx, t, spec)
	if len(names) == 0 && err == nil {
		return nil, hiveerr.PartitionNotFound.New("%s", describeSpec(t, spec))
	}
	return names, err
}

func describeSpec(t *metastore.Table, spec []string) string {
	var pairs []string
	for i, value := range spec {
		if value != "" {
			pairs = append(pairs, t.PartitionKeys[i].Name+"="+value)
		}
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

// newValues is FullSpec for a partition that is yet to be.
func (a alteration) newValues(ctx context.Context, clause []syntax.PartitionValue) ([]string, error) {
	values, err := a.FullSpec(ctx, a.table, clause)
	reserved := []string{
		settings.DefaultPartitionName.Get(a.Settings), "__HIVE_DEFAULT_ZOOKEEPER_PARTITION__",
		"_INTERMEDIATE_ORIGINAL", "_INTERMEDIATE_ARCHIVED", "_INTERMEDIATE_EXTRACTED",
	}
	for _, value := range values {
		if at := slices.IndexFunc(reserved, func(word string) bool { return strings.Contains(value, word) }); at >= 0 {
			return nil, hiveerr.ReservedPartitionValue.New("(User value: %s Reserved substring: %s)", value, reserved[at])
		}
	}
	return values, err
}

func (a alteration) addPartitions(ctx context.Context, action *syntax.AddPartitions) (*task.Statement, error) {
	t := a.table
	var partitions []*metastore.Partition
	var writes []task.Object
	for _, given := range action.Partitions {
		values, err := a.newValues(ctx, given.Values)
		if err != nil {
			return nil, err
		}
		if t.Type == metastore.View { // Its partition must be one that can be read.
			if _, err := a.query(ctx, "SELECT *"+rowsOf(t, values)); err != nil {
				return nil, err
			}
		}
		location := orEmpty(given.Location)
		if given.Location != nil && t.Type == metastore.View {
			return nil, hiveerr.Semantic("LOCATION clause illegal for view partition")
		} else if location != "" && isRelative(location) {
			location = t.Location + "/" + location
		}
		partitions = append(partitions, &metastore.Partition{Values: values, Location: location})
		writes = append(append(writes, task.Partition(t, t.PartitionName(values))), paths(location)...)
	}
	return task.Do("ALTERTABLE_ADDPARTS", "Add partitions to "+t.QualifiedName(), func(ctx context.Context) error {
		_, err := a.Catalog.AddPartitions(ctx, t, partitions, action.IfNotExists)
		return err
	}).Writing(writes...), nil
}

func isRelative(location string) bool {
	return !path.IsAbs(location) && !strings.Contains(location, ":/")
}

func (a alteration) dropPartitions(ctx context.Context, action *syntax.DropPartitions) (*task.Statement, error) {
	t := a.table
	var names []string
	for _, filter := range action.Filters {
		condition, err := a.conditionOf(ctx, filter)
		if err != nil {
			return nil, err
		}
		matching, err := scan.Matching(ctx, a.Session, t, condition)
		if err != nil {
			return nil, err
		}
		if len(matching) == 0 && !action.IfExists && !a.enabled(settings.DropIgnoresMissing) {
			return nil, hiveerr.PartitionNotFound.New("%s", syntax.Format(condition))
		}
		for _, p := range matching {
			names = append(names, p.Name)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return task.Do("ALTERTABLE_DROPPARTS", "Drop partitions of "+t.QualifiedName(), func(ctx context.Context) error {
		// Another statement may have dropped some while this one waited for its locks.
		partitions, err := a.Catalog.PartitionsByName(ctx, t, names)
		if err != nil {
			return err
		}
		remaining := make([]string, len(partitions))
		for i, p := range partitions {
			remaining[i] = p.Name
		}
		return a.Catalog.DropPartitions(ctx, t, remaining, catalog.DropOptions{})
	}).Writing(partitionObjects(t, names)...), nil
}

func operator(name string, args ...syntax.Expr) syntax.Expr {
	return &syntax.Call{Name: name, Args: args, Operator: true}
}

// conditionOf returns a filter as an expression in which each value has the type of its key.
func (a alteration) conditionOf(ctx context.Context, filter []syntax.PartitionCondition) (all syntax.Expr, err error) {
	keys, err := task.Fields(a.table.PartitionKeys)
	if err != nil {
		return nil, err
	}
	for _, part := range filter {
		at, err := task.KeyIndex(a.table, part.Key)
		if err != nil {
			return nil, hiveerr.InvalidColumn.New("%s: it is not a partition column of %s", part.Key.Name, a.table.QualifiedName())
		}
		key, value := &syntax.Name{Ident: part.Key}, part.Value
		literal, _ := value.(*syntax.Literal)
		isDefault := literal != nil && literal.Text == settings.DefaultPartitionName.Get(a.Settings)
		var condition syntax.Expr
		switch {
		case isDefault && part.Op != "=" && part.Op != "<>":
			return nil, hiveerr.Semantic("Cannot use %s in a default partition spec", part.Op)
		case isDefault && !keys[at].Type.IsText():
			condition = operator(map[string]string{"=": "isnull", "<>": "isnotnull"}[part.Op], key)
		case part.Op == "like", literal != nil && literal.Kind == syntax.StringLiteral && keys[at].Type.IsText():
			condition = operator(part.Op, key, value)
		default:
			text, err := a.Analyzer.PartitionValue(ctx, value, a.table.PartitionKeys[at])
			if err != nil {
				return nil, err
			}
			condition = operator(part.Op, key, &syntax.Cast{Value: &syntax.Literal{Kind: syntax.StringLiteral, Text: text}, Type: keys[at].Type})
		}
		if all != nil {
			condition = operator("and", all, condition)
		}
		all = condition
	}
	return all, nil
}

func (a alteration) renamePartition(ctx context.Context, action *syntax.RenamePartition) (*task.Statement, error) {
	t := a.table
	if a.clause == nil {
		return nil, hiveerr.PartitionNeeded.New("")
	}
	from, err := a.NamedPartition(ctx, t, a.clause)
	if err != nil {
		return nil, err
	}
	to, err := a.newValues(ctx, action.To)
	if err != nil {
		return nil, err
	}
	return task.Do("ALTERTABLE_RENAMEPART", "Rename a partition of "+t.QualifiedName(), func(ctx context.Context) error {
		return a.Catalog.RenamePartition(ctx, t, from.Values, to)
	}).Writing(task.Partition(t, from.Name), task.Partition(t, t.PartitionName(to))), nil
}

func (a alteration) exchangePartitions(ctx context.Context, action *syntax.ExchangePartition) (*task.Statement, error) {
	to := a.table
	from, err := a.NamedTable(ctx, action.Source)
	if err != nil {
		return nil, err
	}
	spec, err := a.PartialSpec(ctx, from, action.Partition)
	if err = cmp.Or(err, checkExchange(from, to, spec)); err != nil {
		return nil, err
	}
	names, err := a.existingPartitions(ctx, from, spec)
	if err != nil {
		return nil, err
	}
	if taken, err := a.Catalog.PartitionNames(ctx, to, spec); len(taken) > 0 || err != nil {
		return nil, cmp.Or[error](err, hiveerr.PartitionExists.New("%s in %s", describeSpec(to, spec), to.QualifiedName()))
	}
	return task.Do("ALTERTABLE_EXCHANGEPARTITION", "Move partitions to "+to.QualifiedName(), func(ctx context.Context) error {
		_, err := a.Catalog.ExchangePartitions(ctx, from, to, spec)
		return err
	}).Writing(partitionObjects(from, names)...).Writing(partitionObjects(to, names)...), nil
}

func checkExchange(from, to *metastore.Table, spec []string) error {
	same := func(a, b metastore.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	switch {
	case from.Type == metastore.View:
		return hiveerr.NeedsAlterView.New("")
	case !slices.EqualFunc(from.Storage.Columns, to.Storage.Columns, same) || !slices.EqualFunc(from.PartitionKeys, to.PartitionKeys, same):
		return hiveerr.ExchangeSchemas.New("")
	case from.IsTransactional() || to.IsTransactional():
		return hiveerr.ExchangeTransactional.New("")
	case hasGap(spec):
		return hiveerr.PartitionSpecHasGap.New("%s", describeSpec(from, spec))
	}
	return nil
}

// hasGap reports whether a spec gives a key a value, and an earlier key none.
func hasGap(spec []string) bool {
	first := slices.Index(spec, "")
	return first >= 0 && strings.Join(spec[first:], "") != ""
}

// touch stores a table or partitions as they are, which renews their time and tells the listeners.
func (a alteration) touch(ctx context.Context, action *syntax.Touch) (*task.Statement, error) {
	t := a.table
	var names []string
	for _, clause := range action.Partitions {
		p, err := a.NamedPartition(ctx, t, clause)
		if err != nil {
			return nil, err
		}
		names = append(names, p.Name)
	}
	return task.Do("ALTERTABLE_TOUCH", "Touch "+t.QualifiedName(), func(ctx context.Context) error {
		if names != nil {
			return a.Catalog.AlterPartitions(ctx, t, names, func(*metastore.Partition) error { return nil })
		}
		return a.Catalog.AlterTable(ctx, t.Database, t.Name, catalog.AlterOptions{}, func(*metastore.Table) error { return nil })
	}).Writing(partitionObjects(t, names)...), nil
}
