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
	stat := os.Stat
	if warehouse.IsObject(path) { // It has no modes.
		return ownsInCatalog, ownsInCatalog
	} else if warehouse.IsRemote(path) {
		stat = s.Files.Stat
	}
	info, err := stat(path)
	for warehouse.IsMissing(err) {
		path = filepath.Dir(path)
		info, err = stat(path)
	}
	if err != nil {
		return false, false
	}
	const groupShift, ownerShift, mayRead, mayWrite = 3, 6, 4, 2
	mode := info.Mode().Perm()
	switch isOwner, isServers, isMember := s.standing(info); {
	case isOwner, ownsInCatalog && isServers:
		mode >>= ownerShift
	case isMember:
		mode >>= groupShift
	}
	return mode&mayRead != 0, mode&mayWrite != 0
}

// standing reports whether the subject owns a folder, whether the server does, and whether the subject is in its group.
func (s Subject) standing(folder os.FileInfo) (isOwner, isServers, isMember bool) {
	uid, groups := s.account()
	if remote, ok := folder.(*warehouse.Info); ok {
		group, err := user.LookupGroup(remote.Group)
		return remote.Owner == s.Name, remote.IsServers, err == nil && slices.Contains(groups, group.Gid)
	}
	stat := folder.Sys().(*syscall.Stat_t)
	return uid == strconv.Itoa(int(stat.Uid)), int(stat.Uid) == os.Getuid(), slices.Contains(groups, strconv.Itoa(int(stat.Gid)))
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
