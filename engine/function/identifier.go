package function

import "github.com/skepdb/skep/types"

func init() {
	register(Func{Name: "uuid", Volatile: true, Doc: "uuid() is a new random UUID for each row.", Bind: matches().lowered(types.String, randomUUID)})
}

const randomUUID = "CAST(uuid() AS VARCHAR)"
