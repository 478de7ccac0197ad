package explain

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/task"
)

type (
	dependencyReport struct {
		Tables     []inputTable     `json:"input_tables"`
		Partitions []inputPartition `json:"input_partitions"`
	}
	inputTable struct {
		Name    string `json:"tablename"`
		Type    string `json:"tabletype"`
		Parents string `json:"tableParents,omitempty"`
	}
	inputPartition struct {
		Name string `json:"partitionName"`
	}
)

func (r dependencyReport) lines() []string { return asJSON(r) }

// dependencies lists inputs in Hive's order: what the statement names, and then what it reaches through views.
func (e explanation) dependencies() report {
	parents := map[string][]string{}
	for _, s := range scan.Of(e.compiled) {
		chain := append(slices.Clip(s.Views), s.Table)
		for i, view := range s.Views {
			child, parent := task.Table(chain[i+1]).String(), task.Table(view).String()
			if !slices.Contains(parents[child], parent) {
				parents[child] = append(parents[child], parent)
			}
		}
	}
	r := dependencyReport{Tables: []inputTable{}, Partitions: []inputPartition{}}
	var indirect []inputTable
	for _, o := range scan.Inputs(e.compiled) {
		switch name := o.String(); {
		case o.Partition != "":
			r.Partitions = append(r.Partitions, inputPartition{name})
		case len(parents[name]) > 0:
			through := "[" + strings.Join(parents[name], ", ") + "]"
			indirect = append(indirect, inputTable{name, string(o.Seen.Type), through})
		case o.Seen != nil:
			r.Tables = append(r.Tables, inputTable{Name: name, Type: string(o.Seen.Type)})
		}
	}
	r.Tables = append(r.Tables, indirect...)
	return r
}

type authorizationReport struct {
	Inputs    []string `json:"INPUTS"`
	Outputs   []string `json:"OUTPUTS"`
	User      string   `json:"CURRENT_USER"`
	Operation string   `json:"OPERATION"`
}

func (r authorizationReport) lines() []string {
	return slices.Concat([]string{"INPUTS: "}, indented(r.Inputs), []string{"OUTPUTS: "}, indented(r.Outputs),
		[]string{"CURRENT_USER: ", "  " + r.User, "OPERATION: ", "  " + r.Operation})
}

func (e explanation) authorization() report {
	return authorizationReport{task.Names(scan.Inputs(e.compiled)), task.Names(e.compiled.Writes), e.session.User, e.compiled.Operation}
}

type locksReport struct {
	Locks []string `json:"LOCK INFORMATION"`
}

func (r locksReport) lines() []string { return append([]string{"LOCK INFORMATION:"}, r.Locks...) }

func (e explanation) locks() report {
	r := locksReport{Locks: []string{}}
	for _, claim := range scan.Claims(e.compiled) {
		if line := claim.Object.String() + " -> " + claim.Mode.String(); !slices.Contains(r.Locks, line) {
			r.Locks = append(r.Locks, line)
		}
	}
	return r
}
