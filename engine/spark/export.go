package spark

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/orc"
	"github.com/skepdb/skep/warehouse/parquet"
)

var _ engine.Exporter = (*Engine)(nil)

// Export has Spark write Parquet or ORC. Its folders have names of our own making, which spell the keys exactly.
func (e *Engine) Export(ctx context.Context, x engine.Export) ([]engine.ExportedFile, error) {
	p, columns := e.newPrinter(ctx), x.Input.Columns()
	keys := columns[len(x.Layout.Columns):]
	provider, options := writerOf(x.Format)
	if provider == "" || !lower.CanStore(provider, types.Struct(x.Layout.Columns...)) || slices.ContainsFunc(keys, isOddKey) {
		return nil, engine.ErrCannotExport
	}
	b := p.selecting(x.Input, func(name string, _ *plan.Column) string { return name })
	var fields, keyNames []string
	for i, column := range columns {
		item := &b.Items[i]
		if i < len(x.Layout.Columns) {
			field := x.Layout.Columns[i]
			item.SQL = p.exprs.ToStored(item.SQL, field.Type)
			fields = append(fields, lower.Name(field.Name)+" "+lower.WrittenTypeName(field.Type))
		} else {
			item.SQL = spellKey(item.SQL, column.Type)
			fields, keyNames = append(fields, lower.Name(keyName(len(keyNames)))+" STRING"), append(keyNames, item.Name)
		}
	}
	if len(keys) > 0 { // Otherwise each task would make a file in each partition.
		b = sqlprint.Source("(SELECT /*+ REBALANCE("+strings.Join(keyNames, ", ")+") */ * FROM ("+b.String()+"))", b.Names())
	}
	q, err := p.finish(b)
	if err != nil {
		return nil, err
	}
	defer q.release()
	folder, err := x.NewFolder()
	if err != nil {
		return nil, err
	}
	if err := e.seed(folder, len(keys)); err != nil {
		return nil, err
	}
	target := folderView(folder, provider, fields, options)
	q.views, q.sql = append(q.views, target), "INSERT INTO "+target.name+" "+q.sql
	if err := e.cluster.run(ctx, q, x.Started); hiveerr.Is(err, hiveerr.NotSupported) {
		return nil, engine.ErrCannotExport // It may be only the writing that Spark refuses.
	} else if err != nil {
		return nil, err
	}
	return e.exported(folder, keys)
}

func writerOf(f format.Format) (provider string, options map[string]string) {
	ok := false
	switch f := f.(type) {
	case *parquet.Format:
		provider = "parquet"
		options, ok = f.WriterOptions()
	case *orc.Format:
		provider = "orc"
		options, ok = f.WriterOptions()
	}
	if !ok {
		return "", nil
	}
	return provider, options
}

func isOddKey(key *plan.Column) bool {
	t := key.Type
	return !t.IsInteger() && !t.IsText() && t.Kind != types.KindDate && t.Kind != types.KindDecimal && t.Kind != types.KindBoolean
}

func keyName(index int) string { return "skep-key-" + strconv.Itoa(index) }

// spellKey prints a key's text in characters that every file system keeps.
func spellKey(sql string, t types.T) string {
	if t.IsText() {
		return `concat('v', translate(base64(CAST(` + sql + ` AS BINARY)), '+/=\r\n', '-_'))`
	}
	return "concat('v', CAST(" + lower.PlainValue(sql, t) + " AS STRING))"
}

// seed makes the folders from which Spark learns a view's partition columns.
func (e *Engine) seed(folder string, keys int) error {
	files := e.cluster.config.Warehouse.FS
	for i := range keys {
		folder = filepath.Join(folder, keyName(i)+"=seed")
	}
	if err := warehouse.MkdirAll(files, folder); err != nil {
		return err
	}
	seed, err := files.Create(filepath.Join(folder, "seed"))
	if err != nil {
		return err
	}
	return seed.Close()
}

func (e *Engine) exported(folder string, keys []*plan.Column) ([]engine.ExportedFile, error) {
	files, err := writtenFiles(e.cluster.config.Warehouse, folder)
	if err != nil {
		return nil, err
	}
	exported := make([]engine.ExportedFile, len(files))
	for i, file := range files {
		exported[i].File = file
		spelled := warehouse.PartitionValues(strings.TrimPrefix(filepath.Dir(file.Path), folder+"/"))
		for k, key := range keys {
			value, err := readKey(spelled[k], key.Type)
			if err != nil {
				return nil, fmt.Errorf("Spark wrote %s, whose folder spells no value: %w", warehouse.URI(file.Path), err)
			}
			exported[i].Keys = append(exported[i].Keys, value)
		}
	}
	return exported, nil
}

// readKey is the inverse of spellKey.
func readKey(spelled string, t types.T) (*batch.Vector, error) {
	value := batch.NewVector(t, 1)
	text, given := strings.CutPrefix(spelled, "v")
	switch {
	case !given:
		value.SetNull(0)
		return value, nil
	case t.IsText():
		decoded, err := base64.RawURLEncoding.DecodeString(text)
		value.Strings[0] = convert.ValidText(string(decoded))
		return value, err
	}
	return value, lower.ParsePlain(text, value, 0)
}

var taskNumber = regexp.MustCompile(`^part-(\d+)`)

// writtenFiles lists what a job wrote, in the order of its tasks.
func writtenFiles(w *warehouse.Warehouse, folder string) ([]format.File, error) {
	if done, err := warehouse.Exists(w.FS, filepath.Join(folder, "_SUCCESS")); err != nil {
		return nil, err
	} else if !done {
		return nil, hiveerr.SparkFailed.New("what it wrote to %s is not there. The cluster must share this storage", warehouse.URI(folder))
	}
	files, err := w.FilesAt(folder)
	task := func(f format.File) string { return taskNumber.FindString(filepath.Base(f.Path)) }
	files = slices.DeleteFunc(files, func(f format.File) bool { return task(f) == "" })
	slices.SortStableFunc(files, func(a, b format.File) int {
		return cmp.Or(cmp.Compare(len(task(a)), len(task(b))), cmp.Compare(task(a), task(b)))
	})
	return files, err
}
