package tcli

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/gen-go/hs2"
)

func withShop(c *client) *client {
	c.run("create database shop",
		`create table shop.a_b (id int comment 'the key', d decimal(7,2), v varchar(5), c char(2), s string not null disable, f float, b binary,
			bo boolean, t timestamp, dt date, m map<string,array<int>>, constraint pk primary key (id) disable novalidate)
			comment 'a table' partitioned by (p bigint)`,
		"create table shop.axb (parent int, constraint fk foreign key (parent) references shop.a_b (id) disable novalidate)",
		"create view shop.v as select id from shop.a_b")
	return c
}

// The files in testdata are Hive 4.0.1's answers to the same calls: a line of columns, and then the rows.
func TestMetadataCallsAnswerAsHiveDoes(t *testing.T) {
	c := withShop(startServer(t).connect(t))
	ctx, s, shop := c.ctx, c.session, new("shop")
	for name, reply := range map[string]operationReply{
		"catalogs":     must(c.GetCatalogs(ctx, &hs2.TGetCatalogsReq{SessionHandle: s})),
		"types":        must(c.GetTypeInfo(ctx, &hs2.TGetTypeInfoReq{SessionHandle: s})),
		"schemas":      must(c.GetSchemas(ctx, &hs2.TGetSchemasReq{SessionHandle: s, SchemaName: new("sh%")})),
		"tables":       must(c.GetTables(ctx, &hs2.TGetTablesReq{SessionHandle: s, SchemaName: shop})),
		"columns":      must(c.GetColumns(ctx, &hs2.TGetColumnsReq{SessionHandle: s, SchemaName: shop, TableName: new("%")})),
		"primary_keys": must(c.GetPrimaryKeys(ctx, &hs2.TGetPrimaryKeysReq{SessionHandle: s, SchemaName: shop, TableName: new("a_b")})),
		"foreign_keys": must(c.GetCrossReference(ctx, &hs2.TGetCrossReferenceReq{SessionHandle: s, ParentSchemaName: shop, ParentTableName: new("a_b")})),
	} {
		want := strings.Split(strings.TrimSuffix(string(must(os.ReadFile("testdata/"+name+".txt"))), "\n"), "\n")
		op := c.handle(reply)
		var columns []string
		for _, column := range must(c.GetResultSetMetadata(ctx, &hs2.TGetResultSetMetadataReq{OperationHandle: op})).Schema.Columns {
			kind := strings.TrimSuffix(column.TypeDesc.Types[0].PrimitiveEntry.Type.String(), "_TYPE")
			columns = append(columns, column.ColumnName+":"+strings.ToLower(kind))
		}
		if got := strings.Join(columns, " "); got != want[0] {
			t.Errorf("%s: got %s, want %s", name, got, want[0])
		}
		// No column can have this type, so it is not listed.
		c.expectRows(op, slices.DeleteFunc(want[1:], func(row string) bool { return strings.HasPrefix(row, "USER_DEFINED|") })...)
	}
}

func TestPatternsAndTableTypes(t *testing.T) {
	c := withShop(startServer(t).connect(t))
	expect := func(reply operationReply, want string) {
		t.Helper()
		var names []string
		for _, row := range c.rows(c.fetch(c.handle(reply), next, 0)) {
			names = append(names, strings.Split(row, "|")[2])
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for pattern, want := range map[string]string{"": "", "A_B": "a_b axb", `a\_b`: "a_b", "a*|v": "a_b axb v", ".*": "a_b axb v", "(": ""} {
		expect(must(c.GetTables(c.ctx, &hs2.TGetTablesReq{SessionHandle: c.session, TableName: &pattern})), want)
	}
	for kind, want := range map[string]string{"VIEW": "v", "TABLE": "a_b axb", "EXTERNAL_TABLE": "a_b axb", "SYSTEM TABLE": ""} {
		expect(must(c.GetTables(c.ctx, &hs2.TGetTablesReq{SessionHandle: c.session, TableTypes: []string{kind}})), want)
	}
	expect(must(c.GetFunctions(c.ctx, &hs2.TGetFunctionsReq{SessionHandle: c.session, FunctionName: "ab_"})), "abs")
	c.expectRows(c.handle(must(c.GetTableTypes(c.ctx, &hs2.TGetTableTypesReq{SessionHandle: c.session}))), "TABLE", "VIEW", "MATERIALIZED_VIEW")
}

func FuzzPattern(f *testing.F) {
	f.Add(`a\_b|.*%`)
	f.Fuzz(func(t *testing.T, name string) {
		if pattern, err := compilePattern(exactly(name)); err == nil && !pattern.MatchString(name) {
			t.Errorf("%q does not match itself", name)
		}
	})
}
