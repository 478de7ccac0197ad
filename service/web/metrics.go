package web

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/service/hms"
)

func (s *Site) newRegistry() *prometheus.Registry {
	gauge := func(name, help string, value func() int64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(s.Sessions.Collectors()...)
	registry.MustRegister(
		hms.Latency, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		gauge("skep_engine_slots", "How many statements may use the engine at once.", func() int64 { return s.Runtime.Slots().Total }),
		gauge("skep_engine_slots_used", "Statements that are using the engine.", func() int64 { return s.Runtime.Slots().Used }),
		gauge("skep_engine_queued", "Statements that wait for a slot.", func() int64 { return s.Runtime.Slots().Queued }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "skep_login_failures_total", Help: "Logins that were refused."},
			func() float64 { return float64(auth.FailedLogins()) }),
	)
	return registry
}

// gauges returns the metrics that are one number, by name.
func (s *Site) gauges() (map[string]float64, error) {
	families, err := s.metrics.Gather()
	values := map[string]float64{}
	for _, family := range families {
		if len(family.Metric) == 1 && family.Metric[0].Gauge != nil {
			values[family.GetName()] = family.Metric[0].Gauge.GetValue()
		}
	}
	return values, err
}
