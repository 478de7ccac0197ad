package hms

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

// maxEvents is how many events one reply holds, and how many are read at a time.
const maxEvents = 10_000

// eachEvent visits the events that the call asks for, until visit returns false.
func (c *call) eachEvent(visit func(metastore.Event) bool) error {
	for after := c.Last; ; {
		events, err := c.catalog.Events(c.ctx, after, maxEvents)
		for _, e := range events {
			wanted := !slices.Contains(c.Types, e.Type) && cmp.Or(c.Database, e.Database) == e.Database && (len(c.Names) == 0 || slices.Contains(c.Names, e.Table))
			if after = e.ID; c.Until > 0 && e.ID > c.Until || wanted && !visit(e) {
				return nil
			}
		}
		if len(events) < maxEvents {
			return err
		}
	}
}

func getEvents(c *call) (any, error) {
	var all []wire.Event
	err := c.eachEvent(func(e metastore.Event) bool {
		partitions := wire.Map(e.Partitions, func(name string) map[string]string {
			spec, _ := specOf(name) // The catalog wrote the name.
			return spec
		})
		message, _ := json.Marshal(struct { // Strings and numbers always encode.
			Database   string              `json:"db"`
			Table      string              `json:"table,omitempty"`
			Time       int64               `json:"timestamp"`
			Partitions []map[string]string `json:"partitions,omitempty"`
		}{e.Database, e.Table, e.Time, partitions})
		all = append(all, wire.Event{
			ID: e.ID, Time: int32(e.Time), Type: e.Type, Database: e.Database, Table: e.Table, Message: string(message), Format: "json-0.2", Catalog: wire.Catalog,
		})
		return len(all) != int(c.Max) && len(all) < maxEvents
	})
	return all, err
}

func lastEvent(c *call) (any, error) { return c.catalog.LastEventID(c.ctx) }

func countEvents(c *call) (any, error) {
	var count int64
	err := c.eachEvent(func(metastore.Event) bool { count++; return true })
	return count, err
}
