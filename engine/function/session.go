package function

import (
	"os/user"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

// HiveVersion is the release of Hive whose answers the functions give.
const HiveVersion = "4.0.1"

func init() {
	register(
		sessionText("current_user", "is the name of the session's user.", func(c *Call) string { return c.User }),
		sessionText("logged_in_user", "is the name that the session was opened with.", func(c *Call) string { return c.User }),
		sessionText("current_database", "is the name of the current database.", func(c *Call) string { return c.Database }),
		sessionText("current_schema", "is the name of the current database.", func(c *Call) string { return c.Database }),
		sessionText("current_catalog", "is the name of the only catalog, hive.", func(*Call) string { return "hive" }),
		sessionText("version", "is the release of Hive that Skep answers as, in Hive's form.", func(*Call) string { return HiveVersion + " rskep" }),
		sessionText("buildversion", "is version() in its longer form.", func(*Call) string { return HiveVersion + " from Skep" }),
		Func{
			Name: "current_authorizer", Doc: "current_authorizer() names the provider of outside access policies. Skep has none, so it is NULL.",
			Bind: takes().then(func(*Call) (Binding, error) { return alwaysNull(types.String), nil }),
		},
		Func{
			Name: "current_groups", Bind: takes().then(bindCurrentGroups),
			Doc: "current_groups() is an array of the user's groups in the server's operating system.",
		},
		Func{
			Name: "typeof", Doc: "typeof(x) is the name of the type of x.",
			Bind: takes(anyParam).then(func(c *Call) (Binding, error) { return fixed(types.String, c.Args[0].String()), nil }),
		},
	)
}

func sessionText(name, doc string, text func(*Call) string) Func {
	return Func{Name: name, Doc: name + "() " + doc, Bind: takes().then(func(c *Call) (Binding, error) {
		return fixed(types.String, text(c)), nil
	})}
}

func bindCurrentGroups(c *Call) (Binding, error) {
	var names []string
	if account, err := user.Lookup(c.User); err == nil { // A user without an account has no groups.
		ids, _ := account.GroupIds()
		for _, id := range ids {
			if group, err := user.LookupGroupId(id); err == nil {
				names = append(names, group.Name)
			}
		}
	}
	value := batch.NewVector(types.Array(types.String), 1)
	setStrings(value, 0, names)
	return Binding{Result: value.Type, Value: value}, nil
}
