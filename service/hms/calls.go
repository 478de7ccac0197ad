package hms

import (
	"github.com/skepdb/skep/auth/access"
)

// An operation is one thing that clients can ask, in the forms that their versions use. A form is written
//
//	name(arguments) exceptions
//
// The arguments are fields of request in the order of their IDs, where _ skips one. In braces they are the fields
// of a request struct. After {}, the result is the first field of a response struct. An exception's place is its ID.
type operation struct {
	rule  rule
	run   func(*call) (any, error)
	forms []string
}

func serve(r rule, run func(*call) (any, error), forms ...string) operation {
	return operation{r, run, forms}
}

// The rules are those of each call's twin in SQL.
var (
	reading   = onTable(access.To(access.Select))
	owning    = onTable(access.Ownership)
	inserting = onTable(access.To(access.Insert))
	deleting  = onTable(access.To(access.Delete))
	analyzing = onTable(access.To(access.Select, access.Insert))
	swapping  = onTable(access.To(access.Select, access.Insert, access.Delete))
)

var operations = []operation{
	serve(listing, listDatabases, "get_all_databases() Meta", "get_databases(Pattern) Meta"),
	serve(seeingDatabase, getDatabase, "get_database(Database) NoSuchObject Meta", "get_database_req({Database Catalog}) NoSuchObject Meta"),
	serve(open, createDatabase,
		"create_database(NewDatabase) AlreadyExists InvalidObject Meta",
		"create_database_req(NewDatabase) AlreadyExists InvalidObject Meta"),
	serve(adminOnly, alterDatabase,
		"alter_database(Database NewDatabase) Meta NoSuchObject",
		"alter_database_req({Database NewDatabase}) Meta NoSuchObject"),
	serve(owningDatabase, dropDatabase,
		"drop_database(Database DeleteData Cascade) NoSuchObject InvalidOperation Meta",
		"drop_database_req({Database Catalog IfExists DeleteData Cascade}) NoSuchObject InvalidOperation Meta"),

	serve(listing, listTables, "get_all_tables(Database) Meta", "get_tables(Database Pattern) Meta", "get_tables_by_type(Database Pattern Type) Meta"),
	serve(listing, summarizeTables, "get_table_meta(Database Pattern Types) Meta"),
	serve(listing, filterTables, "get_table_names_by_filter(Database Filter Max) Meta InvalidOperation UnknownDB"),
	serve(listing, getTables,
		"get_table_objects_by_name(Database Names)",
		"{} get_table_objects_by_name_req({Database Names _ Catalog _ _ _ Pattern}) Meta InvalidOperation UnknownDB"),
	serve(reading, getTable, "get_table(Database Table) Meta NoSuchObject", "{} get_table_req({Database Table _ Catalog}) Meta NoSuchObject"),
	serve(reading, getFields,
		"get_fields(Database Table) Meta UnknownTable UnknownDB",
		"get_fields_with_environment_context(Database Table) Meta UnknownTable UnknownDB",
		"{} get_fields_req({Catalog Database Table}) Meta UnknownTable UnknownDB"),
	serve(reading, getSchema,
		"get_schema(Database Table) Meta UnknownTable UnknownDB",
		"get_schema_with_environment_context(Database Table) Meta UnknownTable UnknownDB",
		"{} get_schema_req({Catalog Database Table}) Meta UnknownTable UnknownDB"),
	serve(reading, noIndexes, "get_indexes(Database Table) NoSuchObject Meta", "get_index_names(Database Table) Meta"),
	serve(owningDatabase, createTable,
		"create_table(NewTable) AlreadyExists InvalidObject Meta NoSuchObject",
		"create_table_with_environment_context(NewTable) AlreadyExists InvalidObject Meta NoSuchObject",
		"create_table_with_constraints(NewTable PrimaryKeys ForeignKeys Uniques NotNulls Defaults Checks) AlreadyExists InvalidObject Meta NoSuchObject",
		"create_table_req({NewTable _ PrimaryKeys ForeignKeys Uniques NotNulls Defaults Checks}) AlreadyExists InvalidObject Meta NoSuchObject"),
	serve(owning.exclusively(), alterTable,
		"alter_table(Database Table NewTable) InvalidOperation Meta",
		"alter_table_with_environment_context(Database Table NewTable Environment) InvalidOperation Meta",
		"alter_table_with_cascade(Database Table NewTable Cascade) InvalidOperation Meta",
		"{} alter_table_req({Catalog Database Table NewTable Environment _ _ _ _ ExpectedKey ExpectedValue}) InvalidOperation Meta"),
	serve(owning.exclusively(), dropTable,
		"drop_table(Database Table DeleteData) NoSuchObject Meta",
		"drop_table_with_environment_context(Database Table DeleteData) NoSuchObject Meta",
		"drop_table_req({Catalog Database Table DeleteData}) NoSuchObject Meta"),
	serve(owning.exclusively(), truncateTable, "truncate_table(Database Table Names) Meta", "{} truncate_table_req({Database Table Names}) Meta"),

	serve(reading, getPartition,
		"get_partition(Database Table Values) Meta NoSuchObject",
		"get_partition_with_auth(Database Table Values) Meta NoSuchObject",
		"get_partition_by_name(Database Table Partition) Meta NoSuchObject",
		"{} get_partition_req({Catalog Database Table Values}) Meta NoSuchObject"),
	serve(reading, listPartitions,
		"get_partition_names(Database Table Max) NoSuchObject Meta",
		"fetch_partition_names_req({Catalog Database Table Max}) NoSuchObject Meta",
		"get_partition_names_ps(Database Table Values Max) Meta NoSuchObject",
		"{} get_partition_names_ps_req({Catalog Database Table Values Max}) Meta NoSuchObject"),
	serve(reading, getPartitions,
		"get_partitions(Database Table Max) NoSuchObject Meta",
		"get_partitions_with_auth(Database Table Max) NoSuchObject Meta",
		"{} get_partitions_req({Catalog Database Table Max}) NoSuchObject Meta",
		"get_partitions_ps(Database Table Values Max) Meta NoSuchObject",
		"get_partitions_ps_with_auth(Database Table Values Max) NoSuchObject Meta",
		"{} get_partitions_ps_with_auth_req({Catalog Database Table Values Max _ _ _ _ _ _ _ Names}) Meta NoSuchObject",
		"get_partitions_by_filter(Database Table Filter Max) Meta NoSuchObject",
		"get_partitions_by_filter_req({Catalog Database Table Filter Max}) Meta NoSuchObject",
		"get_partitions_by_names(Database Table Names) Meta NoSuchObject",
		"{} get_partitions_by_names_req({Database Table Names}) Meta NoSuchObject"),
	serve(reading, groupPartitions,
		"get_partitions_pspec(Database Table Max) NoSuchObject Meta",
		"get_part_specs_by_filter(Database Table Filter Max) Meta NoSuchObject"),
	serve(reading, countPartitions, "get_num_partitions_by_filter(Database Table Filter) Meta NoSuchObject"),
	serve(inserting, addPartition,
		"add_partition(NewPartition) InvalidObject AlreadyExists Meta",
		"add_partition_with_environment_context(NewPartition) InvalidObject AlreadyExists Meta",
		"append_partition(Database Table Values) InvalidObject AlreadyExists Meta",
		"append_partition_with_environment_context(Database Table Values) InvalidObject AlreadyExists Meta",
		"append_partition_by_name(Database Table Partition) InvalidObject AlreadyExists Meta",
		"append_partition_by_name_with_environment_context(Database Table Partition) InvalidObject AlreadyExists Meta",
		"append_partition_req({Catalog Database Table Partition Values}) InvalidObject AlreadyExists Meta"),
	serve(selfChecked, addAndCountPartitions, "add_partitions(NewPartitions) InvalidObject AlreadyExists Meta"),
	serve(inserting, addPartitions,
		"{} add_partitions_req({Database Table NewPartitions IfNotExists NeedResult Catalog _ _ Columns}) InvalidObject AlreadyExists Meta"),
	serve(owning.exclusively(), alterPartitions,
		"alter_partition(Database Table NewPartition) InvalidOperation Meta",
		"alter_partition_with_environment_context(Database Table NewPartition) InvalidOperation Meta",
		"alter_partitions(Database Table NewPartitions) InvalidOperation Meta",
		"alter_partitions_with_environment_context(Database Table NewPartitions) InvalidOperation Meta",
		"{} alter_partitions_req({Catalog Database Table NewPartitions _ _ _ _ Columns}) InvalidOperation Meta"),
	serve(owning.exclusively(), renamePartition,
		"rename_partition(Database Table Values NewPartition) InvalidOperation Meta",
		"{} rename_partition_req({Catalog Database Table Values NewPartition}) InvalidOperation Meta"),
	serve(deleting.exclusively(), dropPartition,
		"drop_partition(Database Table Values DeleteData) NoSuchObject Meta",
		"drop_partition_with_environment_context(Database Table Values DeleteData) NoSuchObject Meta",
		"drop_partition_by_name(Database Table Partition DeleteData) NoSuchObject Meta",
		"drop_partition_by_name_with_environment_context(Database Table Partition DeleteData) NoSuchObject Meta",
		"drop_partition_req({Catalog Database Table Partition Values DeleteData}) NoSuchObject Meta"),
	serve(deleting.exclusively(), dropPartitions, "{} drop_partitions_req({Database Table Chosen DeleteData IfExists _ _ NeedResult Catalog}) NoSuchObject Meta"),
	serve(swapping, exchangePartitions, "exchange_partitions(Spec Database Table OtherDatabase OtherTable) Meta NoSuchObject InvalidObject"),
	serve(open, partitionValues, "partition_name_to_vals(Partition) Meta"),
	serve(open, partitionSpec, "partition_name_to_spec(Partition) Meta"),
	serve(open, checkPartitionValues, "partition_name_has_valid_characters(Values Throw) Meta"),

	serve(reading, getConstraints(func(k constraints) any { return k }), "{} get_all_table_constraints({Database Table Catalog}) Meta NoSuchObject"),
	serve(reading, getConstraints(func(k constraints) any { return k.PrimaryKeys }), "{} get_primary_keys({Database Table Catalog}) Meta NoSuchObject"),
	serve(reading, getConstraints(func(k constraints) any { return k.Uniques }), "{} get_unique_constraints({Catalog Database Table}) Meta NoSuchObject"),
	serve(reading, getConstraints(func(k constraints) any { return k.NotNulls }), "{} get_not_null_constraints({Catalog Database Table}) Meta NoSuchObject"),
	serve(reading, getConstraints(func(k constraints) any { return k.Defaults }), "{} get_default_constraints({Catalog Database Table}) Meta NoSuchObject"),
	serve(reading, getConstraints(func(k constraints) any { return k.Checks }), "{} get_check_constraints({Catalog Database Table}) Meta NoSuchObject"),
	serve(listing, getForeignKeys, "{} get_foreign_keys({OtherDatabase OtherTable Database Table Catalog}) Meta NoSuchObject"),
	serve(owning.exclusively(), addConstraints,
		"add_primary_key({PrimaryKeys}) NoSuchObject Meta", "add_foreign_key({ForeignKeys}) NoSuchObject Meta",
		"add_unique_constraint({Uniques}) NoSuchObject Meta", "add_not_null_constraint({NotNulls}) NoSuchObject Meta",
		"add_default_constraint({Defaults}) NoSuchObject Meta", "add_check_constraint({Checks}) NoSuchObject Meta"),
	serve(owning.exclusively(), dropConstraint, "drop_constraint({Database Table Name Catalog}) NoSuchObject Meta"),

	serve(reading, getColumnStatistics,
		"get_table_column_statistics(Database Table Name) NoSuchObject Meta",
		"get_partition_column_statistics(Database Table Partition Name) NoSuchObject Meta"),
	serve(reading, getTableStatistics, "{} get_table_statistics_req({Database Table ColumnNames Catalog}) NoSuchObject Meta"),
	serve(reading, getPartitionStatistics, "{} get_partitions_statistics_req({Database Table ColumnNames Names Catalog}) NoSuchObject Meta"),
	serve(analyzing, setStatistics,
		"update_table_column_statistics(NewStatistics) NoSuchObject InvalidObject Meta",
		"update_partition_column_statistics(NewStatistics) NoSuchObject InvalidObject Meta",
		"{} update_table_column_statistics_req({Statistics Merge}) NoSuchObject InvalidObject Meta",
		"{} update_partition_column_statistics_req({Statistics Merge}) NoSuchObject InvalidObject Meta",
		"set_aggr_stats_for({Statistics Merge}) NoSuchObject InvalidObject Meta"),
	serve(analyzing, dropStatistics,
		"delete_table_column_statistics(Database Table Name) NoSuchObject Meta InvalidObject",
		"delete_partition_column_statistics(Database Table Partition Name) NoSuchObject Meta InvalidObject"),

	serve(open, getFunction, "get_function(Database Name) Meta NoSuchObject"),
	serve(open, listFunctions, "get_functions(Database Pattern) Meta"),
	serve(open, getFunctions, "{} get_all_functions() Meta"),
	serve(adminOnly, createFunction, "create_function(NewFunction) AlreadyExists InvalidObject Meta NoSuchObject"),
	serve(adminOnly, alterFunction, "alter_function(Database Name NewFunction) InvalidOperation Meta"),
	serve(adminOnly, dropFunction, "drop_function(Database Name) NoSuchObject Meta"),

	serve(adminOnly, listRoles, "get_role_names() Meta"),
	serve(adminOnly, createRole, "create_role({Name}) Meta"),
	serve(adminOnly, dropRole, "drop_role(Name) Meta"),
	serve(selfChecked, changeMembers,
		"grant_role(Name Principal PrincipalKind _ _ Option) Meta",
		"{} grant_revoke_role({Change Name Principal PrincipalKind _ _ Option}) Meta"),
	serve(selfChecked, revoking(changeMembers), "revoke_role(Name Principal PrincipalKind) Meta"),
	serve(selfChecked, getRoles, "list_roles(Principal PrincipalKind) Meta"),
	serve(selfChecked, getMemberships, "{} get_role_grants_for_principal({Principal PrincipalKind}) Meta"),
	serve(selfChecked, getMembers, "{} get_principals_in_role({Name}) Meta"),
	serve(selfChecked, listPrivileges, "list_privileges(Principal PrincipalKind Securable) Meta"),
	serve(selfChecked, changeGrants, "grant_privileges(Bag) Meta", "{} grant_revoke_privileges({Change Bag Option}) Meta"),
	serve(selfChecked, revoking(changeGrants), "revoke_privileges(Bag) Meta"),

	serve(selfChecked, takeLock, "lock({Claims Transaction _ Host Agent}) NoSuchTxn TxnAborted"),
	serve(selfChecked, checkLock, "check_lock({Lock}) NoSuchTxn TxnAborted NoSuchLock"),
	serve(selfChecked, unlock, "unlock({Lock}) NoSuchLock TxnOpen"),
	serve(listing, showLocks, "{} show_locks({Database Table Partition})"),
	serve(selfChecked, heartbeat, "heartbeat({Lock Transaction}) NoSuchLock NoSuchTxn TxnAborted"),
	serve(open, openTransactions, "{} open_txns({Max})"),
	serve(selfChecked, endTransaction, "commit_txn({Transaction}) NoSuchTxn TxnAborted", "abort_txn({Transaction}) NoSuchTxn"),
	serve(listing, heartbeatRange, "heartbeat_txn_range({Transaction Last})"),
	serve(open, getOpenTransactions, "get_open_txns()", "get_open_txns_req()"),
	serve(selfChecked, getValidWrites, "{} get_valid_write_ids({Names}) NoSuchTxn Meta"),
	serve(open, refuseWrite, "allocate_table_write_ids({Database Table}) NoSuchTxn TxnAborted Meta"),

	serve(adminOnly, getEvents, "{} get_next_notification({Last Max Types Catalog Database Names})"),
	serve(adminOnly, lastEvent, "{} get_current_notificationEventId()"),
	serve(adminOnly, countEvents, "{} get_notification_events_count({Last Database Catalog Until _ Names})"),

	serve(selfChecked, setUser, "set_ugi(Principal Names) Meta"),
	serve(selfChecked, issueToken, "get_delegation_token(Principal Name) Meta"),
	serve(selfChecked, renewToken, "renew_delegation_token(Token) Meta"),
	serve(selfChecked, cancelToken, "cancel_delegation_token(Token) Meta"),
	serve(open, getSetting, "get_config_value(Name Fallback) ConfigValSecurity", "getMetaConf(Name) Meta"),
	serve(open, answer(nil), "flushCache()", oneWay+"()"),
	serve(open, answer("4.0.1"), "getVersion()"),
	serve(open, answer(int32(alive)), "getStatus()"),
}
