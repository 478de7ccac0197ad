package hiveerr

// Errors about privileges and roles.
var (
	PermissionDenied = Code{40000, "42000", "Permission denied:"}
	GrantRefused     = Code{Num: 40000, SQLState: "08S01"}
)
