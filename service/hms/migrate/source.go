package migrate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
)

// get makes a call that reads. One that an older metastore lacks answers nothing.
func get[T any](ctx context.Context, m *Migration, name string, arguments ...any) (result T, err error) {
	err = m.Source.Call(ctx, name, &result, arguments...)
	_, declared := errors.AsType[*wire.Exception](err)
	exception, general := errors.AsType[thrift.TApplicationException](err)
	if general && exception.TypeId() == thrift.UNKNOWN_METHOD && strings.HasSuffix(name, "_constraints") {
		return result, nil
	} else if err != nil && !declared && !general {
		err = fmt.Errorf("%w: %w", ErrDisconnected, err)
	}
	return result, err
}

// ask is get for a call whose result is the first field of a response.
func ask[T any](ctx context.Context, m *Migration, name string, arguments ...any) (T, error) {
	response, err := get[struct{ Result T }](ctx, m, name, arguments...)
	return response.Result, err
}

func (m *Migration) table(ctx context.Context, database, name string) (*metastore.Table, error) {
	const insertOnlyTables = 2 // Hive shows them only to a client that claims to know them.
	type capabilities struct{ Values []int32 }
	found, err := ask[wire.Table](ctx, m, "get_table_req", struct {
		Database, Table string
		Capabilities    capabilities
	}{database, name, capabilities{[]int32{insertOnlyTables}}})
	if err != nil {
		return nil, err
	}
	t := found.Stored().Clone()
	if t.OwnerType == "" {
		t.OwnerType = metastore.UserKind
	}
	var grantsErr error
	t.Constraints, err = m.constraints(ctx, t)
	t.Grants, grantsErr = m.grants(ctx, wire.Securable{Kind: wire.OnTable, Database: database, Table: name}, access.Table(t).Owner)
	return t, errors.Join(err, grantsErr)
}

func (m *Migration) constraints(ctx context.Context, t *metastore.Table) ([]metastore.Constraint, error) {
	var k wire.Constraints
	var errs [6]error
	of := struct{ Catalog, Database, Table string }{wire.Catalog, t.Database, t.Name}
	k.PrimaryKeys, errs[0] = ask[[]wire.PrimaryKey](ctx, m, "get_primary_keys", struct{ Database, Table string }{t.Database, t.Name})
	k.ForeignKeys, errs[1] = ask[[]wire.ForeignKey](ctx, m, "get_foreign_keys", struct {
		Database string `wire:"3"`
		Table    string
	}{t.Database, t.Name})
	k.Uniques, errs[2] = ask[[]wire.Unique](ctx, m, "get_unique_constraints", of)
	k.NotNulls, errs[3] = ask[[]wire.NotNull](ctx, m, "get_not_null_constraints", of)
	k.Defaults, errs[4] = ask[[]wire.Rule](ctx, m, "get_default_constraints", of)
	k.Checks, errs[5] = ask[[]wire.Rule](ctx, m, "get_check_constraints", of)
	all, _, _ := k.Stored()
	return all, errors.Join(errs[:]...)
}

// grants leaves out the owner's, which ownership implies here.
func (m *Migration) grants(ctx context.Context, on wire.Securable, owner metastore.Principal) (all []metastore.Grant, _ error) {
	found, err := get[[]wire.Privilege](ctx, m, "list_privileges", nil, nil, on)
	for _, p := range found {
		to := metastore.Principal{Kind: wire.PrincipalKinds.Name(p.PrincipalKind), Name: p.Principal}.Normalized()
		for _, privilege := range access.All {
			if given := strings.ToUpper(p.Grant.Privilege); to != owner && p.PrincipalKind != wire.PrincipalKinds.Number("GROUP") && (given == privilege || given == "ALL") {
				all = append(all, metastore.Grant{To: to, Privilege: privilege, Grantable: p.Grant.Grantable, By: p.Grant.Grantor, Time: int64(p.Grant.Time)})
			}
		}
	}
	return all, err
}

// writes counts those that are still open as aborted: the copy will never hear of their end.
func (m *Migration) writes(ctx context.Context, t *metastore.Table) (metastore.Writes, error) {
	if !t.IsTransactional() {
		return metastore.Writes{}, nil
	}
	open, err := get[wire.OpenTransactions](ctx, m, "get_open_txns")
	if err != nil {
		return metastore.Writes{}, err
	}
	ids := wire.Map(open.Open, func(id int64) string { return strconv.FormatInt(id, 10) })
	valid, err := ask[[]wire.ValidWrites](ctx, m, "get_valid_write_ids", struct {
		Tables       []string
		Transactions string
	}{[]string{t.QualifiedName()}, fmt.Sprintf("%d:%d:%s:", open.Last, slices.Min(append(open.Open, math.MaxInt64)), strings.Join(ids, ","))})
	if len(valid) != 1 {
		return metastore.Writes{}, errors.Join(errors.New("its write IDs cannot be read"), err)
	}
	return metastore.Writes{Last: valid[0].Last, Aborted: valid[0].Invalid}, err
}

func (m *Migration) tableStatistics(ctx context.Context, t *metastore.Table) ([]metastore.ColumnStatistics, error) {
	if t.Type == metastore.View || len(t.PartitionKeys) > 0 {
		return nil, nil
	}
	found, err := ask[[]wire.ColumnStatistics](ctx, m, "get_table_statistics_req", struct {
		Database, Table string
		Columns         []string
		Engine          string `wire:"6"`
	}{t.Database, t.Name, metastore.ColumnNames(t.Storage.Columns), "hive"})
	return wire.Map(found, wire.ColumnStatistics.Stored), err
}

func (m *Migration) partitionStatistics(ctx context.Context, t *metastore.Table, names []string) (map[string][]metastore.ColumnStatistics, error) {
	found, err := ask[wire.Pairs[string, []wire.ColumnStatistics]](ctx, m, "get_partitions_statistics_req", struct {
		Database, Table     string
		Columns, Partitions []string
		Engine              string `wire:"7"`
	}{t.Database, t.Name, metastore.ColumnNames(t.Storage.Columns), names, "hive"})
	byName := map[string][]metastore.ColumnStatistics{}
	for _, pair := range found {
		byName[pair.Key] = wire.Map(pair.Value, wire.ColumnStatistics.Stored)
	}
	return byName, err
}
