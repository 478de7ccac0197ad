package spark

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
)

// A view is a temporary view of files. Spark lists them once, so its name says which versions of them it has.
type view struct {
	name, definition string
	files            int
	table            string // for people
}

func (v view) statement() string {
	return "CREATE OR REPLACE TEMPORARY VIEW " + v.name + " " + v.definition
}

// use adds a view to those that the query needs, and returns its name.
func (p *printer) use(v view) string {
	if !slices.ContainsFunc(p.query.views, func(known view) bool { return known.name == v.name }) {
		p.query.views = append(p.query.views, v)
	}
	return v.name
}

func newView(pattern, provider string, fields []string, options map[string]string, files []format.File) view {
	options = with(options, "path", pattern)
	v := view{definition: "(" + strings.Join(fields, ", ") + ") " + using(provider, options), files: len(files)}
	hash := sha256.New()
	fmt.Fprintln(hash, v.definition)
	for _, f := range files {
		fmt.Fprintln(hash, f.Size, f.ModTime.UnixNano(), f.Inode)
	}
	v.name = fmt.Sprintf("skep_%x", hash.Sum(nil)[:12])
	return v
}

// folderView is a view of a folder whose name is never used again.
func folderView(folder, provider string, fields []string, options map[string]string) view {
	return newView(literally(warehouse.URI(folder)), provider, fields, options, nil)
}

func with(options map[string]string, name, value string) map[string]string {
	changed := map[string]string{name: value}
	maps.Copy(changed, options)
	return changed
}

func using(provider string, options map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		pairs = append(pairs, lower.Quote(name)+" "+lower.Quote(options[name]))
	}
	if pairs == nil {
		return "USING " + provider
	}
	return "USING " + provider + " OPTIONS (" + strings.Join(pairs, ", ") + ")"
}

// overwriteDirectory returns what goes before a query to write its rows to a folder.
func overwriteDirectory(folder, provider string, options map[string]string) string {
	return "INSERT OVERWRITE DIRECTORY " + lower.Quote(warehouse.URI(folder)) + " " + using(provider, options) + " "
}

var globMarks = regexp.MustCompile(`[\\{}\[\]*?]`)

// literally returns the pattern of Hadoop's that matches only the path.
func literally(path string) string { return globMarks.ReplaceAllString(path, `\$0`) }

var braceMarks = regexp.MustCompile(`[\\{},]`)

// pattern returns the pattern that matches exactly the files. A Spark view takes one path.
func pattern(files []format.File) string {
	if len(files) == 1 {
		return literally(warehouse.URI(files[0].Path))
	}
	// Braces that hold a slash are expanded, which takes off one level of escapes. Others make Hadoop list a folder.
	root := filepath.Dir(filepath.Dir(files[0].Path))
	for _, f := range files {
		for !warehouse.Within(filepath.Dir(filepath.Dir(f.Path)), root) {
			root = filepath.Dir(root)
		}
	}
	alternatives := make([]string, len(files))
	for i, f := range files {
		relative := strings.TrimPrefix(strings.TrimPrefix(f.Path, root), "/")
		alternatives[i] = braceMarks.ReplaceAllString(literally(relative), `\$0`)
	}
	return literally(strings.TrimSuffix(warehouse.URI(root), "/")) + "/{" + strings.Join(alternatives, ",") + "}"
}

// pathObstacle names what keeps Spark from opening a file, if anything does. alone is set if no pattern can match it.
func pathObstacle(path string) (obstacle string, alone bool) {
	name := filepath.Base(path)
	_, inside, _ := strings.Cut(strings.TrimPrefix(warehouse.URI(path), fileSystem(path)), "/")
	alone = strings.Contains(inside, ":")
	switch {
	case strings.Contains(name, ":"), alone && globMarks.MatchString(inside):
		return "a file whose path has a colon", alone
	case warehouse.Hidden(name), strings.HasSuffix(name, "._COPYING_"), !utf8.ValidString(path):
		return fmt.Sprintf("a file named %q", name), alone
	}
	return "", alone
}

var uriStart = regexp.MustCompile(`^[^:]+:(?://[^/]*)?`)

// fileSystem returns the scheme and the authority of a path's URI.
func fileSystem(path string) string { return uriStart.FindString(warehouse.URI(path)) }
