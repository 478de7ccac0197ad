package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/processor"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// A rehearsal compiles statements in a scratch warehouse that has the definitions of a real one, and none of its
// partitions or files. It carries out DDL there, so that later statements see the effect.
type rehearsal struct{ driver *driver.Driver }

// Rehearsal returns a session that only checks statements. The driver must be of a throwaway runtime that may reach
// no other path; it is given the databases, tables and views of the data directory, which may be in use or absent.
func Rehearsal(ctx context.Context, scratch *driver.Driver, dataDir string) (Session, error) {
	path := filepath.Join(dataDir, catalog.FileName)
	if _, err := os.Stat(path); warehouse.IsMissing(err) {
		return rehearsal{scratch}, nil
	}
	store, err := metastore.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	return rehearsal{scratch}, copyDefinitions(ctx, store, scratch.Catalog())
}

func copyDefinitions(ctx context.Context, from *metastore.Store, to *catalog.Catalog) error {
	names, err := from.DatabaseNames(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := to.CreateDatabase(ctx, &metastore.Database{Name: name}); err != nil && !errors.Is(err, catalog.ErrExists) {
			return err
		}
		tables, err := from.Tables(ctx, name)
		for i := 0; i < len(tables) && err == nil; i++ {
			table := *tables[i]
			table.Location = ""
			table.Constraints = slices.DeleteFunc(slices.Clone(table.Constraints), func(c metastore.Constraint) bool {
				return c.Kind == metastore.ForeignKey // Its parent may not be there yet.
			})
			err = to.CreateTable(ctx, &table)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r rehearsal) run(ctx context.Context, statement string, to listener) (int64, error) {
	carryOut, isInsert := processor.IsSetting(statement), false
	x, err := r.driver.Compile(ctx, statement, driver.Options{Edit: func(tree syntax.Statement) {
		carryOut = confine(tree)
		_, isInsert = tree.(*syntax.Insert)
	}})
	if err == nil {
		defer x.Close()
		var rows batch.Reader
		if carryOut {
			rows, err = x.Run(ctx)
		}
		if rows != nil {
			err = task.Drain(rows, to.begin([]column{{name: x.Columns()[0].Name}}, x.Zone()))
		}
	}
	// What a script finds of files and partitions depends on the work that is not done here.
	if hiveerr.Is(err, hiveerr.PathNotAllowed) || hiveerr.Is(err, hiveerr.PartitionNotFound) && !isInsert {
		return 0, nil
	}
	return 0, err
}

// confine takes from a statement its locations and its rows, and reports whether it defines something.
func confine(tree syntax.Statement) (defines bool) {
	switch st := tree.(type) {
	case *syntax.CreateDatabase:
		st.Location, st.ManagedLocation = "", ""
	case *syntax.CreateTable:
		if st.Location = nil; st.Query != nil {
			st.Query.Limit = &syntax.Limit{}
		}
	case *syntax.CreateView:
		st.Location = nil
	case *syntax.AlterDatabase, *syntax.DropDatabase, *syntax.Use, *syntax.AlterTable, *syntax.DropTable,
		*syntax.CreateMacro, *syntax.DropMacro, *syntax.Prepare, *syntax.CreateFunction, *syntax.DropFunction:
	default:
		return false
	}
	return true
}

// Checker returns a shell that prints each failure of a rehearsal, and nothing else.
func Checker(session Session, out io.Writer) *Shell {
	return &Shell{Session: session, Layout: Layout{Format: "tsv2"}, Out: io.Discard, Err: out, Force: true, Silent: true}
}
