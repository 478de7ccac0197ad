package main

import (
	"errors"
	"fmt"
	"slices"
)

func init() {
	register(suite{
		name: "on-spark", doc: "TPC-H through Skep on Spark, beside the same Spark server asked directly",
		peers: []string{skep}, optional: true, run: timeOnSpark,
	})
}

// onSpark ends the title of a row in which Skep means to keep up with Spark, not to beat it.
const onSpark = "Skep on Spark"

// timeOnSpark has the two take turns at each query, so that neither has the warmer JVM.
func timeOnSpark(through *peer) error {
	direct := &peer{lab: through.lab, name: spark}
	defer direct.stop()
	if err := direct.ready(); err != nil {
		return err
	}
	through.flags = []string{"--spark-url", "jdbc:hive2://" + direct.address()}
	defer func() {
		through.flags = nil
		through.stop()
	}()
	if err := through.restart(); err != nil {
		return err
	}
	queries, err := tpcH.queries(direct)
	err = errors.Join(err, direct.use(tpcH.dataset, parquet), through.use(tpcH.dataset, parquet), through.exec("SET hive.execution.engine=spark"))
	if err != nil || through.prepare {
		return err
	}
	title := fmt.Sprintf("TPC-H at scale %g, Parquet, %s", through.scale, onSpark)
	turns := []*peer{through, direct}
	for _, s := range queries {
		if !through.only.MatchString(s.name) || through.ctx.Err() != nil {
			continue
		}
		best := map[*peer]result{}
		for range through.runs {
			for _, p := range turns {
				r := result{question: s.sql, answered: true}
				r.value = direct.clock(func() { r.rows, r.err = p.query(s.sql) })
				if earlier, ran := best[p]; !ran || r.err != nil || earlier.err == nil && r.value < earlier.value {
					best[p] = r
				}
			}
		}
		through.report.add(title, seconds, s.name, skep, best[through])
		through.report.add(title, seconds, s.name, spark, best[direct])
		slices.Reverse(turns)
	}
	return nil
}
