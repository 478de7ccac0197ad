package duckdb

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/duckdb/native"
)

// newProgram returns a program that reports to the context's profiler, if it has one.
func newProgram(ctx context.Context) *native.Program {
	program := native.NewProgram()
	if report := engine.Profiler(ctx); report != nil {
		program.Set("enable_profiling", "'no_output'")
		program.Set("profiling_coverage", "'ALL'")
		program.Report = func(p native.Profile) {
			for _, root := range operators(p) {
				report(root)
			}
		}
	}
	return program
}

// detail matches an entry of a map as DuckDB prints it.
var detail = regexp.MustCompile(`([^{=]+)=(?:'((?:\\.|[^'\\])*)'|(\[.*?\]|[^,}]*))(?:, |})`)

// operators returns the topmost steps of a profile that handle rows.
func operators(p native.Profile) (inputs []*engine.Operator) {
	for _, child := range p.Children {
		inputs = append(inputs, operators(child)...)
	}
	name := p.Metrics["type"]
	if name == "" || name == "RESULT_COLLECTOR" || name == "EXECUTE" {
		return inputs
	}
	// A figure that DuckDB leaves out is 0.
	rows, _ := strconv.ParseInt(p.Metrics["intermediate_rows"], 10, 64)
	seconds, _ := strconv.ParseFloat(p.Metrics["timing"], 64)
	op := &engine.Operator{Name: name, Rows: rows, Time: time.Duration(seconds * float64(time.Second)), Inputs: inputs}
	for _, entry := range detail.FindAllStringSubmatch(p.Metrics["extra_info"], -1) {
		op.Details = append(op.Details, entry[1]+": "+strings.ReplaceAll(entry[2]+entry[3], `\'`, "'"))
	}
	return []*engine.Operator{op}
}
