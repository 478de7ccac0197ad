package analyzer

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

// staticPartition checks an INSERT's PARTITION clause, and returns the values that it gives the table's leading keys.
func (b *builder) staticPartition(table *metastore.Table, branch *syntax.InsertBranch) []string {
	keys := table.PartitionKeys
	values := make([]syntax.Expr, len(keys))
	var dynamic []int
	for _, given := range branch.Partition {
		at := slices.IndexFunc(keys, func(key metastore.Column) bool { return strings.EqualFold(key.Name, given.Key.Name) })
		switch {
		case len(keys) == 0:
			fail(errorAt(given.Key, "%s table is not partitioned but partition spec exists", table.QualifiedName()))
		case at < 0:
			fail(errorAt(given.Key, "%s: Partition spec contains non-partition columns: %s", table.QualifiedName(), given.Key.Name))
		case given.Value == nil:
			dynamic = append(dynamic, at)
		}
		values[at] = given.Value
	}
	var static []string
	for i, value := range values {
		if value != nil && len(static) < i && len(dynamic) > 0 {
			fail(errorNear(hiveerr.DynamicBeforeStatic, value))
		} else if value != nil {
			static = append(static, b.partitionValue(value, keys[i]))
		}
	}
	if len(branch.Partition) > 0 && len(static)+len(dynamic) != len(keys) {
		code := hiveerr.PartitionNotFound
		if len(dynamic) > 0 {
			code = hiveerr.DynamicBeforeStatic
		}
		fail(code.At(branch.Partition[0].Key.Pos, branch.Partition[0].Key.Raw).
			Because("the PARTITION clause must name every partition column of %s", table.QualifiedName()))
	}
	if len(static) < len(keys) {
		b.checkDynamicPartitioning(branch, len(static))
	}
	return static
}

func (b *builder) checkDynamicPartitioning(branch *syntax.InsertBranch, staticKeys int) {
	switch {
	case !b.enabled(settings.DynamicPartition):
		fail(hiveerr.DynamicDisabled.New("Either set %s=true or give each partition column a value", settings.DynamicPartition.Name))
	case staticKeys == 0 && settings.DynamicPartitionMode.Get(b.Env.Settings) == "strict":
		fail(hiveerr.DynamicStrict.New("To turn this off set %s=nonstrict", settings.DynamicPartitionMode.Name))
	case branch.IfNotExists:
		fail(hiveerr.DynamicIfNotExists.At(branch.Table.Pos, ""))
	}
}

// partitionValue returns a partition key's value in the one spelling that its type gives it.
func (b *builder) partitionValue(expr syntax.Expr, key metastore.Column) string {
	defaultName := settings.DefaultPartitionName.Get(b.Env.Settings)
	t := must(types.Parse(key.Type))
	if literal, ok := expr.(*syntax.Literal); ok && (literal.Text == defaultName || literal.Text != "" && !b.enabled(settings.CheckPartitionValues)) {
		return literal.Text
	}
	written := b.expr(expr, scope{})
	value, err := try(func() plan.Expr { return b.cast(written, t) })
	if err != nil || must(b.evaluate(value)).IsNull(0) {
		fail(hiveerr.PartitionValueType.New("%s of type %s as it cannot be converted to type %s", key.Name, written.ResultType(), t))
	}
	spelled := string(convert.AppendText(nil, must(b.evaluate(value)), 0, b.Env.Zone))
	if spelled == "" {
		fail(hiveerr.PartitionNotFound.At(expr.Where().Pos, key.Name).Because("a partition's value cannot be empty"))
	}
	return spelled
}
