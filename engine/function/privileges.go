package function

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	register(Func{
		Name: "split_map_privs", Bind: takes(printedParam).computed(types.Array(types.String), byRow(namePrivileges)),
		Doc: "split_map_privs(bits) turns ones and zeros with spaces between, as Hive's sys database has them, into an array of privileges.",
	})
}

var privilegeBits = []string{"SELECT", "UPDATE", "CREATE", "DROP", "ALTER", "INDEX", "LOCK", "READ", "WRITE"}

func namePrivileges(args []*batch.Vector, out *batch.Vector, row int) error {
	var names []string
	for i, bit := range strings.Split(args[0].Strings[row], " ") {
		if bit == "1" && i >= len(privilegeBits) {
			return fmt.Errorf("split_map_privs: there is no privilege for bit %d", i+1)
		} else if bit == "1" {
			names = append(names, privilegeBits[i])
		}
	}
	setStrings(out, row, names)
	return nil
}
