package syntax

import (
	"strconv"

	"github.com/skepdb/skep/types"
)

func (w *printer) queryBody(body QueryBody) {
	switch body := body.(type) {
	case *Query:
		w.query(body)
	case *Select:
		w.selectBlock(body)
	case *Values:
		w.print("VALUES ")
		commas(w, body.Rows, w.row)
	case *SetOp:
		for i, input := range body.Inputs {
			w.printIf(i > 0, [...]string{Union: " UNION ", Intersect: " INTERSECT ", Except: " EXCEPT "}[body.Kind])
			w.printIf(i > 0 && body.All, "ALL ")
			_, nested := input.(*SetOp)
			w.term(input, nested && i > 0)
		}
	}
}

func (w *printer) row(values []Expr) { w.print("(", values, ")") }

func (w *printer) term(body QueryBody, enclose bool) {
	if _, whole := body.(*Query); whole || enclose {
		w.print("(", body, ")")
	} else {
		w.print(body)
	}
}

func (w *printer) with(ctes []CTE) {
	w.printIf(ctes != nil, "WITH ")
	commas(w, ctes, func(cte CTE) {
		w.print(cte.Name)
		w.printIf(cte.Columns != nil, " (", cte.Columns, ")")
		w.print(" AS (", cte.Query, ")")
	})
	w.printIf(ctes != nil, " ")
}

func (w *printer) query(q *Query) {
	w.with(q.With)
	w.term(q.Body, false)
	w.printIf(q.OrderBy != nil, " ORDER BY ", q.OrderBy)
	printKeys(w, " CLUSTER BY ", q.ClusterBy)
	printKeys(w, " DISTRIBUTE BY ", q.DistributeBy)
	printKeys(w, " SORT BY ", q.SortBy)
	if q.Limit != nil {
		w.print(" LIMIT ", q.Limit.Count)
		w.printIf(q.Limit.Offset > 0, " OFFSET ", q.Limit.Offset)
	}
}

func (w *printer) selectBlock(s *Select) {
	w.print("SELECT ")
	w.printIf(s.Hint != "", "/*+", s.Hint, "*/ ")
	w.printIf(s.Distinct, "DISTINCT ")
	w.printIf(s.Transform != nil, "TRANSFORM (")
	commas(w, s.Items, func(item SelectItem) {
		w.print(item.Expr)
		w.printIf(len(item.Aliases) == 1, " AS ", item.Aliases)
		w.printIf(len(item.Aliases) > 1, " AS (", item.Aliases, ")")
	})
	if s.Transform != nil {
		w.transform(s.Transform)
	}
	w.printIf(s.From != nil, " FROM ", s.From)
	for _, view := range s.LateralViews {
		w.print(view)
	}
	if w.printIf(s.Filter != nil, " WHERE ", s.Filter); s.GroupBy != nil {
		w.groupBy(s.GroupBy)
	}
	w.printIf(s.Having != nil, " HAVING ", s.Having)
	w.printIf(s.Windows != nil, " WINDOW ")
	commas(w, s.Windows, func(window NamedWindow) { w.print(window.Name, " AS ", window.Spec) })
	w.printIf(s.Qualify != nil, " QUALIFY ", s.Qualify)
}

func (w *printer) groupBy(g *GroupBy) {
	w.print(" GROUP BY")
	w.printIf(g.Keys != nil, " ", g.Keys)
	w.printIf(g.Keys == nil && g.Sets == nil, " ()")
	w.printIf(g.Rollup, " WITH ROLLUP")
	w.printIf(g.Cube, " WITH CUBE")
	if g.Sets != nil {
		w.print(" GROUPING SETS (")
		commas(w, g.Sets, w.row)
		w.print(")")
	}
}

func (w *printer) transform(t *Transform) {
	w.print(")")
	w.rowFormat(t.InputFormat)
	w.printIf(t.RecordWriter != "", " RECORDWRITER ", QuoteString(t.RecordWriter))
	if w.print(" USING ", QuoteString(t.Command)); t.Columns != nil {
		w.print(" AS (")
		commas(w, t.Columns, func(f types.Field) { w.print(formatName(f.Name, false), " ", f.Type) })
		w.print(")")
	}
	w.rowFormat(t.OutputFormat)
	w.printIf(t.RecordReader != "", " RECORDREADER ", QuoteString(t.RecordReader))
}

func (w *printer) rowFormat(f *RowFormat) {
	if f == nil {
		return
	}
	if f.SerDe != "" {
		w.print(" ROW FORMAT SERDE ", QuoteString(f.SerDe))
		w.printIf(f.Properties != nil, " WITH SERDEPROPERTIES (", f.Properties, ")")
		return
	}
	clause := func(keywords string, value *string) {
		if value != nil {
			w.print(keywords, QuoteString(*value))
		}
	}
	w.print(" ROW FORMAT DELIMITED")
	clause(" FIELDS TERMINATED BY ", f.Fields)
	clause(" ESCAPED BY ", f.Escape)
	clause(" COLLECTION ITEMS TERMINATED BY ", f.Items)
	clause(" MAP KEYS TERMINATED BY ", f.Keys)
	clause(" LINES TERMINATED BY ", f.Lines)
	clause(" NULL DEFINED AS ", f.Null)
}

var joinWords = [...]string{
	InnerJoin: "", LeftJoin: " LEFT", RightJoin: " RIGHT", FullJoin: " FULL",
	SemiJoin: " LEFT SEMI", AntiJoin: " LEFT ANTI", CrossJoin: " CROSS",
}

func (w *printer) relation(r Relation) {
	switch r := r.(type) {
	case *Table:
		w.print(r.Name)
		w.printIf(r.Properties != nil, "(", r.Properties, ")")
		w.sample(r.Sample)
		w.printIf(r.Alias.Name != "", " AS ", r.Alias)
	case *Derived:
		w.printIf(r.Columns != nil, "TABLE")
		w.print("(", r.Query, ") AS ", r.Alias)
		w.printIf(r.Columns != nil, " (", r.Columns, ")")
	case *Join:
		w.print(r.Left, joinWords[r.Kind], " JOIN ", r.Right)
		w.printIf(r.On != nil, " ON ", r.On)
		w.printIf(r.Using != nil, " USING (", r.Using, ")")
	case *LateralView:
		w.printIf(r.Input != nil, r.Input)
		w.print(" LATERAL VIEW ")
		w.printIf(r.Outer, "OUTER ")
		w.print(r.Call, " ", r.Alias)
		w.printIf(r.Columns != nil, " AS ", r.Columns)
	case *TableFunction:
		w.print(r.Name, "(ON ", r.Input)
		w.partitioning(r.PartitionBy, r.OrderBy)
		w.printIf(r.Args != nil, " ")
		commas(w, r.Args, func(arg NamedArgument) { w.print(arg.Name, "(", arg.Value, ")") })
		w.print(")")
		w.printIf(r.Alias.Name != "", " AS ", r.Alias)
	}
}

func (w *printer) sample(s *Sample) {
	if s == nil {
		return
	}
	w.print(" TABLESAMPLE (")
	if s.Kind == BucketSample {
		w.print("BUCKET ", s.Bucket, " OUT OF ", s.Buckets)
		w.printIf(s.On != nil, " ON ", s.On)
	} else {
		unit := [...]string{PercentSample: " PERCENT", RowSample: " ROWS", ByteSample: "B"}[s.Kind]
		w.print(strconv.FormatFloat(s.Amount, 'f', -1, 64), unit)
	}
	w.print(")")
}

func (w *printer) insert(s *Insert) {
	w.with(s.With)
	w.printIf(s.From != nil, "FROM ", s.From)
	for _, b := range s.Branches {
		w.printIf(s.From != nil, " ")
		w.printIf(b.Overwrite, "INSERT OVERWRITE ")
		w.printIf(!b.Overwrite, "INSERT INTO ")
		if b.Directory != nil {
			w.directory(b.Directory)
		} else {
			w.print("TABLE ", b.Table)
		}
		w.printIf(b.Partition != nil, " PARTITION (")
		commas(w, b.Partition, func(v PartitionValue) {
			w.print(v.Key)
			w.printIf(v.Value != nil, "=", v.Value)
		})
		w.printIf(b.Partition != nil, ")")
		w.printIf(b.IfNotExists, " IF NOT EXISTS")
		w.printIf(b.Columns != nil, " (", b.Columns, ")")
		w.print(" ", b.Query)
	}
}

func (w *printer) directory(d *Directory) {
	w.printIf(d.Local, "LOCAL ")
	w.print("DIRECTORY ", QuoteString(d.Path))
	w.rowFormat(d.RowFormat)
	if f := d.FileFormat; f != nil {
		w.printIf(f.Handler != "", " STORED BY ", QuoteString(f.Handler))
		w.printIf(f.HandlerProperties != nil, " WITH SERDEPROPERTIES (", f.HandlerProperties, ")")
		w.printIf(f.Name != "", " STORED AS ", formatName(f.Name, false))
		w.printIf(f.InputFormat != "", " STORED AS INPUTFORMAT ", QuoteString(f.InputFormat), " OUTPUTFORMAT ", QuoteString(f.OutputFormat))
	}
}
