package warehouse

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skepdb/skep/hiveerr"
)

// A location is a URI as Hadoop spells it, without percent-encoding. A path is the one spelling of the same place
// on which path/filepath works: /a/b for file:/a/b, and /s3a:/bucket/a/b for s3://bucket/a/b.

// The schemes of remote paths. s3 and s3n are other spellings of S3.
const (
	S3   = "s3a"
	HDFS = "hdfs"
)

// hdfsPort is the one that a location may leave out.
const hdfsPort = ":8020"

var (
	schemePrefix   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	validAuthority = regexp.MustCompile(`^([A-Za-z0-9][\w.-]*|\[[0-9A-Fa-f:]+\])(:\d+)?$`)
	remoteSchemes  = map[string]string{"s3a": S3, "s3": S3, "s3n": S3, "hdfs": HDFS}
)

// A Mount is a bucket or a cluster.
type Mount struct{ Scheme, Authority string }

func (m Mount) String() string { return m.Scheme + "://" + m.Authority }

func (m Mount) path() string { return "/" + m.Scheme + ":/" + m.Authority }

// MountOf cuts a path into its mount, which is zero for a local one, and its absolute name there.
func MountOf(path string) (m Mount, name string) {
	rest, ok := strings.CutPrefix(path, "/"+S3+":/")
	if m.Scheme = S3; !ok {
		if rest, ok = strings.CutPrefix(path, "/"+HDFS+":/"); !ok {
			return Mount{}, path
		}
		m.Scheme = HDFS
	}
	m.Authority, name, _ = strings.Cut(rest, "/")
	return m, "/" + name
}

// IsRemote reports whether a path is on S3 or HDFS.
func IsRemote(path string) bool {
	m, _ := MountOf(path)
	return m != Mount{}
}

// NamesRemote reports whether a location is on S3 or HDFS.
func NamesRemote(location string) bool {
	scheme, _, _ := splitLocation(location)
	return remoteSchemes[scheme] != ""
}

// IsObject reports whether a path is in an object store, where nothing can be renamed.
func IsObject(path string) bool {
	m, _ := MountOf(path)
	return m.Scheme == S3
}

// SameMount reports whether two paths are both local, or in one bucket or cluster.
func SameMount(a, b string) bool {
	first, _ := MountOf(a)
	second, _ := MountOf(b)
	return first == second
}

// URI returns the location of a path.
func URI(path string) string {
	if m, name := MountOf(path); m != (Mount{}) {
		return m.String() + name
	}
	return "file:" + path
}

// Shown returns a path as messages name it.
func Shown(path string) string {
	if IsRemote(path) {
		return URI(path)
	}
	return path
}

// Respell returns the location of a path, with the scheme and authority spelled as in like if that is on its mount.
func Respell(path, like string) string {
	scheme, authority, _ := splitLocation(like)
	if m, name := MountOf(path); m != (Mount{}) && m == mountNamed(scheme, authority) {
		return scheme + "://" + authority + name
	}
	return URI(path)
}

// Spellings returns every location that Respell may give for a path.
func Spellings(path string) []string {
	switch m, name := MountOf(path); m.Scheme {
	case S3:
		return []string{URI(path), "s3://" + m.Authority + name, "s3n://" + m.Authority + name}
	case HDFS:
		return []string{URI(path), m.String() + hdfsPort + name}
	}
	return []string{URI(path)}
}

func splitLocation(location string) (scheme, authority, name string) {
	prefix := schemePrefix.FindString(location)
	scheme, name = strings.ToLower(strings.TrimSuffix(prefix, ":")), location[len(prefix):]
	if rest, ok := strings.CutPrefix(name, "//"); ok && scheme != "" {
		authority, name, _ = strings.Cut(rest, "/")
		name = "/" + name
	}
	return scheme, authority, name
}

func mountNamed(scheme, authority string) Mount {
	if scheme == HDFS {
		authority = strings.TrimSuffix(authority, hdfsPort)
	}
	return Mount{remoteSchemes[scheme], authority}
}

// Path returns the path that a location, or a path that a user gave, spells. It checks no roots.
func Path(location string) (string, error) {
	scheme, authority, name := splitLocation(location)
	switch {
	case strings.Contains(authority, "@"):
		return "", hiveerr.Semantic("A location may not hold a user's name or password")
	case remoteSchemes[scheme] != "":
		if !validAuthority.MatchString(authority) {
			return "", hiveerr.Semantic("%s names no bucket or host", location)
		}
		return filepath.Join(mountNamed(scheme, authority).path(), filepath.Clean(name)), nil
	case scheme != "" && scheme != "file":
		return "", hiveerr.Unsupported("The file system of %s", location)
	case authority != "" && authority != "localhost":
		return "", hiveerr.Semantic("Wrong FS: %s, expected: file:///", location)
	case name == "":
		return "", hiveerr.Semantic("Can not create a Path from an empty string")
	}
	return filepath.Abs(name)
}

// Qualify puts a user's absolute path that names no file system, or no host of HDFS, on the default file system.
func (w *Warehouse) Qualify(location string) string {
	scheme, authority, name := splitLocation(location)
	onDefault := scheme == "" && !IsRemote(name) || scheme == HDFS && authority == "" && strings.HasPrefix(w.Default, HDFS)
	if w.Default != "" && onDefault && filepath.IsAbs(name) {
		return w.Default + name
	}
	return location
}

// QualifyUnless is Qualify for the path of a clause that may say LOCAL.
func (w *Warehouse) QualifyUnless(local bool, location string) string {
	if local {
		return location
	}
	return w.Qualify(location)
}

// Within reports whether a clean path or location is the folder or lies under it, on the same file system.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(folder, "/")) && SameMount(path, folder)
}

// IsStaged reports whether a path is a staging folder or lies in one.
func IsStaged(path string) bool { return strings.Contains(path, "/"+StagingPrefix) }
