package duckdb

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/types"
)

func TestProfileCountsEachStepsRows(t *testing.T) {
	input := values(ints(1, 2, 3, 4))
	var roots []*engine.Operator
	ctx := engine.WithProfiler(t.Context(), func(root *engine.Operator) { roots = append(roots, root) })
	result, err := openEngine(t, Config{}).Run(ctx, &plan.Filter{Input: input, Condition: call(types.Boolean, "$1 > 1", input.Output[0])})
	for err == nil {
		_, err = result.Next()
	}
	if !errors.Is(err, io.EOF) || len(roots) != 1 {
		t.Fatal(err, roots)
	}
	filter := roots[0]
	for filter.Name != "FILTER" {
		filter = filter.Inputs[0]
	}
	if filter.Rows != 3 || filter.Inputs[0].Rows != 4 || !slices.ContainsFunc(filter.Details, func(d string) bool { return strings.HasSuffix(d, "> 1)") }) {
		t.Errorf("%+v over %+v", filter, filter.Inputs[0])
	}
}
