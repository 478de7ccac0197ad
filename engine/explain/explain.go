// Package explain answers EXPLAIN: it describes a compiled statement without making its changes.
package explain

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
)

// An explanation is one EXPLAIN statement and what it explains.
type explanation struct {
	*syntax.Explain
	session  *task.Session
	compiled *task.Statement
}

// A report is an answer to EXPLAIN. EXPLAIN FORMATTED shows it as JSON.
type report interface{ lines() []string }

// Compile returns the statement that explains a compiled one.
func Compile(s *task.Session, explain *syntax.Explain, compiled *task.Statement) *task.Statement {
	e := explanation{Explain: explain, session: s, compiled: compiled}
	statement := task.Show("EXPLAIN", "Explain", task.TextColumns("Explain"), func(ctx context.Context) (*batch.Batch, error) {
		r, err := e.report(ctx)
		if err != nil {
			return nil, err
		}
		if e.has("formatted") {
			return task.Lines(asJSON(r)), nil
		}
		return task.Lines(r.lines()), nil
	}).Reading(scan.Inputs(compiled)...)
	if e.has("analyze") {
		statement.Tasks[0].Kind = task.Query
	}
	return statement
}

func (e explanation) has(option string) bool { return slices.Contains(e.Options, option) }

func (e explanation) report(ctx context.Context) (report, error) {
	for _, s := range scan.Of(e.compiled) {
		if err := scan.Prune(ctx, e.session, s); err != nil {
			return nil, err
		}
		if e.has("extended") || e.has("analyze") {
			if err := scan.List(ctx, e.session, s); err != nil {
				return nil, err
			}
		}
	}
	switch {
	case e.has("ast"):
		return e.tree(), nil
	case e.has("dependency"):
		return e.dependencies(), nil
	case e.has("authorization"):
		return e.authorization(), nil
	case e.has("locks"):
		return e.locks(), nil
	}
	return e.stages(ctx)
}

func asJSON(r report) []string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // Reports hold only strings, slices and structs.
	return []string{strings.TrimSpace(text.String())}
}

func indented(lines []string) []string {
	result := make([]string, len(lines))
	for i, line := range lines {
		result[i] = "  " + line
	}
	return result
}

type treeReport struct {
	Tree *operator `json:"ABSTRACT SYNTAX TREE"`
}

func (r treeReport) lines() []string {
	return r.Tree.appendLines([]string{"ABSTRACT SYNTAX TREE:"}, "  ")
}

func (e explanation) tree() report { return treeReport{e.subtree(e.Statement)} }

// subtree names a node by its kind. A leaf and an operator also show their text.
func (e explanation) subtree(node syntax.Node) *operator {
	o := &operator{Name: strings.TrimPrefix(fmt.Sprintf("%T", node), "*syntax.")}
	syntax.Inspect(node, func(child syntax.Node) bool {
		if child != node {
			o.Inputs = append(o.Inputs, e.subtree(child))
		}
		return child == node
	})
	if call, ok := node.(*syntax.Call); ok {
		o.Name += " " + call.Name
	} else if span := node.Where(); len(o.Inputs) == 0 {
		o.Name += " " + strings.Join(strings.Fields(e.session.Text[span.Start:span.End]), " ")
	}
	return o
}
