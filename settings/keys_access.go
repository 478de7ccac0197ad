package settings

// The keys that decide who may do what. No session can set them.
var (
	Authorization = restricted(flag("hive.security.authorization.enabled", false,
		"Check privileges. A server that authenticates turns this on, unless it is set to false."))
	Authorizer = restricted(choice("hive.security.authorization.manager",
		"What decides: SQL's owners, roles and grants, or the owner, group and mode of a table's folder.",
		"org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory", StorageAuthorizer))
	Admins = restricted(list("hive.users.in.admin.role", "", "The users who are always in the admin role."))
)

// StorageAuthorizer is the value of Authorizer that lets folders decide.
const StorageAuthorizer = "org.apache.hadoop.hive.ql.security.authorization.StorageBasedAuthorizationProvider"
