package hook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
)

const (
	producer = "https://github.com/skepdb/skep"
	specs    = "https://openlineage.io/spec/"
)

var eventTypes = map[Phase]string{Pre: "START", Post: "COMPLETE", Failure: "FAIL"}

// An object is a JSON object.
type object = map[string]any

// newLineage returns the hook that logs an OpenLineage run event for each statement that moves rows.
func newLineage(values settings.Values, dataDir string) Hook {
	log, namespace := newJSONLog(dataDir, settings.LineageLog.Get(values)), settings.LineageNamespace.Get(values)
	return func(_ context.Context, event *Event) error {
		if event.Statement == nil || eventTypes[event.Phase] == "" {
			return nil
		}
		l := lineage{namespace}
		inputs, outputs := l.datasets(scan.Inputs(event.Statement)), l.datasets(event.Statement.Writes)
		if len(inputs) == 0 || len(outputs) == 0 && len(scan.Of(event.Statement)) == 0 {
			return nil
		}
		l.addColumns(outputs, event.Statement)
		job := strings.ToLower(event.Operation)
		for _, output := range outputs {
			job += "." + output["name"].(string)
		}
		return log.add(object{
			"eventType": eventTypes[event.Phase], "eventTime": event.Time,
			"producer": producer, "schemaURL": specs + "2-0-2/OpenLineage.json#/$defs/RunEvent",
			"run": object{"runId": runID(event.QueryID)},
			"job": object{"namespace": namespace, "name": job, "facets": object{
				"sql": facet("1-0-1", "SQLJobFacet", object{"query": event.Text}),
			}},
			"inputs": inputs, "outputs": outputs,
		})
	}
}

// runID derives a version 8 UUID, so that all of a statement's events have the same.
func runID(queryID string) string {
	id := sha256.Sum256([]byte(queryID))
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}

func facet(version, name string, fields object) object {
	fields["_producer"], fields["_schemaURL"] = producer, specs+"facets/"+version+"/"+name+".json#/$defs/"+name
	return fields
}

type lineage struct{ namespace string }

func (l lineage) datasets(objects []task.Object) []object {
	datasets := []object{}
	for _, o := range objects {
		dataset := object{"namespace": l.namespace, "name": o.Database + "." + o.Table}
		if o.Path != "" {
			dataset = object{"namespace": "file", "name": strings.TrimPrefix(o.Path, "file:")}
		}
		if path, err := warehouse.Path(o.Path); err == nil && warehouse.IsRemote(path) {
			mount, name := warehouse.MountOf(path)
			dataset = object{"namespace": strings.Replace(mount.String(), "s3a:", "s3:", 1), "name": name}
		}
		if o.Table+o.Path != "" && !slices.ContainsFunc(datasets, func(d object) bool { return d["name"] == dataset["name"] }) {
			datasets = append(datasets, dataset)
		}
	}
	return datasets
}

// addColumns gives each table that a plan fills the columns from which each of its own is computed.
func (l lineage) addColumns(outputs []object, statement *task.Statement) {
	for _, output := range outputs {
		sources := map[string][]origin{}
		for _, t := range statement.Tasks {
			if t.Sink != nil && t.Sink.Table != nil && t.Sink.Table.QualifiedName() == output["name"] {
				addSources(sources, t.Sink)
			}
		}
		fields := object{}
		for column, origins := range sources {
			var inputs []object
			for _, o := range origins {
				inputs = append(inputs, object{"namespace": l.namespace, "name": o.table, "field": o.column})
			}
			fields[column] = object{"inputFields": inputs}
		}
		if len(fields) > 0 {
			output["facets"] = object{"columnLineage": facet("1-2-0", "ColumnLineageDatasetFacet", object{"fields": fields})}
		}
	}
}

func addSources(sources map[string][]origin, sink *plan.Sink) {
	targets := slices.Concat(sink.Table.Storage.Columns, sink.Table.PartitionKeys[len(sink.StaticPartition):])
	traced := trace(sink.Input)
	for i, column := range sink.Input.Columns() {
		if origins := merge(sources[targets[i].Name], traced[column]); len(origins) > 0 {
			sources[targets[i].Name] = origins
		}
	}
}
