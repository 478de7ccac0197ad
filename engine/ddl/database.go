package ddl

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
)

var plainName = regexp.MustCompile(`^\w+$`)

func (c compiler) checkName(kind, name string) error {
	if strings.Contains(name, ".") {
		return hiveerr.NameHasDot.New("'%s'", name)
	}
	if !c.enabled(settings.SpecialCharacters) && !plainName.MatchString(name) {
		return hiveerr.Semantic("[%s]: is not a valid %s name while %s is false", name, kind, settings.SpecialCharacters.Name)
	}
	return nil
}

func (c compiler) createDatabase(s *syntax.CreateDatabase) (*task.Statement, error) {
	d := &metastore.Database{
		Name: s.Name.Name, Comment: s.Comment, Location: s.Location, ManagedLocation: s.ManagedLocation, Parameters: map[string]string{},
	}
	setProperties(d.Parameters, s.Properties)
	if err := cmp.Or(c.checkName("database", d.Name), checkLocationsDiffer(d)); err != nil {
		return nil, err
	}
	return task.Do("CREATEDATABASE", "Create database "+d.Name, func(ctx context.Context) error {
		return unlessExists(s.IfNotExists, c.Catalog.CreateDatabase(ctx, d))
	}).Writing(task.Database(d.Name)).Writing(paths(d.Location, d.ManagedLocation)...), nil
}

func unlessExists(ifNotExists bool, err error) error {
	if ifNotExists && errors.Is(err, catalog.ErrExists) {
		return nil
	}
	return err
}

func checkLocationsDiffer(d *metastore.Database) error {
	if d.Location != "" && d.Location == d.ManagedLocation {
		return hiveerr.Semantic("Managed and external locations for database cannot be the same")
	}
	return nil
}

func (c compiler) alterDatabase(ctx context.Context, s *syntax.AlterDatabase) (*task.Statement, error) {
	name, operation := s.Name.Name, "ALTERDATABASE"
	if _, err := c.Catalog.Database(ctx, name); err != nil {
		return nil, err
	}
	if s.Owner != nil {
		operation = "ALTERDATABASE_OWNER"
	} else if s.Location != nil || s.ManagedLocation != nil {
		operation = "ALTERDATABASE_LOCATION"
	}
	return task.Do(operation, "Alter database "+name, func(ctx context.Context) error {
		return c.Catalog.AlterDatabase(ctx, name, func(d *metastore.Database) error {
			setProperties(d.Parameters, s.Properties)
			if s.Owner != nil {
				d.Owner, d.OwnerType = s.Owner.Name, s.Owner.Kind
			}
			d.Location, d.ManagedLocation = cmp.Or(orEmpty(s.Location), d.Location), cmp.Or(orEmpty(s.ManagedLocation), d.ManagedLocation)
			return nil
		})
	}).Writing(task.Database(name)).Writing(paths(orEmpty(s.Location), orEmpty(s.ManagedLocation))...), nil
}

func (c compiler) dropDatabase(ctx context.Context, s *syntax.DropDatabase) (*task.Statement, error) {
	const operation = "DROPDATABASE"
	name := s.Name.Name
	_, err := c.Catalog.Database(ctx, name)
	if s.IfExists && errors.Is(err, catalog.ErrNotFound) {
		return nothing(operation), nil
	} else if err != nil {
		return nil, err
	}
	statement := task.Do(operation, "Drop database "+name, func(ctx context.Context) error {
		err := c.Catalog.DropDatabase(ctx, name, catalog.DropOptions{Cascade: s.Cascade})
		if s.IfExists && hiveerr.Is(err, hiveerr.DatabaseNotFound) {
			return nil
		}
		return err
	}).Writing(task.Database(name))
	if !s.Cascade {
		return statement, nil
	}
	tables, err := c.Catalog.Tables(ctx, name)
	for _, t := range tables {
		statement.Writing(task.Table(t))
	}
	return statement, err
}

func (c compiler) use(ctx context.Context, s *syntax.Use) (*task.Statement, error) {
	d, err := c.Catalog.Database(ctx, s.Name.Raw)
	if err != nil {
		return nil, err
	}
	return task.Do("SWITCHDATABASE", "Use database "+d.Name, func(context.Context) error {
		c.Use(d.Name)
		return nil
	}).Reading(task.Database(d.Name)), nil
}
