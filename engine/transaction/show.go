package transaction

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
)

// none is how Hive shows a value that is not set.
const none = " --- "

var (
	transactionColumns = task.TextColumns("txnid", "state", "startedtime", "lastheartbeattime", "user", "host")
	transactionHeading = []string{"Transaction ID", "Transaction State", "Started Time", "Last Heartbeat Time", "User", "Hostname"}

	compactionColumns = task.TextColumns("compactionid", "dbname", "tabname", "partname", "type", "state", "workerhost", "workerid",
		"enqueuetime", "starttime", "duration", "hadoopjobid", "errormessage", "initiatorhost", "initiatorid", "poolname",
		"txnid", "nexttxnid", "committime", "hightestwriteid")

	abortColumns = task.TextColumns("compactionid", "status", "message")
)

func textRows(columns []types.Field, rows [][]string) *batch.Batch {
	b := batch.New(columns, len(rows))
	for row, values := range rows {
		for i, value := range values {
			b.Columns[i].Strings[row] = value
		}
	}
	return b
}

func number(n int64) string {
	if n <= 0 {
		return none
	}
	return strconv.FormatInt(n, 10)
}

func hostName() string {
	name, err := os.Hostname()
	if err != nil {
		return none
	}
	return name
}

// showTransactions, like Hive's, gives a heading as its first row.
func showTransactions(s *task.Session) *task.Statement {
	return task.Show("SHOW TRANSACTIONS", "Show transactions", transactionColumns, func(context.Context) (*batch.Batch, error) {
		rows, host := [][]string{transactionHeading}, hostName()
		open, _ := s.Catalog.Transactions()
		for _, t := range open {
			state := "OPEN"
			if t.Aborted {
				state = "ABORTED"
			}
			rows = append(rows, []string{number(t.ID), state, number(t.Started.UnixMilli()), number(t.Heartbeat.UnixMilli()), cmp.Or(t.User, none), host})
		}
		return textRows(transactionColumns, rows), nil
	})
}

func abortTransactions(s *task.Session, ids []int64) *task.Statement {
	return task.Do("ABORT TRANSACTIONS", "Abort transactions", func(context.Context) error {
		open, _ := s.Catalog.Transactions()
		for _, t := range open {
			if slices.Contains(ids, t.ID) && t.User != s.User && !s.IsOperator() {
				return hiveerr.Semantic("No privilege to abort transaction %d, which another user has open", t.ID)
			}
		}
		s.Catalog.AbortTransactions(ids)
		return nil
	})
}

func abortCompactions(s *task.Session, ids []int64) *task.Statement {
	return task.Show("ABORT COMPACTIONS", "Abort compactions", abortColumns, func(ctx context.Context) (*batch.Batch, error) {
		var rows [][]string
		for _, id := range ids {
			job, aborted, err := s.Catalog.AdvanceCompaction(ctx, id, metastore.Initiated, func(c *metastore.Compaction) { c.State = metastore.Aborted })
			switch {
			case err != nil:
				return nil, err
			case job == nil:
				rows = append(rows, []string{number(id), "Error", "No Such Compaction Id Available"})
			case aborted || job.State == metastore.Working:
				s.Catalog.AbortTransactions([]int64{job.Transaction})
				rows = append(rows, []string{number(id), "Success", "Successfully aborted compaction"})
			default:
				rows = append(rows, []string{number(id), "Error", "Error while aborting compaction as compaction is in state-" + string(job.State)})
			}
		}
		return textRows(abortColumns, rows), nil
	})
}

func typeOf(c *metastore.Compaction) string {
	if c.Major {
		return "MAJOR"
	}
	return "MINOR"
}

func poolOf(c *metastore.Compaction) string { return cmp.Or(c.Pool, "default") }

func compactionRow(c *metastore.Compaction, host string) []string {
	worker, duration, initiator := none, none, "initiator"
	if c.Started > 0 {
		worker = host
	}
	if c.Started > 0 && c.Ended > 0 {
		duration = strconv.FormatInt(c.Ended-c.Started, 10)
	}
	if c.Manual {
		initiator = "manual"
	}
	return []string{
		number(c.ID), c.Database, c.Table, cmp.Or(c.Partition, none), typeOf(c), string(c.State), worker, none,
		number(c.Enqueued), number(c.Started), duration, none, cmp.Or(c.Error, none), host, initiator, poolOf(c),
		number(c.Transaction), none, number(c.Ended), number(c.LastWrite),
	}
}

func showCompactions(ctx context.Context, s *task.Session, st *syntax.ShowCompactions) (*task.Statement, error) {
	wanted, err := compactionFilter(ctx, s, st)
	if err != nil {
		return nil, err
	}
	order, err := compactionOrder(st.OrderBy)
	if err != nil {
		return nil, err
	}
	return task.Show("SHOW COMPACTIONS", "Show compactions", compactionColumns, func(ctx context.Context) (*batch.Batch, error) {
		all, err := s.Catalog.Compactions(ctx, "")
		var rows [][]string
		host := hostName()
		for _, c := range slices.Backward(all) {
			t, err := s.Catalog.Table(ctx, c.Database, c.Table)
			if err == nil && wanted(c) && s.Catalog.Subject().Sees(access.Table(t)) {
				rows = append(rows, compactionRow(c, host))
			}
		}
		slices.SortStableFunc(rows, order)
		if st.Limit != nil {
			rows = rows[min(int(st.Limit.Offset), len(rows)):]
			rows = rows[:min(int(st.Limit.Count), len(rows))]
		}
		return textRows(compactionColumns, rows), err
	}), nil
}

func compactionFilter(ctx context.Context, s *task.Session, st *syntax.ShowCompactions) (func(*metastore.Compaction) bool, error) {
	database, table, partition := st.Database.Name, st.Table.Name.Name, ""
	if table != "" {
		database = cmp.Or(st.Table.Database.Name, database, s.Database)
	}
	if st.Partition != nil {
		t, err := s.Catalog.Table(ctx, database, table)
		if err != nil {
			return nil, err
		}
		values, err := s.FullSpec(ctx, t, st.Partition)
		if err != nil {
			return nil, err
		}
		partition = t.PartitionName(values)
	}
	fits := func(want, have string) bool { return want == "" || strings.EqualFold(want, have) }
	return func(c *metastore.Compaction) bool {
		return (st.ID == 0 || st.ID == c.ID) && fits(database, c.Database) && fits(table, c.Table) && (partition == "" || partition == c.Partition) &&
			fits(st.Pool, poolOf(c)) && fits(st.Type, typeOf(c)) && fits(st.Status, string(c.State))
	}, nil
}

func compactionOrder(keys []syntax.SortKey) (func(a, b []string) int, error) {
	columns := make([]int, len(keys))
	for i, key := range keys {
		name, _ := key.Expr.(*syntax.Name)
		if columns[i] = slices.IndexFunc(compactionColumns, func(f types.Field) bool { return name != nil && f.Name == name.Name }); columns[i] < 0 {
			return nil, hiveerr.InvalidColumn.At(key.Expr.Where().Pos, syntax.Format(key.Expr))
		}
	}
	return func(a, b []string) int {
		for i, column := range columns {
			x, _ := strconv.ParseInt(a[column], 10, 64) // What is no number compares as text.
			y, _ := strconv.ParseInt(b[column], 10, 64)
			if order := cmp.Or(cmp.Compare(x, y), strings.Compare(a[column], b[column])); order != 0 && keys[i].Descending {
				return -order
			} else if order != 0 {
				return order
			}
		}
		return 0
	}, nil
}
