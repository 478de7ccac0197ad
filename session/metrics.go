package session

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"
)

type metrics struct {
	statements  *prometheus.CounterVec
	seconds     prometheus.Histogram
	rowsFetched prometheus.Counter
	rowsWritten prometheus.Counter
}

func newMetrics() metrics {
	return metrics{
		statements: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "skep_statements_total", Help: "Statements that have ended.",
		}, []string{"kind", "state"}),
		seconds: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "skep_statement_duration_seconds", Help: "From a statement's arrival to the end of its work.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 12),
		}),
		rowsFetched: prometheus.NewCounter(prometheus.CounterOpts{Name: "skep_rows_fetched_total", Help: "Rows sent to clients."}),
		rowsWritten: prometheus.NewCounter(prometheus.CounterOpts{Name: "skep_rows_written_total", Help: "Rows that statements committed."}),
	}
}

func (m metrics) observe(q Query) {
	m.statements.WithLabelValues(cmp.Or(q.Kind, "UNKNOWN"), q.State.String()).Inc()
	m.seconds.Observe(q.Elapsed().Seconds())
	m.rowsWritten.Add(float64(max(q.RowsModified, 0)))
}

// Collectors returns the metrics of sessions and statements.
func (m *Manager) Collectors() []prometheus.Collector {
	gauge := func(name, help string, value func() int) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			m.mu.Lock()
			defer m.mu.Unlock()
			return float64(value())
		})
	}
	return []prometheus.Collector{
		m.metrics.statements, m.metrics.seconds, m.metrics.rowsFetched, m.metrics.rowsWritten,
		gauge("skep_sessions_open", "Open sessions.", func() int { return len(m.sessions) }),
		gauge("skep_operations_open", "Operations that clients have not closed.", func() int { return len(m.operations) }),
		gauge("skep_statements_running", "Statements that are compiling, waiting, running or streaming.", func() int { return len(m.running) }),
	}
}
