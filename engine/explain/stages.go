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
	Kind   task.Kind `json:"kind"`
	Title  string    `json:"title"`
	Engine string    `json:"engine,omitempty"`
	Plan   *operator `json:"plan,omitempty"`
	SQL    string    `json:"sql,omitempty"`
	Run    *operator `json:"run,omitempty"`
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
			lines = append(s.Plan.appendLines(lines, "      "), "    Engine: "+s.Engine)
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
	placed, engineName, err := e.session.Place(ctx, e.compiled)
	if err != nil {
		return nil, err
	}
	for _, t := range e.compiled.Tasks {
		name := e.compiled.Stage(t)
		r.order = append(r.order, name)
		r.Dependencies[name] = map[string]string{"ROOT STAGE": "TRUE"}
		if len(t.After) > 0 {
			r.Dependencies[name] = map[string]string{dependsOn: join(t.After, e.compiled.Stage)}
		}
		r.Plans[name] = &stage{Kind: t.Kind, Title: t.Title}
		if t.Plan != nil {
			r.Plans[name].Plan = d.describe(t.Plan)
			if err := e.addRun(ctx, r.Plans[name], placed, t.Plan); err != nil {
				return nil, err
			}
			r.Plans[name].Engine = engineName(t.Plan)
		}
	}
	return r, nil
}

// addRun adds what the options ask to see of the engine's work.
func (e explanation) addRun(ctx context.Context, s *stage, placed engine.Engine, root plan.Node) (err error) {
	if e.has("extended") {
		s.SQL, err = placed.SQL(root)
		s.SQL = strings.TrimSpace(s.SQL)
	}
	if err != nil || !e.has("analyze") {
		return err
	}
	// The rows go nowhere, so explaining a write changes nothing.
	rows, err := placed.Run(engine.WithProfiler(ctx, func(ran *engine.Operator) { s.Run = measured(ran) }), root)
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
