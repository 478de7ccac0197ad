package hook

import (
	"context"
	"fmt"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

// NewListener returns what tells the hooks that the settings name of each change to the catalog, as an event
// of the phase Pre that has no statement.
func NewListener(values settings.Values, dataDir string) (catalog.Listener, error) {
	for _, key := range []settings.Key[[]string]{settings.RunHooks, settings.PostHooks, settings.FailureHooks} {
		values, _ = values.With(key.Name, "") // Any list is valid.
	}
	values, _ = values.With(settings.PreHooks.Name, strings.Join(settings.PreEventListeners.Get(values), ","))
	hooks, err := New(values, dataDir)
	if err != nil {
		return nil, fmt.Errorf("%s, as in %w", settings.PreEventListeners.Name, err)
	}
	return func(ctx context.Context, change metastore.Event) error {
		return hooks.Fire(ctx, Pre, func() *Event {
			object := strings.TrimSuffix(change.Database+"@"+change.Table, "@")
			event := &Event{User: change.User, Database: change.Database, Operation: change.Type, Outputs: []string{object}}
			for _, partition := range change.Partitions {
				event.Outputs = append(event.Outputs, object+"@"+partition)
			}
			return event
		})
	}, nil
}
