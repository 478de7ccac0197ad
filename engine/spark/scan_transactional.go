package spark

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/format"
)

// eventFields come before a row's own columns. ORC's reader wants just these and the row asked for: see hasEventFields.
var eventFields = []string{"`operation` INT", "`originalTransaction` BIGINT", "`bucket` INT", "`rowId` BIGINT", "`currentTransaction` BIGINT"}

const hasEventFields = "operation + originalTransaction + bucket + rowId + currentTransaction IS NOT NULL"

// transactionalReader reads the insert events that the snapshot sees, without those that delete events name.
func (p *printer) transactionalReader(table *acid.Table, n *plan.Scan, layout format.Layout) fileReader {
	rowID := len(layout.Columns) - 1
	readsRowID := slices.ContainsFunc(n.Output, func(c plan.ScanColumn) bool { return c.Source == plan.FromData && c.Index == rowID })
	readsFileName := slices.ContainsFunc(n.Output, func(c plan.ScanColumn) bool { return c.Source == plan.FromFileName })
	return func(file format.File) (*reading, error) {
		e, err := table.Describe(file)
		switch {
		case err != nil || e.Obstacle != "":
			return &reading{obstacle: e.Obstacle}, err
		case e.Plain && (readsRowID || len(e.Deletes) > 0):
			return &reading{obstacle: "a transactional table's files that have no ROW__ID before a major compaction"}, nil
		case e.Plain:
			return p.columnarReading("orc", e.Description, n, layout, ""), nil
		case readsFileName && len(e.Deletes) > 0:
			return &reading{obstacle: "INPUT__FILE__NAME of a table with deleted rows"}, nil
		}
		r := p.columnarReading("orc", e.Description, n, layout, "`row`")
		if r.obstacle != "" {
			return r, nil
		}
		anyColumn := absentColumn
		if i := slices.IndexFunc(e.Columns, func(s *format.Stored) bool { return s != nil }); i >= 0 {
			anyColumn = lower.Name(e.Columns[i].Name)
		}
		r.fields = append(slices.Clip(eventFields), "`row` STRUCT<"+strings.Join(r.fields, ", ")+">")
		visible := hasEventFields + " AND (`row`." + anyColumn + " IS NULL OR operation IS NOT NULL)"
		r.ownFieldsOnly, r.key = true, fmt.Sprint(r.key, "events", e.Snapshot != nil)
		if len(e.Deletes) > 0 { // Keys are unique only within a partition.
			r.key += e.Deletes[0].Path
		}
		printColumns := r.print
		r.print = func(view string) (string, func(plan.ScanColumn) string) {
			_, data := printColumns(view)
			from := "(SELECT * FROM " + view + " WHERE " + visible + sees(e.Snapshot, "originalTransaction") + ")"
			if len(e.Deletes) > 0 {
				deletes := newView(pattern(e.Deletes), "orc", r.fields, with(nil, "recursiveFileLookup", "true"), e.Deletes)
				deletes.table = n.Table.QualifiedName()
				from += " ANTI JOIN (SELECT originalTransaction, bucket, rowId FROM " + p.use(deletes) +
					" WHERE " + visible + sees(e.Snapshot, "currentTransaction") + ") USING (originalTransaction, bucket, rowId)"
			}
			return from, func(column plan.ScanColumn) string {
				if column.Index == rowID {
					return "named_struct('f0', originalTransaction, 'f1', bucket, 'f2', rowId)"
				}
				return data(column)
			}
		}
		return r, nil
	}
}

// sees prints what must be added to a condition for a write to be part of a snapshot, which is nil if all are.
func sees(s *acid.Snapshot, write string) string {
	if s == nil {
		return ""
	}
	unseen := []string{"-1"}
	for _, id := range slices.Concat(s.Open, s.Aborted) {
		unseen = append(unseen, fmt.Sprint(id))
	}
	return fmt.Sprintf(" AND %s <= %d AND %[1]s NOT IN (%[3]s)", write, s.LastWrite, strings.Join(unseen, ", "))
}
