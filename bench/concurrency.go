package main

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

func init() {
	register(suite{
		name: "concurrency", doc: "1, 8 and 64 sessions that each repeat a dashboard's query", run: concurrency,
		peers: []string{skep, spark, trino}, // Tez's local mode cannot run queries side by side.
	})
}

func (p *peer) dashboardQuery(n int) string {
	return fmt.Sprintf("SELECT c_mktsegment, count(*), sum(c_acctbal) FROM %s.customer WHERE c_nationkey = %d GROUP BY c_mktsegment",
		p.databaseOf(tpcH.dataset, parquet), n%25)
}

func concurrency(p *peer) error {
	if err := p.use(tpcH.dataset, parquet); err != nil || p.prepare {
		return err
	}
	if err := p.exec(p.dashboardQuery(0)); err != nil {
		return err
	}
	for _, sessions := range []int{1, 8, 64} {
		clients := make([]client, sessions)
		for i := range clients {
			var err error
			if clients[i], err = p.connect(); err != nil {
				return err
			}
			defer clients[i].close()
		}
		waits := make([][]float64, sessions)
		var group errgroup.Group
		start := time.Now()
		for i, c := range clients {
			group.Go(func() (err error) {
				for err == nil && (waits[i] == nil || time.Since(start) < p.patience) {
					asked := time.Now()
					_, err = c.query(p.dashboardQuery(i + len(waits[i])))
					waits[i] = append(waits[i], time.Since(asked).Seconds())
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return fmt.Errorf("%d sessions: %w", sessions, err)
		}
		all := slices.Concat(waits...)
		p.record(fmt.Sprintf("Sessions: %d; elapsed time per query", sessions), seconds, time.Since(start).Seconds()/float64(len(all)))
		p.record(fmt.Sprintf("Sessions: %d; 99th-percentile wait", sessions), seconds, percentile(all, 99))
	}
	return nil
}
