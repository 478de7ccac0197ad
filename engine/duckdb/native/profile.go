package native

import (
	duck "github.com/duckdb/duckdb-go-bindings"
)

// A Profile is DuckDB's measurements of one step of a statement, and of the steps that feed it.
type Profile struct {
	Metrics  map[string]string
	Children []Profile
}

func readProfile(info duck.ProfilingInfo) Profile {
	p := Profile{Metrics: map[string]string{}}
	if info.Ptr == nil {
		return p
	}
	metrics := duck.ProfilingInfoGetMetrics(info)
	defer duck.DestroyValue(&metrics)
	for i := range duck.GetMapSize(metrics) {
		p.Metrics[takeText(duck.GetMapKey(metrics, i))] = takeText(duck.GetMapValue(metrics, i))
	}
	for i := range duck.ProfilingInfoGetChildCount(info) {
		p.Children = append(p.Children, readProfile(duck.ProfilingInfoGetChild(info, i)))
	}
	return p
}

func takeText(value duck.Value) string {
	defer duck.DestroyValue(&value)
	return duck.GetVarchar(value)
}
