package tcli

import (
	"reflect"
	"strings"
	"testing"

	"github.com/skepdb/skep/gen-go/hs2"
)

// Every call that answers with rows is tried, so a new one is too.
func TestMetadataCallsShowOnlyWhatTheUserMaySee(t *testing.T) {
	s := startServer(t, "hive.security.authorization.enabled=true")
	login := func(user string) *client {
		c := s.dial(t, binaryProtocol)
		c.session = must(c.OpenSession(c.ctx, &hs2.TOpenSessionReq{ClientProtocol: newestProtocol, Username: &user})).SessionHandle
		return c
	}
	tellingOfShop := func(c *client) (names []string) {
		for method := range reflect.TypeFor[hs2.TCLIService]().Methods() {
			if !method.Type.Out(0).Implements(reflect.TypeFor[operationReply]()) || method.Name == "ExecuteStatement" || strings.HasSuffix(method.Name, "Data") {
				continue
			}
			request := reflect.New(method.Type.In(1).Elem())
			request.Elem().FieldByName("SessionHandle").Set(reflect.ValueOf(c.session))
			results := reflect.ValueOf(c.TCLIServiceClient).MethodByName(method.Name).Call([]reflect.Value{reflect.ValueOf(c.ctx), request})
			if rows := c.rows(c.fetch(c.handle(results[0].Interface().(operationReply)), next, 0)); strings.Contains(strings.Join(rows, "\n"), "shop|") {
				names = append(names, method.Name)
			}
		}
		return names
	}
	want := "GetColumns GetCrossReference GetPrimaryKeys GetSchemas GetTables"
	if got := strings.Join(tellingOfShop(withShop(login("ann"))), " "); got != want {
		t.Errorf("the owner hears of the database from %s, want %s", got, want)
	}
	if got := tellingOfShop(login("bo")); len(got) > 0 {
		t.Errorf("a stranger hears of the database from %v", got)
	}
}
