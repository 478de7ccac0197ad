// Package formattest holds what the tests of the file formats share.
package formattest

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// Layout returns a layout in UTC. The columns are written as in a struct type, such as "a:int,b:string".
// The options are pairs of a name and a value: a setting if the name follows "set ", and else a property.
func Layout(t testing.TB, columns string, options ...string) format.Layout {
	t.Helper()
	row, err := types.Parse("struct<" + columns + ">")
	layout := format.Layout{Columns: row.Fields, Properties: map[string]string{}, Settings: settings.Values{}, Zone: time.UTC}
	for pair := range slices.Chunk(options, 2) {
		if name, ok := strings.CutPrefix(pair[0], "set "); !ok {
			layout.Properties[name] = pair[1]
		} else if err == nil {
			layout.Settings, err = layout.Settings.With(name, pair[1])
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

type content struct{ *bytes.Reader }

func (content) Close() error { return nil }

// File returns a file in memory.
func File(path string, data []byte) format.File {
	return format.File{Path: path, Size: int64(len(data)), Open: func() (format.Content, error) { return content{bytes.NewReader(data)}, nil }}
}

// Write returns the file that a format makes of the batches.
func Write(f format.Format, batches ...*batch.Batch) (format.File, error) {
	var out bytes.Buffer
	w, err := f.NewWriter(&out)
	for i := 0; i < len(batches) && err == nil; i++ {
		err = w.Write(batches[i])
	}
	if err == nil {
		err = w.Finish()
	}
	return File("/memory/file"+f.Extension(), out.Bytes()), err
}

// Bytes returns a file's content.
func Bytes(t testing.TB, file format.File) []byte {
	t.Helper()
	data := make([]byte, file.Size)
	if err := file.Inspect(func(c format.Content) error {
		_, err := io.ReadFull(io.NewSectionReader(c, 0, file.Size), data)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return data
}

// All returns a request for every column.
func All(layout format.Layout) (request format.Request) {
	for i := range layout.Columns {
		request.Columns = append(request.Columns, i)
	}
	return request
}

// Scan lends visit each batch of each split, until it returns false.
func Scan(f format.Format, file format.File, request format.Request, visit func(*batch.Batch) bool) error {
	splits, err := f.Split(file, request)
	for more := true; len(splits) > 0 && more && err == nil; splits = splits[1:] {
		var r batch.Reader
		if r, err = splits[0](); err != nil {
			return err
		}
		for more && err == nil {
			var b *batch.Batch
			if b, err = r.Next(); err == nil {
				more = visit(b)
			}
		}
		if errors.Is(err, io.EOF) {
			err = nil
		}
		err = errors.Join(err, r.Close())
	}
	return err
}

// Read returns the rows of a file as Rows shows them.
func Read(f format.Format, file format.File, request format.Request) (rows []string, err error) {
	err = Scan(f, file, request, func(b *batch.Batch) bool {
		rows = append(rows, Rows(b)...)
		return true
	})
	return rows, err
}

// Rows shows each row as its values in HiveServer2's JSON, with | between them.
func Rows(batches ...*batch.Batch) (rows []string) {
	var text []byte
	for _, b := range batches {
		for row := range b.Len {
			text = text[:0]
			for i, column := range b.Columns {
				if i > 0 {
					text = append(text, '|')
				}
				text = convert.AppendJSON(text, column, row, time.UTC)
			}
			rows = append(rows, string(text))
		}
	}
	return rows
}

// Expect fails the test unless the request gives the rows.
func Expect(t testing.TB, f format.Format, file format.File, request format.Request, want ...string) {
	t.Helper()
	got, err := Read(f, file, request)
	if err != nil {
		t.Fatal(err)
	}
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d:\n got %.2000q\nwant %.2000q", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}

// RoundTrip writes the batches and expects them back, whole and with every other column in reverse order.
func RoundTrip(t testing.TB, f format.Format, layout format.Layout, batches ...*batch.Batch) format.File {
	t.Helper()
	file, err := Write(f, batches...)
	if err != nil {
		t.Fatal(err)
	}
	Expect(t, f, file, All(layout), Rows(batches...)...)
	var some format.Request
	for i := len(layout.Columns) - 2; i >= 0; i -= 2 {
		some.Columns = append(some.Columns, i)
	}
	var want []string
	for _, b := range batches {
		projected := &batch.Batch{Len: b.Len}
		for _, i := range some.Columns {
			projected.Columns = append(projected.Columns, b.Columns[i])
		}
		want = append(want, Rows(projected)...)
	}
	Expect(t, f, file, some, want...)
	return file
}

// Survive reads the start of a file that may be damaged. It must give well-formed batches or an error that names it.
func Survive(t testing.TB, f format.Format, layout format.Layout, file format.File) {
	t.Helper()
	batches := 0
	err := Scan(f, file, All(layout), func(b *batch.Batch) bool {
		if b.Len < 1 || b.Len > batch.MaxRows || slices.ContainsFunc(b.Columns, func(v *batch.Vector) bool { return v.Len != b.Len }) {
			t.Fatalf("a batch of %d rows is ill-formed", b.Len)
		}
		Rows(b)
		batches++
		return batches < 20
	})
	if err != nil && !strings.Contains(err.Error(), file.Path) {
		t.Fatalf("the error does not name the file: %v", err)
	}
}
