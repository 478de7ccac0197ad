package ddl

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

type statistics = metastore.ColumnStatistics

// A measure is one statistic of a column.
type measure struct {
	name      string  // in UPDATE STATISTICS
	aggregate string  // computes it from the column $
	result    types.T // void for the column's own
	store     func(s *statistics, v *batch.Vector, row int)
}

func counter(name, aggregate string, field func(*statistics) *int64) measure {
	return measure{name, aggregate, types.BigInt, func(s *statistics, v *batch.Vector, row int) { *field(s) = v.Ints[row] }}
}

func bound(name, aggregate string, field func(*statistics) *string) measure {
	return measure{name, aggregate, types.Void, func(s *statistics, v *batch.Vector, row int) {
		switch {
		case v.Type.IsFloating():
			*field(s) = string(convert.AppendFloat(nil, v.Floats[row], 64))
		case v.Type.Kind == types.KindDecimal:
			*field(s) = string(convert.AppendShortDecimal(nil, v.Decimals[row], v.Type.Scale))
		default:
			*field(s) = string(convert.AppendText(nil, v, row, time.UTC))
		}
	}}
}

var (
	nulls    = counter("numNulls", "count(*) - count($)", func(s *statistics) *int64 { return &s.Nulls })
	distinct = counter("numDVs", "count(DISTINCT $)", func(s *statistics) *int64 { return &s.Distinct })
	trues    = counter("numTrues", "count(if($, 1, NULL))", func(s *statistics) *int64 { return &s.Trues })
	falses   = counter("numFalses", "count(if(NOT $, 1, NULL))", func(s *statistics) *int64 { return &s.Falses })
	longest  = counter("maxColLen", "max(length($))", func(s *statistics) *int64 { return &s.MaxLength })
	lowest   = bound("lowValue", "min($)", func(s *statistics) *string { return &s.Min })
	highest  = bound("highValue", "max($)", func(s *statistics) *string { return &s.Max })
	average  = measure{"avgColLen", "avg(coalesce(length($), 0))", types.Double, func(s *statistics, v *batch.Vector, row int) {
		s.AverageLength = v.Floats[row]
	}}
)

// measuresOf returns the statistics that Hive keeps of a type, which for some is none.
func measuresOf(t types.T) []measure {
	switch {
	case t.IsNumeric(), t.Kind == types.KindDate, t.Kind == types.KindTimestamp:
		return []measure{nulls, distinct, lowest, highest}
	case t.IsText():
		return []measure{nulls, distinct, longest, average}
	case t.Kind == types.KindBinary:
		return []measure{nulls, longest, average}
	case t.Kind == types.KindBoolean:
		return []measure{nulls, trues, falses}
	}
	return nil
}

// rowStatistics are the properties of a table that a user may set in place of ANALYZE.
var rowStatistics = []string{"numRows", "rawDataSize"}

func checkCount(p syntax.Property) error {
	if _, err := strconv.ParseInt(p.Value, 10, 64); err != nil {
		return hiveerr.Semantic("AlterTable %s failed with value %s", p.Key, p.Value)
	}
	return nil
}

func (a alteration) updateBasicStatistics(action *syntax.UpdateStatistics) (revision, error) {
	for _, p := range action.Properties {
		if !slices.Contains(rowStatistics, p.Key) {
			return revision{}, hiveerr.Semantic("AlterTable UpdateStats %s failed because the only valid keys are numRows and rawDataSize", p.Key)
		}
	}
	return a.setProperties(&syntax.SetProperties{Properties: action.Properties})
}

func (a alteration) updateColumnStatistics(ctx context.Context, action *syntax.UpdateStatistics) (*task.Statement, error) {
	t, p, operation := a.table, a.table.AsPartition(), "ALTERTABLE_UPDATETABLESTATS"
	if a.clause != nil {
		var err error
		if p, err = a.NamedPartition(ctx, t, a.clause); err != nil {
			return nil, err
		}
		operation = "ALTERTABLE_UPDATEPARTSTATS"
	}
	at, err := columnIndex(t.Storage.Columns, action.Column)
	if err != nil {
		return nil, err
	}
	column := t.Storage.Columns[at]
	return task.Do(operation, "Set the statistics of "+column.Name, func(ctx context.Context) error {
		known, err := a.Catalog.ColumnStatistics(ctx, t, p.Name)
		if err != nil {
			return err
		}
		s := statistics{Column: column.Name, Type: column.Type}
		if at := slices.IndexFunc(known, func(old statistics) bool { return old.Column == column.Name }); at >= 0 {
			s = known[at]
		}
		for _, property := range action.Properties {
			if err := a.setMeasure(&s, property); err != nil {
				return err
			}
		}
		return a.Catalog.SetColumnStatistics(ctx, t, p.Name, []statistics{s})
	}).Writing(task.Partition(t, p.Name)), nil
}

func (c compiler) setMeasure(s *statistics, p syntax.Property) error {
	t, err := types.Parse(s.Type)
	if err != nil {
		return err
	}
	measures := measuresOf(t)
	at := slices.IndexFunc(measures, func(m measure) bool { return m.name == p.Key })
	if at < 0 {
		return hiveerr.Semantic("Unknown stat %s for a column of type %s", p.Key, t)
	}
	if !measures[at].result.IsVoid() {
		t = measures[at].result
	}
	value, err := c.parseBound(p.Value, t)
	if err != nil || value.IsNull(0) {
		return hiveerr.Semantic("The value '%s' of %s is not of type %s", p.Value, p.Key, t)
	}
	measures[at].store(s, value, 0)
	return nil
}

// parseBound is parseValue, except that a date may be given as days since 1970, a timestamp as seconds, and a
// number beyond its column's range.
func (c compiler) parseBound(text string, t types.T) (*batch.Vector, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err == nil && t.Kind == types.KindDate:
		return &batch.Vector{Type: t, Len: 1, Ints: []int64{n}}, nil
	case err == nil && t.Kind == types.KindTimestamp:
		return &batch.Vector{Type: t, Len: 1, Times: []batch.Time{{Seconds: n}}}, nil
	case t.IsInteger():
		t = types.BigInt
	case t.IsFloating():
		t = types.Double
	case t.Kind == types.KindDecimal:
		t = types.Decimal(types.MaxPrecision, t.Scale)
	}
	return c.parseValue(text, t)
}
