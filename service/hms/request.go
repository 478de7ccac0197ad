package hms

import (
	"cmp"
	"strings"

	"github.com/skepdb/skep/service/hms/wire"
)

// A request holds the arguments of any call.
type request struct {
	Catalog, Database, Table, Partition, Name string
	OtherDatabase, OtherTable                 string
	Pattern, Filter, Type                     string
	Names, Values, Types, ColumnNames         []string
	Spec                                      map[string]string
	Max                                       int32 // negative for no limit
	Chosen                                    struct {
		Names       []string
		Expressions []struct{}
	}

	NewDatabase   *wire.Database
	NewTable      *wire.Table
	NewPartition  *wire.Partition
	NewPartitions []wire.Partition
	Columns       []wire.Column // of all the new partitions
	NewFunction   *wire.Function
	NewStatistics *wire.Statistics
	Statistics    []wire.Statistics

	PrimaryKeys      []wire.PrimaryKey
	ForeignKeys      []wire.ForeignKey
	Uniques          []wire.Unique
	NotNulls         []wire.NotNull
	Defaults, Checks []wire.Rule

	DeleteData, Cascade, IfExists, IfNotExists, NeedResult, Merge, Throw bool
	Environment                                                          wire.Environment
	ExpectedKey                                                          string
	ExpectedValue, Fallback                                              *string

	Principal, Token      string
	PrincipalKind, Change int32
	Option                bool
	Securable             wire.Securable
	Bag                   struct{ Privileges []wire.Privilege }

	Claims                         []wire.Claim
	Lock, Transaction, Last, Until int64
	Host, Agent                    string
}

type constraints = wire.Constraints

func (r *request) constraints() constraints {
	return constraints{PrimaryKeys: r.PrimaryKeys, ForeignKeys: r.ForeignKeys, Uniques: r.Uniques, NotNulls: r.NotNulls, Defaults: r.Defaults, Checks: r.Checks}
}

// settle turns single objects into lists, and finds the names of what the call is about.
func (r *request) settle() error {
	if r.NewPartition != nil {
		r.NewPartitions = []wire.Partition{*r.NewPartition}
	}
	if r.NewStatistics != nil {
		r.Statistics = []wire.Statistics{*r.NewStatistics}
	}
	switch {
	case r.Database != "":
	case r.NewDatabase != nil:
		r.Catalog, r.Database = r.NewDatabase.Catalog, r.NewDatabase.Name
	case r.NewTable != nil:
		r.Catalog, r.Database, r.Table = r.NewTable.Catalog, r.NewTable.Database, r.NewTable.Name
	case r.NewFunction != nil:
		r.Catalog, r.Database, r.Name = r.NewFunction.Catalog, r.NewFunction.Database, r.NewFunction.Name
	case len(r.NewPartitions) > 0:
		r.Catalog, r.Database, r.Table = r.NewPartitions[0].Catalog, r.NewPartitions[0].Database, r.NewPartitions[0].Table
	case len(r.Statistics) > 0:
		r.Database, r.Table = r.Statistics[0].Of.Database, r.Statistics[0].Of.Table
	case len(r.Claims) > 0:
		r.Database, r.Table = r.Claims[0].Database, r.Claims[0].Table
	default:
		_, r.Database, r.Table = r.constraints().Stored()
	}
	for _, name := range []*string{&r.Database, &r.OtherDatabase} {
		if catalog, database, found := strings.Cut(*name, "#"); found && strings.HasPrefix(catalog, "@") {
			if r.Catalog, *name = catalog[1:], database; database == "!" {
				*name = ""
			}
		}
	}
	if r.Database, r.Table = strings.ToLower(r.Database), strings.ToLower(r.Table); !strings.EqualFold(cmp.Or(r.Catalog, wire.Catalog), wire.Catalog) {
		return raise("NoSuchObject", "No catalog %s: the only one is %s", r.Catalog, wire.Catalog)
	}
	return nil
}

// isAbout reports whether an object in a list, which may leave the names out, is of the call's table.
func (r *request) isAbout(database, table string) bool {
	return strings.EqualFold(cmp.Or(database, r.Database), r.Database) && strings.EqualFold(cmp.Or(table, r.Table), r.Table)
}

func limit[T any](items []T, most int32) []T {
	if most < 0 {
		return items
	}
	return items[:min(len(items), int(most))]
}
