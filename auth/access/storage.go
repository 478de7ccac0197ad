package access

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/skepdb/skep/warehouse"
)

// folderAllows reads the owner, group and mode of a location, or of the nearest folder above it that exists.
// The server makes its users' folders as itself, so those count as belonging to the catalog's owner.
func (s Subject) folderAllows(location string, ownsInCatalog bool) (read, write bool) {
	path, err := warehouse.Path(location)
	if err != nil {
		return false, false
	}
	info, err := os.Stat(path)
	for warehouse.IsMissing(err) {
		path = filepath.Dir(path)
		info, err = os.Stat(path)
	}
	if err != nil {
		return false, false
	}
	const groupShift, ownerShift, mayRead, mayWrite = 3, 6, 4, 2
	stat, mode := info.Sys().(*syscall.Stat_t), info.Mode().Perm()
	uid, groups := s.account()
	switch {
	case uid == strconv.Itoa(int(stat.Uid)), ownsInCatalog && int(stat.Uid) == os.Getuid():
		mode >>= ownerShift
	case slices.Contains(groups, strconv.Itoa(int(stat.Gid))):
		mode >>= groupShift
	}
	return mode&mayRead != 0, mode&mayWrite != 0
}

// account returns the subject's IDs on this machine. A user who has no account here has none.
func (s Subject) account() (uid string, groups []string) {
	found, err := user.Lookup(s.Name)
	if err != nil {
		return "", nil
	}
	groups, _ = found.GroupIds()
	return found.Uid, groups
}
