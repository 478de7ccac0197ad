// Package stores reads the operator's settings and Hadoop's files, and gives a warehouse its remote stores.
package stores

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/cache"
	"github.com/skepdb/skep/warehouse/hdfs"
	"github.com/skepdb/skep/warehouse/s3"
)

// For returns what a warehouse with some roots needs, under the settings that the server starts with. Those of a
// session never reach a store. If all roots are local, it reads nothing.
func For(roots []string, dataDir string, server settings.Values) (remote warehouse.Remote, err error) {
	var paths []string
	for _, root := range roots {
		if path, err := warehouse.Path(root); err == nil && warehouse.IsRemote(path) { // The warehouse refuses a bad one.
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return remote, nil
	}
	properties, err := server.HadoopProperties()
	if err != nil {
		return remote, err
	}
	remote.Dial = func(m warehouse.Mount) (warehouse.Store, error) {
		if m.Scheme == warehouse.S3 {
			return s3.New(m.Authority, properties)
		}
		return hdfs.New(m.Authority, properties)
	}
	defaultFS := strings.TrimSuffix(properties["fs.defaultFS"], "/")
	if top, err := warehouse.Path(defaultFS); err == nil && slices.ContainsFunc(paths, func(path string) bool { return warehouse.Within(path, top) }) {
		remote.Default = defaultFS
	}
	if limit := settings.CacheLimit.Get(server); limit > 0 {
		dir, err := filepath.Abs(filepath.Join(dataDir, "cache"))
		if err != nil {
			return remote, err
		}
		remote.Cache = cache.New(dir, limit)
	}
	return remote, nil
}
