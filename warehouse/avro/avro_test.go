package avro

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"
	"testing"
	"time"

	library "github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
)

// open returns the format of a layout, to which it gives the columns of the schema.
func open(t testing.TB, layout format.Layout) *Format {
	t.Helper()
	f, err := New(layout)
	if err != nil {
		t.Fatal(err)
	}
	f.layout.Columns = f.columns
	return f
}

func record(fields ...string) string {
	return `{"type":"record","name":"r","fields":[` + strings.Join(fields, ",") + `]}`
}

func withSchema(t testing.TB, fields ...string) *Format {
	return open(t, formattest.Layout(t, "", "avro.schema.literal", record(fields...), "set hive.avro.timestamp.skip.conversion", "true"))
}

func randomFile(t testing.TB, seed, rows int) (*Format, []*batch.Batch) {
	g, codec := formattest.NewGenerator(seed), []string{"null", "deflate", "snappy", "zstandard", "bzip2", "xz"}[seed%6]
	g.Without, g.StringKeys, g.Millis = []types.Kind{types.KindTimestampTZ}, true, true
	layout := formattest.Layout(t, "", "set hive.exec.compress.output", "true", "set avro.output.codec", codec)
	layout.Columns = g.Columns()
	f := open(t, layout)
	f.splitSize, f.blockSize = 100+g.Int64N(5000), 2000
	return f, g.Batches(f.columns, rows)
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range 48 {
		f, batches := randomFile(t, seed, 200)
		file := formattest.RoundTrip(t, f, f.layout, batches...)
		if seed%6 >= 4 {
			continue // The library lacks these codecs.
		}
		peer, err := ocf.NewReader(bytes.NewReader(formattest.Bytes(t, file)))
		count := -1
		for ; err == nil; count++ {
			err = peer.Decode(new(any))
		}
		if want := len(formattest.Rows(batches...)); !errors.Is(err, io.EOF) || count != want {
			t.Fatalf("seed %d: another reader found %d of %d rows: %v", seed, count, want, err)
		}
	}
}

// peerFile returns a file that another implementation wrote.
func peerFile(t *testing.T, schema string, rows ...map[string]any) format.File {
	t.Helper()
	var out bytes.Buffer
	w, err := ocf.NewWriter(&out, library.MustParse(schema), ocf.WithCodec(ocf.SnappyCodec()))
	for i := 0; i < len(rows) && err == nil; i++ {
		err = w.Encode(rows[i])
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return formattest.File("/peer.avro", out.Bytes())
}

func TestSchemaResolution(t *testing.T) {
	file := peerFile(t, record(
		`{"name":"dropped","type":{"type":"record","name":"list","fields":[{"name":"next","type":["null","list"]}]}}`,
		`{"name":"old","type":"int"}`, `{"name":"MixedCase","type":["string","null"]}`,
		`{"name":"suit","type":{"type":"enum","name":"suit","symbols":["A","B"]}}`,
		`{"name":"u","type":["null","string","int"]}`,
		`{"name":"price","type":{"type":"fixed","name":"money","size":4,"logicalType":"decimal","precision":6,"scale":3}}`,
		`{"name":"at","type":{"type":"long","logicalType":"timestamp-micros"}}`, `{"name":"day","type":{"type":"int","logicalType":"date"}}`,
	), map[string]any{
		"dropped": map[string]any{"next": map[string]any{"next": nil}}, "old": 7, "MixedCase": "x", "suit": "B", "u": 5,
		"price": big.NewRat(-1235, 1000), "at": time.Date(2020, 1, 2, 3, 4, 5, 678901000, time.UTC), "day": time.Date(1500, 3, 1, 0, 0, 0, 0, time.UTC),
	})
	f := withSchema(t,
		`{"name":"new","aliases":["old"],"type":"double"}`, `{"name":"mixedcase","type":"string","default":null}`,
		`{"name":"suit","type":{"type":"enum","name":"suit","symbols":["A","OTHER"],"default":"OTHER"}}`,
		`{"name":"u","type":["long","string","null"]} /* a comment */`,
		`{"name":"price","type":{"type":"bytes","logicalType":"decimal","precision":"5","scale":"2"}}`,
		`{"name":"at","type":{"type":"long","logicalType":"timestamp-millis"}}`, `{"name":"day","type":{"type":"int","logicalType":"date"}}`,
		`{"name":"added","type":{"type":"map","values":{"type":"array","items":["float","null"]}},"default":{"k":[1.5,null]}}`)
	formattest.Expect(t, f, file, formattest.All(f.layout), `7.0|"x"|"OTHER"|{0:5}|-1.24|"2020-01-02 03:04:05.678901"|"1500-03-01"|{"k":[1.5,null]}`)

	for field, want := range map[string]string{`{"name":"old","type":"string"}`: "Found int, expecting string", `{"name":"other","type":"int"}`: "missing required field other"} {
		f := withSchema(t, field)
		if _, err := formattest.Read(f, file, formattest.All(f.layout)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", field, err, want)
		}
	}
}

func TestValuesOutsideTheSchemaAreRefused(t *testing.T) {
	for _, schema := range []string{`{"type":"enum","name":"e","symbols":["A"]}`, `{"type":"fixed","name":"f","size":2}`, `"int"`} {
		f := withSchema(t, `{"name":"a","type":`+schema+`}`)
		b := batch.New(f.columns, 2)
		b.Columns[0].SetNull(1)
		if _, err := formattest.Write(f, b); !hiveerr.Is(err, hiveerr.UnwritableValue) {
			t.Errorf("%s: got %v", schema, err)
		}
	}
}

func TestSchemasThatNoTableCanHave(t *testing.T) {
	doubling := `"int"`
	for i := range 40 {
		doubling = fmt.Sprintf(`{"type":"record","name":"r%d","fields":[{"name":"a","type":%s},{"name":"b","type":"%s"}]}`, i+1, doubling, strings.Replace(fmt.Sprint("r", i), "r0", "int", 1))
	}
	for schema, want := range map[string]string{
		record(`{"name":"a","type":["null","r"]}`): "Recursive", `"int"`: "must be of type RECORD", "{": "not JSON", doubling: "more than 100000 types",
		record(`{"name":"a","type":"integer"}`): `"integer" is not a type`,
	} {
		if _, _, err := Columns(formattest.Layout(t, "", "avro.schema.literal", schema)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []int{0, 1, 2, 6, 12, 18} {
		avro, batches := randomFile(f, seed, 5)
		file, err := formattest.Write(avro, batches...)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(avro.text, formattest.Bytes(f, file))
	}
	f.Fuzz(func(t *testing.T, schema string, data []byte) {
		if avro, err := New(formattest.Layout(t, "", "avro.schema.literal", schema)); err == nil {
			avro.layout.Columns, avro.splitSize = avro.columns, 200
			formattest.Survive(t, avro, avro.layout, formattest.File("/fuzz.avro", data))
		}
	})
}
