package ddl

import (
	"context"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

var kinds = map[syntax.TableKind]struct{ noun, keyword, dropOperation string }{
	syntax.PlainTable:       {"base table", "TABLE", "DROPTABLE"},
	syntax.View:             {"view", "VIEW", "DROPVIEW"},
	syntax.MaterializedView: {"materialized view", "MATERIALIZED VIEW", "DROP_MATERIALIZED_VIEW"},
}

func kindOf(t *metastore.Table) syntax.TableKind {
	switch t.Type {
	case metastore.View:
		return syntax.View
	case metastore.MaterializedView:
		return syntax.MaterializedView
	default:
		return syntax.PlainTable
	}
}

func (c compiler) drop(ctx context.Context, s *syntax.DropTable) (*task.Statement, error) {
	operation := kinds[s.Kind].dropOperation
	mayBeMissing := s.IfExists || c.enabled(settings.DropIgnoresMissing)
	t, err := c.NamedTable(ctx, s.Name)
	switch {
	case mayBeMissing && hiveerr.Is(err, hiveerr.TableNotFound), err == nil && s.IfExists && kindOf(t) != s.Kind:
		return nothing(operation), nil
	case err != nil:
		return nil, err
	case kindOf(t) != s.Kind:
		return nil, hiveerr.CatalogRefused.New("Cannot drop a %s with DROP %s", kinds[kindOf(t)].noun, kinds[s.Kind].keyword)
	}
	return task.Do(operation, "Drop "+t.QualifiedName(), func(ctx context.Context) error {
		return c.Catalog.DropTable(ctx, t.Database, t.Name, catalog.DropOptions{})
	}).Writing(task.Table(t)), nil
}
