package hms

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/auth"
	"github.com/skepdb/skep/auth/access"
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/service/hms/wire"
	"github.com/skepdb/skep/service/listener"
	"github.com/skepdb/skep/settings"
)

func init() { slog.SetDefault(slog.New(slog.DiscardHandler)) }

// A fixture serves a catalog in which root is an admin, and ann owns shop and its table sales.
type fixture struct {
	testing.TB
	catalog *catalog.Catalog
	address string
}

var sales = wire.Table{
	Database: "shop", Name: "sales", PartitionKeys: []wire.Column{{Name: "day", Type: "string"}},
	Storage: wire.Storage{Columns: []wire.Column{{Name: "n", Type: "int"}}},
}

func start(t testing.TB, leaseTimeout string) *fixture {
	f := &fixture{TB: t}
	values, err := settings.Values{}.With(settings.LeaseTimeout.Name, leaseTimeout)
	f.check(err)
	f.catalog, err = catalog.Open(t.Context(), catalog.Config{DataDir: t.TempDir(), Policy: catalog.Policy{Mode: access.SQLStandard, Admins: []string{"root"}}})
	f.check(err)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	f.check(err)
	f.address = l.Addr().String()
	var serving sync.WaitGroup
	a := &auth.Authenticator{}
	serving.Go(func() {
		(&listener.Server{Processor: NewProcessor(f.catalog, values, a), Auth: a}).Serve(t.Context(), l)
	})
	t.Cleanup(func() { serving.Wait(); f.catalog.Close() })
	ann := f.as("ann")
	ann.do("create_database", wire.Database{Name: "shop", Owner: "root"})
	ann.do("create_table", sales)
	ann.do("append_partition", "shop", "sales", []string{"mon"})
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

type caller struct {
	*fixture
	wire.Client
}

func (f *fixture) dial(config client.Config) caller {
	config.Address = f.address
	protocol, hangUp, err := config.Dial(f.Context())
	f.check(err)
	f.Cleanup(hangUp)
	return caller{f, wire.Client{Protocol: protocol}}
}

func (f *fixture) as(user string) caller {
	c := f.dial(client.Config{NoSASL: true})
	c.do("set_ugi", user)
	return c
}

func get[T any](c caller, name string, arguments ...any) (result T) {
	c.Helper()
	c.check(c.Call(c.Context(), name, &result, arguments...))
	return result
}

func (c caller) do(name string, arguments ...any) {
	c.Helper()
	c.check(c.Call(c.Context(), name, nil, arguments...))
}

func (c caller) refuse(part, name string, arguments ...any) {
	c.Helper()
	if err := c.Call(c.Context(), name, nil, arguments...); err == nil || !strings.Contains(err.Error(), part) {
		c.Errorf("%s: got %v, want %q", name, err, part)
	}
}

// argumentsOf takes a form's arguments from a request.
func argumentsOf(form string, r request) (name string, arguments []any) {
	parts := formSyntax.FindStringSubmatch(form)
	var fields []reflect.StructField
	for i, field := range strings.Fields(parts[4]) {
		var value any = false
		if field != "_" {
			value = reflect.ValueOf(r).FieldByName(field).Interface()
		}
		arguments, fields = append(arguments, value), append(fields, reflect.StructField{Name: "F" + strings.Repeat("x", i), Type: reflect.TypeOf(value)})
	}
	if parts[3] == "" {
		return parts[2], arguments
	}
	nested := reflect.New(reflect.StructOf(fields)).Elem()
	for i, value := range arguments {
		nested.Field(i).Set(reflect.ValueOf(value))
	}
	return parts[2], []any{nested.Interface()}
}

// aboutSales has, for any call, arguments that concern ann's objects.
func aboutSales() request {
	partition, key := wire.Partition{Database: "shop", Table: "sales", Values: []string{"mon"}}, wire.Rule{Database: "shop", Table: "sales", Column: "n"}
	var statistics wire.Statistics
	statistics.Of.Database, statistics.Of.Table = "shop", "sales"
	grant := wire.Privilege{On: wire.Securable{Kind: wire.OnTable, Database: "shop", Table: "sales"}, Principal: "ann"}
	grant.Grant.Privilege = "SELECT"
	r := request{
		Database: "shop", Table: "sales", OtherDatabase: "shop", OtherTable: "sales", Name: "admin", Names: []string{"shop.sales"}, Values: partition.Values, Max: 1,
		NewDatabase: &wire.Database{Name: "own"}, NewTable: &sales, NewFunction: &wire.Function{Database: "shop"},
		NewPartition: &partition, NewPartitions: []wire.Partition{partition}, NewStatistics: &statistics, Statistics: []wire.Statistics{statistics},
		PrimaryKeys: []wire.PrimaryKey{wire.PrimaryKey(key)}, ForeignKeys: []wire.ForeignKey{wire.ForeignKey(key)}, Uniques: []wire.Unique{wire.Unique(key)},
		NotNulls: []wire.NotNull{wire.NotNull(key)}, Defaults: []wire.Rule{key}, Checks: []wire.Rule{key},
		Principal: "ann", Securable: grant.On, Claims: []wire.Claim{{Mode: sharedRead, Database: "shop", Table: "sales"}},
	}
	r.Bag.Privileges = []wire.Privilege{grant}
	return r
}

func TestAStrangerIsRefusedEveryCallThatNeedsAPrivilege(t *testing.T) {
	free := strings.Fields(`create_database create_database_req get_function get_functions get_all_functions partition_name_to_vals
		partition_name_to_spec partition_name_has_valid_characters open_txns get_open_txns get_open_txns_req heartbeat_txn_range
		allocate_table_write_ids set_ugi get_config_value getMetaConf flushCache shutdown getVersion getStatus`)
	listings := strings.Fields(`get_all_databases get_databases get_all_tables get_tables get_tables_by_type get_table_meta
		get_table_names_by_filter get_table_objects_by_name get_table_objects_by_name_req show_locks`)
	otherRefusals := map[string]string{
		"check_lock": "No such lock", "unlock": "No such lock", "heartbeat": "No such", "commit_txn": "No such", "abort_txn": "No such",
		"revoke_privileges":    "Cannot find privilege",
		"get_delegation_token": "token", "renew_delegation_token": "token", "cancel_delegation_token": "token",
	}
	f, r := start(t, "1m"), aboutSales()
	ann, eve := f.as("ann"), f.as("eve")
	r.Lock = get[wire.LockState](ann, "lock", wire.Box{Value: r.Claims}).ID
	r.Transaction = get[struct{ IDs []int64 }](ann, "open_txns", wire.Box{Value: int32(1)}).IDs[0]
	r.Type = string(metastore.ManagedTable)
	for _, o := range operations {
		for _, form := range o.forms {
			switch name, arguments := argumentsOf(form, r); {
			case slices.Contains(free, name):
			case slices.Contains(listings, name):
				listing := r
				listing.Names, listing.Max = []string{"sales"}, -1
				_, arguments = argumentsOf(form, listing)
				if !ann.hearsOfShop(name, arguments) || eve.hearsOfShop(name, arguments) {
					t.Errorf("%s does not show only the owner her objects", name)
				}
			case otherRefusals[name] != "":
				eve.refuse(otherRefusals[name], name, arguments...)
			default:
				eve.refuse("Permission denied", name, arguments...)
			}
		}
	}
}

func (c caller) hearsOfShop(name string, arguments []any) bool {
	transport, trace := c.Protocol.Transport(), thrift.NewTMemoryBuffer()
	c.Protocol = &thrift.TDuplicateToProtocol{Delegate: thrift.NewTBinaryProtocolConf(transport, nil), DuplicateTo: thrift.NewTBinaryProtocolConf(trace, nil)}
	c.check(wire.Send(c.Context(), thrift.NewTBinaryProtocolConf(transport, nil), name, thrift.CALL, 0, append([]any{nil}, arguments...)))
	_, _, _, err := c.Protocol.ReadMessageBegin(c.Context())
	c.check(err)
	c.check(thrift.SkipDefaultDepth(c.Context(), c.Protocol, thrift.STRUCT))
	return bytes.Contains(trace.Bytes(), []byte("shop")) || bytes.Contains(trace.Bytes(), []byte("sales"))
}

func TestEveryCallCopesWithNoArguments(t *testing.T) {
	root := start(t, "1m").as("root")
	for _, o := range operations {
		for _, form := range o.forms {
			if name, _ := argumentsOf(form, request{}); name != oneWay {
				if err := root.Call(t.Context(), name, nil); err != nil && strings.Contains(err.Error(), "runtime error") {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	}
	root.do("getStatus")
}

func TestOwnersAndGrants(t *testing.T) {
	f := start(t, "1m")
	ann, bob := f.as("ann"), f.as("bob")
	if d := get[wire.Database](ann, "get_database", "@hive#shop"); d.Owner != "ann" {
		t.Errorf("the database is %s's", d.Owner)
	}
	view := wire.Table{Database: "shop", Name: "v", Type: string(metastore.View), Owner: "root"}
	ann.do("create_table", view)
	ann.refuse("ADMIN", "alter_table", "shop", "v", view)
	moved := sales
	moved.Database = "bobs"
	bob.do("create_database", wire.Database{Name: "bobs"})
	ann.refuse("OWNERSHIP", "alter_table", "shop", "sales", moved)
	moved.Storage.Location = get[wire.Table](ann, "get_table", "shop", "sales").Storage.Location
	bob.refuse("another's folder", "create_table", moved)

	bag := aboutSales().Bag
	bag.Privileges[0].Principal = "bob"
	ann.do("grant_privileges", bag)
	bob.do("get_table", "shop", "sales")
	bob.refuse("INSERT", "append_partition", "shop", "sales", []string{"tue"})
	ann.do("revoke_privileges", bag)
	bob.refuse("SELECT", "get_table", "shop", "sales")
}

func TestLocksExcludeAndExpire(t *testing.T) {
	f := start(t, "1s")
	ann, root := f.as("ann"), f.as("root")
	claims := wire.Box{Value: []wire.Claim{{Mode: exclusive, Database: "shop", Table: "Sales"}}}
	first := get[wire.LockState](ann, "lock", claims)
	if statement := f.catalog.Locks().Enqueue(lock.Request{Claims: []lock.Claim{{Object: lock.Object{Database: "shop", Table: "sales"}}}}); statement.Granted() {
		t.Error("a statement may read a table that is locked")
	} else {
		statement.Release()
	}
	ann.do("alter_table", "shop", "sales", sales)
	for second := get[wire.LockState](root, "lock", claims); second.State != acquired; {
		second = get[wire.LockState](root, "check_lock", wire.Box{Value: second.ID})
	}
	ann.refuse("No such lock", "heartbeat", wire.Box{Value: first.ID})
}

func TestAChangeWaitsForStatements(t *testing.T) {
	f := start(t, "50ms")
	reader, err := f.catalog.Locks().Acquire(t.Context(), lock.Request{Claims: []lock.Claim{{Object: lock.Object{Database: "shop", Table: "sales"}}}})
	f.check(err)
	f.as("ann").refuse("still locked", "drop_table", "shop", "sales")
	reader.Release()
	f.as("ann").do("drop_table", "shop", "sales")
}

func TestAnAbandonedTransactionEnds(t *testing.T) {
	f := start(t, "50ms")
	f.as("ann").do("open_txns", wire.Box{Value: int32(2)})
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	for open, last := f.catalog.Transactions(); len(open) > 0 || last != 2; open, last = f.catalog.Transactions() {
		time.Sleep(time.Millisecond)
		f.check(ctx.Err())
	}
}

func TestALongListArrivesOverEveryTransport(t *testing.T) {
	f := start(t, "1m")
	location := get[wire.Table](f.as("ann"), "get_table", "shop", "sales").Storage.Location
	partitions := make([]wire.Partition, pageSize)
	for i := range partitions {
		partitions[i] = wire.Partition{Database: "shop", Table: "sales", Values: []string{time.Duration(i).String()}, Storage: &wire.Storage{Location: location}}
	}
	f.as("root").do("add_partitions", partitions)
	for _, c := range []caller{f.as("ann"), f.dial(client.Config{User: "ann"}), f.dial(client.Config{User: "ann", HTTPPath: "/metastore"})} {
		if got := get[[]wire.Partition](c, "get_partitions", "shop", "sales"); len(got) != pageSize+1 || got[pageSize].Values[0] != "mon" {
			t.Errorf("got %d partitions", len(got))
		}
	}
}

func TestStatisticsRoundTrip(t *testing.T) {
	for kind, bounds := range map[string][2]string{
		"bigint": {"-9223372036854775808", "7"}, "double": {"-0.5", ""}, "decimal(38,2)": {"-1.28", "1.28"},
		"date": {"1969-12-31", "2024-02-29"}, "timestamp": {"1969-12-31 23:59:59", "2024-02-29 10:00:00"},
	} {
		want := metastore.ColumnStatistics{Column: "c", Type: kind, Min: bounds[0], Max: bounds[1], Nulls: 1, Distinct: 2}
		if got := wire.ColumnStatisticsOf(want).Stored(); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func FuzzRequest(f *testing.F) {
	var forms []*method
	for _, o := range operations {
		for _, form := range o.forms {
			name, arguments := argumentsOf(form, aboutSales())
			message := thrift.NewTMemoryBuffer()
			if err := wire.Send(f.Context(), thrift.NewTBinaryProtocolConf(message, nil), name, thrift.CALL, 0, append([]any{nil}, arguments...)); err != nil {
				f.Fatal(err)
			}
			f.Add(uint8(len(forms)), message.Bytes())
			forms = append(forms, newMethod(nil, o, form))
		}
	}
	f.Fuzz(func(t *testing.T, form uint8, message []byte) {
		in := thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(message)}, nil)
		c := &call{ctx: t.Context()}
		if _, _, _, err := in.ReadMessageBegin(c.ctx); err == nil && forms[int(form)%len(forms)].read(c, in) == nil {
			_ = c.settle() // It may refuse, but not panic.
		}
	})
}
