// Package stores reads the operator's settings and Hadoop's files, and gives a warehouse its remote stores.
package stores

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/hdfs"
	"github.com/skepdb/skep/warehouse/s3"
)

// For returns what a warehouse with some roots needs, under the settings that the server starts with. Those of a
// session never reach a store. A root on HDFS that names no host is given that of fs.defaultFS, in place.
// If all roots are local, it reads nothing.
func For(roots []string, server settings.Values) (remote warehouse.Remote, err error) {
	if !slices.ContainsFunc(roots, warehouse.NamesRemote) {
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
	top, _ := warehouse.Path(defaultFS)
	for i, root := range roots {
		if name, ok := strings.CutPrefix(root, "hdfs:///"); ok && strings.HasPrefix(defaultFS, warehouse.HDFS) {
			roots[i] = defaultFS + "/" + name
		}
		if path, _ := warehouse.Path(roots[i]); warehouse.IsRemote(top) && warehouse.Within(path, top) { // The warehouse refuses a bad one.
			remote.Default = defaultFS
		}
	}
	remote.Secrets = []string{properties[settings.HDFSKeytab.Name], s3.CredentialsFile()}
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" {
		remote.Secrets = append(remote.Secrets, filepath.Join(dir, "core-site.xml"))
	}
	remote.CacheLimit = settings.CacheLimit.Get(server)
	return remote, nil
}
