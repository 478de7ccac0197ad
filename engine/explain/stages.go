package explain

import (
	"context"
	"fmt"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
)

type stagesReport struct {
	Dependencies map[string]map[string]string `json:"STAGE DEPENDENCIES"`
	Plans        map[string]*stage            `json:"STAGE PLANS"`
	order        []string
}

type stage struct {
	Kind  task.Kind `json:"kind"`
	Title string    `json:"title"`
	Plan  *operator `json:"plan,omitempty"`
	SQL   string    `json:"sql,omitempty"`
	Run   *operator `json:"run,omitempty"`
}

const dependsOn = "DEPENDENT STAGES"

func (r stagesReport) lines() []string {
	lines := []string{"STAGE DEPENDENCIES:"}
	for _, name := range r.order {
		if after := r.Dependencies[name][dependsOn]; after != "" {
			lines = append(lines, "  "+name+" depends on stages: "+after)
		} else {
			lines = append(lines, "  "+name+" is a root stage")
		}
	}
	lines = append(lines, "", "STAGE PLANS:")
	for _, name := range r.order {
		s := r.Plans[name]
		lines = append(lines, "  Stage: "+name, "    "+s.Title)
		if s.Plan != nil {
			lines = s.Plan.appendLines(lines, "      ")
		}
		if s.SQL != "" {
			lines = append(lines, "    Engine SQL:", "      "+s.SQL)
		}
		if s.Run != nil {
			lines = s.Run.appendLines(append(lines, "    As the engine ran it:"), "      ")
		}
	}
	return lines
}

func (e explanation) stages(ctx context.Context) (report, error) {
	r := stagesReport{Dependencies: map[string]map[string]string{}, Plans: map[string]*stage{}}
	d := &describer{zone: e.session.Zone, shown: map[*plan.Shared]bool{}}
	for _, t := range e.compiled.Tasks {
		name := e.compiled.Stage(t)
		r.order = append(r.order, name)
		r.Dependencies[name] = map[string]string{"ROOT STAGE": "TRUE"}
		if len(t.After) > 0 {
			r.Dependencies[name] = map[string]string{dependsOn: join(t.After, e.compiled.Stage)}
		}
		r.Plans[name] = &stage{Kind: t.Kind, Title: t.Title}
		if t.Plan != nil {
			if err := e.addPlan(ctx, r.Plans[name], d, t.Plan); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

func (e explanation) addPlan(ctx context.Context, s *stage, d *describer, root plan.Node) (err error) {
	s.Plan = d.describe(root)
	if e.has("extended") {
		s.SQL, err = e.session.Engine.SQL(root)
		s.SQL = strings.TrimSpace(s.SQL)
	}
	if err != nil || !e.has("analyze") {
		return err
	}
	// The rows go nowhere, so explaining a write changes nothing.
	rows, err := e.session.Engine.Run(engine.WithProfiler(ctx, func(ran *engine.Operator) { s.Run = measured(ran) }), root)
	if err != nil {
		return err
	}
	return task.Drain(rows, func(*batch.Batch) error { return nil })
}

func measured(ran *engine.Operator) *operator {
	o := &operator{Name: fmt.Sprintf("%s: %d rows in %.3f seconds", ran.Name, ran.Rows, ran.Time.Seconds())}
	for _, detail := range ran.Details {
		o.Details = append(o.Details, strings.ReplaceAll(detail, "\n", ", "))
	}
	for _, input := range ran.Inputs {
		o.Inputs = append(o.Inputs, measured(input))
	}
	return o
}

// Measured returns the lines in which EXPLAIN ANALYZE shows a plan as the engine ran it.
func Measured(ran *engine.Operator) []string { return measured(ran).appendLines(nil, "") }
