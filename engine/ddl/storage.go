package ddl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/formats"
)

// DirectoryStorage returns how the files of an INSERT OVERWRITE DIRECTORY are laid out.
func DirectoryStorage(s *task.Session, d *syntax.Directory) (*metastore.Storage, error) {
	return compiler{s}.newStorage(syntax.Storage{RowFormat: d.RowFormat, FileFormat: d.FileFormat}, "textfile")
}

// newStorage returns a storage with no columns, as the ROW FORMAT and STORED AS clauses describe it.
func (c compiler) newStorage(clauses syntax.Storage, defaultFormat string) (*metastore.Storage, error) {
	storage := (*metastore.Storage)(nil).Clone()
	storage.SerDe, storage.SerDeParameters["serialization.format"] = settings.DefaultSerDe.Get(c.Settings), "1"
	if err := c.setFileFormat(storage, cmp.Or(clauses.FileFormat, &syntax.FileFormat{Name: defaultFormat})); err != nil {
		return nil, err
	}
	return storage, setRowFormat(storage, clauses.RowFormat)
}

func (c compiler) defaultFormat(external bool) string {
	if managed := settings.ManagedFileFormat.Get(c.Settings); !external && managed != "none" {
		return managed
	}
	return settings.DefaultFileFormat.Get(c.Settings)
}

// setFileFormat sets the storage's file classes and, if the format has a name, its SerDe.
func (c compiler) setFileFormat(storage *metastore.Storage, f *syntax.FileFormat) error {
	if f.Handler != "" {
		return hiveerr.Unsupported("The storage handler %s", f.Handler)
	}
	if f.Name == "" {
		storage.InputFormat, storage.OutputFormat = f.InputFormat, cmp.Or(outputSubstitutes[f.OutputFormat], f.OutputFormat)
		return checkFileClasses(storage)
	}
	var known bool
	if storage.InputFormat, storage.OutputFormat, storage.SerDe, known = formats.Named(f.Name); !known {
		return hiveerr.Semantic("Unrecognized file format in STORED AS clause: '%s'", strings.ToUpper(f.Name))
	}
	switch storage.SerDe {
	case formats.LazySimpleSerDe:
		storage.SerDe = settings.DefaultSerDe.Get(c.Settings)
	case formats.BinaryColumnarSerDe:
		storage.SerDe = settings.RCFileSerDe.Get(c.Settings)
	}
	return nil
}

// outputSubstitutes has the classes that Hive stores in place of some others.
var outputSubstitutes = map[string]string{
	"org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat": formats.TextOutput,
	"org.apache.hadoop.mapred.SequenceFileOutputFormat":      formats.SequenceOutput,
}

var className = regexp.MustCompile(`^([\pL_$][\pL\pN_$]*\.)+[\pL_$][\pL\pN_$]*$`)

// checkClass refuses what cannot be the name of a format or SerDe. A class that Skep lacks may be another reader's.
func checkClass(name string) error {
	if !className.MatchString(name) || strings.HasPrefix(name, "java.") {
		return hiveerr.Semantic("Cannot find class '%s'", name)
	}
	return nil
}

func checkFileClasses(storage *metastore.Storage) error {
	switch {
	case strings.HasSuffix(storage.InputFormat, "OutputFormat"):
		return hiveerr.NotInputFormat.New("'%s'", storage.InputFormat)
	case strings.HasSuffix(storage.OutputFormat, "InputFormat"), strings.HasPrefix(storage.OutputFormat, "org.apache.hadoop.mapred."):
		return hiveerr.NotOutputFormat.New("'%s'", storage.OutputFormat)
	}
	return cmp.Or(checkClass(storage.InputFormat), checkClass(storage.OutputFormat))
}

func setRowFormat(storage *metastore.Storage, f *syntax.RowFormat) error {
	if f == nil {
		return nil
	}
	if f.SerDe != "" {
		storage.SerDe = f.SerDe
		setProperties(storage.SerDeParameters, f.Properties)
		return checkClass(f.SerDe)
	}
	if f.Lines != nil && *f.Lines != "\n" && *f.Lines != "10" {
		return hiveerr.LineDelimiter.At(f.Pos, "")
	}
	for key, value := range map[string]*string{
		"field.delim": f.Fields, "serialization.format": f.Fields, "escape.delim": f.Escape, "collection.delim": f.Items,
		"mapkey.delim": f.Keys, "line.delim": f.Lines, "serialization.null.format": f.Null,
	} {
		if value != nil {
			storage.SerDeParameters[key] = *value
		}
	}
	return nil
}

// deriveColumns gives a table the columns that its SerDe reports.
func (c compiler) deriveColumns(t *metastore.Table) (err error) {
	t.Storage.Columns, err = c.DerivedColumns(t, t.Storage)
	for _, column := range t.Storage.Columns {
		if t.Storage.SerDe == formats.AvroSerDe && strings.ContainsAny(column.Name, ".:") {
			return hiveerr.InvalidColumnName.New("%s in the Avro schema", column.Name)
		}
	}
	return err
}

func setBuckets(storage *metastore.Storage, b *syntax.Buckets) error {
	storage.Buckets, storage.BucketColumns, storage.SortColumns = -1, nil, nil
	if b == nil {
		return nil
	}
	storage.BucketColumns = names(b.Columns)
	keys := slices.Clone(b.Columns)
	for _, key := range b.SortBy {
		name := key.Expr.(*syntax.Name).Ident
		if key.Descending && key.NullsFirst || !key.Descending && key.NullsLast {
			return hiveerr.Semantic("The sort column %s can only be ASC NULLS FIRST or DESC NULLS LAST", name.Name)
		}
		keys = append(keys, name)
		storage.SortColumns = append(storage.SortColumns, metastore.SortColumn{Name: name.Name, Descending: key.Descending})
	}
	for _, key := range keys {
		if _, err := columnIndex(storage.Columns, key); err != nil {
			return err
		}
	}
	return setBucketCount(storage, b.Count)
}

const maxBuckets = 1<<31 - 1

func setBucketCount(storage *metastore.Storage, n int64) error {
	if n <= 0 || n > maxBuckets {
		return hiveerr.BucketCount.New("and at most %d", maxBuckets)
	}
	storage.Buckets = int32(n)
	return nil
}

// sortedByBuckets reports whether the leading sort columns are the bucket columns, in any order.
func sortedByBuckets(storage *metastore.Storage) bool {
	n := len(storage.BucketColumns)
	return n > 0 && len(storage.SortColumns) >= n && !slices.ContainsFunc(storage.SortColumns[:n], func(key metastore.SortColumn) bool {
		return !slices.Contains(storage.BucketColumns, key.Name)
	})
}

func setSkew(storage *metastore.Storage, s *syntax.Skew) error {
	storage.Skew, storage.StoredAsSubDirectories = nil, false
	if s == nil {
		return nil
	}
	skew := &metastore.Skew{Columns: names(s.Columns)}
	for i, column := range s.Columns {
		if slices.Contains(skew.Columns[:i], column.Name) {
			return hiveerr.SkewColumnRepeated.New("%s", column.Name)
		}
		if _, err := columnIndex(storage.Columns, column); err != nil {
			return hiveerr.SkewColumnUnknown.New("%s", column.Name)
		}
	}
	for _, tuple := range s.Values {
		if len(tuple) != len(s.Columns) {
			return hiveerr.SkewValueCount.New("%d : %d", len(s.Columns), len(tuple))
		}
		skew.Values = append(skew.Values, skewValues(tuple))
	}
	storage.Skew, storage.StoredAsSubDirectories = skew, s.Directories
	return nil
}

func skewValues(tuple []syntax.Expr) []string {
	values := make([]string, len(tuple))
	for i, value := range tuple {
		if literal, ok := value.(*syntax.Literal); ok && literal.Kind != syntax.NullLiteral {
			values[i] = literal.Text
		} else {
			values[i] = syntax.Format(value)
		}
	}
	return values
}
