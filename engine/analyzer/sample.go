package analyzer

import (
	"math"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// sample applies a TABLESAMPLE clause, if there is one. The table is nil for a view or CTE.
func (b *builder) sample(r relation, table *metastore.Table, sample *syntax.Sample, outer scope) relation {
	switch {
	case sample == nil:
	case sample.Kind == syntax.RowSample:
		r.node = &plan.Limit{Input: r.node, Count: int64(sample.Amount)}
	case sample.Kind == syntax.BucketSample:
		r.node = &plan.Filter{Input: r.node, Condition: b.inBucket(r, table, sample, outer)}
	default:
		fail(errorAt(sample, "Sampling by percentage or size is not available, as in Hive on Tez: sample by BUCKET or ROWS"))
	}
	return r
}

func (b *builder) inBucket(r relation, table *metastore.Table, sample *syntax.Sample, outer scope) plan.Expr {
	name := r.names[0].table
	if sample.Bucket < 1 || sample.Bucket > sample.Buckets {
		fail(hiveerr.SampleNumerator.New("%s", name))
	}
	s := outer.over(r.names)
	keys := b.exprs(sample.On, s)
	if len(keys) == 0 && table != nil && table.Storage.Buckets > 0 {
		for _, column := range table.Storage.BucketColumns {
			keys = append(keys, b.expr(&syntax.Name{Ident: syntax.Ident{Name: column, Raw: column}}, s))
		}
	}
	if len(keys) == 0 {
		fail(hiveerr.SampleNeedsExpression.New("%s", name))
	}
	hash := "hash"
	if table != nil && table.Parameters["bucketing_version"] == "2" {
		hash = "murmur_hash"
	}
	positive := b.builtin("&", sample, b.builtin(hash, sample, keys...), integer(math.MaxInt32, types.Int))
	bucket := b.builtin("%", sample, positive, integer(sample.Buckets, types.BigInt))
	return b.builtin("=", sample, bucket, integer(sample.Bucket-1, types.BigInt))
}
