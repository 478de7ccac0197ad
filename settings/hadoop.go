package settings

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// HadoopProperties returns those of core-site.xml and hdfs-site.xml in $HADOOP_CONF_DIR, if that is set, and over
// them the keys that are set here. They hold secrets.
func (v Values) HadoopProperties() (map[string]string, error) {
	texts := map[string]string{}
	if dir := os.Getenv("HADOOP_CONF_DIR"); dir != "" {
		if _, err := os.Stat(dir); err != nil {
			return nil, errors.New("HADOOP_CONF_DIR: " + err.Error())
		}
		for _, name := range []string{"core-site.xml", "hdfs-site.xml"} {
			site, err := readSite(filepath.Join(dir, name))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			maps.Copy(texts, site)
		}
	}
	maps.Copy(texts, v.set)
	properties := make(map[string]string, len(texts))
	for name, text := range texts {
		properties[name] = siteReference.ReplaceAllStringFunc(v.expand(text, texts), func(match string) string {
			if variable, ok := strings.CutPrefix(match[:len(match)-1], "${env."); ok {
				return os.Getenv(variable)
			}
			return match
		})
	}
	return properties, nil
}
