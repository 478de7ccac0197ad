package driver

import (
	"context"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
)

var hiveTypeNames = map[string]string{"boolean": "BOOLEAN", "integer": "INT", "size": "LONG", "time": "STRING(TIME)"}

func showConf(st *syntax.ShowConf) (*task.Statement, error) {
	d, ok := settings.Describe(st.Key)
	if !ok && !settings.IsInert(st.Key) {
		return nil, hiveerr.Semantic("invalid configuration name %s", st.Key)
	}
	typeName, ok := hiveTypeNames[d.Type]
	if !ok {
		typeName = "STRING"
	}
	columns := task.TextColumns("default", "type", "desc")
	return task.Show("SHOWCONF", "Show "+st.Key, columns, func(context.Context) (*batch.Batch, error) {
		row := batch.New(columns, 1)
		for i, text := range []string{d.Default, typeName, d.Doc} {
			row.Columns[i].Strings[0] = text
		}
		return row, nil
	}), nil
}
