package text

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
	"github.com/skepdb/skep/warehouse/serde"
)

func open(t testing.TB, columns string, options ...string) *Format {
	t.Helper()
	layout := formattest.Layout(t, columns, options...)
	s, err := serde.NewDelimited(layout)
	if err != nil {
		t.Fatal(err)
	}
	f, err := New(layout, s)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func compressedBy(codec string) []string {
	return []string{
		"escape.delim", `\`, "set hive.exec.compress.output", fmt.Sprint(codec != ""),
		"set mapreduce.output.fileoutputformat.compress.codec", "org.apache.hadoop.io.compress." + codec + "Codec",
	}
}

var codecs = []string{"", "Default", "Gzip", "BZip2", "ZStandard", "Snappy", "Lz4"}

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range 4 * len(codecs) {
		g, f := formattest.NewGenerator(seed), open(t, "a:string,b:bigint,c:double,d:timestamp,e:decimal(30,4)", compressedBy(codecs[seed%len(codecs)])...)
		f.splitSize = 50 + g.Int64N(5000)
		formattest.RoundTrip(t, f, f.layout, g.Batches(f.layout.Columns, 1000*(seed%4))...)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{
		"id,name\n1,a\n2,\n3,c\n", "id,name\r\n1,a\r\n2,\r\n3,c\r\n", "id,name\r1,a\r2,\r3,c\r", "id,name\n1,a\r\n2,\r3,c", "\uFEFFid,name\n1,a\n2,\n3,c",
	} {
		for size := range int64(len(content)) {
			f := open(t, "id:int,name:string", "field.delim", ",", "skip.header.line.count", "1")
			f.splitSize = size + 1
			formattest.Expect(t, f, formattest.File("/a", []byte(content)), formattest.All(f.layout), `1|"a"`, `2|""`, `3|"c"`)
		}
	}
	f := open(t, "id:int")
	formattest.Expect(t, f, formattest.File("/a", []byte("1234\n22\r\n3")), format.Request{Columns: []int{0}, Offsets: true}, "1234|0", "22|5", "3|9")
	formattest.Expect(t, f, formattest.File("/a", []byte("\uFEFF1\x01x\n\n\x01\n2")), formattest.All(f.layout), "1", "null", "null", "2")
	formattest.Expect(t, f, formattest.File("/a.gz", nil), formattest.All(f.layout))
}

// A batch's separators are found at once, or with an escape character record by record. Predicates may drop rows.
func TestRaggedRowsAndPredicates(t *testing.T) {
	const columns = "a:string,b:int,c:string"
	for seed := range 200 {
		g := formattest.NewGenerator(seed)
		content := make([]byte, g.IntN(2000))
		for i := range content {
			content[i] = "112,,,\n\r"[g.IntN(7+seed%2)]
		}
		file, quick, careful := formattest.File("/a", content), open(t, columns, "field.delim", ","), open(t, columns, "field.delim", ",", "escape.delim", "!")
		request, ones := formattest.All(quick.layout), batch.New(quick.layout.Columns, 1)
		ones.Columns[0].Strings[0], ones.Columns[1].Ints[0] = "1", 1
		all, err := formattest.Read(careful, file, request)
		if err != nil {
			t.Fatal(err)
		}
		formattest.Expect(t, quick, file, request, all...)
		request.Predicates = []format.Predicate{{Column: 1, Op: format.Greater, Values: ones.Columns[1]}, {Column: 0, Op: format.In, Values: ones.Columns[0]}}
		kept, err := formattest.Read(quick, file, request)
		fails := func(row string) bool {
			return !strings.HasPrefix(row, `"1"|`) || strings.HasPrefix(row, `"1"|1|`) || strings.HasPrefix(row, `"1"|null`)
		}
		if got, want := slices.DeleteFunc(kept, fails), slices.DeleteFunc(all, fails); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %q, want %q (%v)", seed, got, want, err)
		}
	}
}

func TestLongLinesAndFooters(t *testing.T) {
	f, long := open(t, "s:string", "skip.footer.line.count", "3000"), strings.Repeat("x", 3*bufferSize)
	content := long + "\nshort\n" + strings.Repeat(strings.Repeat("f", 200)+"\n", 3000)
	formattest.Expect(t, f, formattest.File("/a", []byte(content)), formattest.All(f.layout), `"`+long+`"`, `"short"`)
}

func TestATruncatedFileIsAnError(t *testing.T) {
	for _, codec := range codecs[1:] {
		f := open(t, "s:string", compressedBy(codec)...)
		file, err := formattest.Write(f, batch.New(f.layout.Columns, 100))
		if err != nil {
			t.Fatal(err)
		}
		for file.Size--; file.Size > 0; file.Size-- {
			if _, err := formattest.Read(f, file, formattest.All(f.layout)); err == nil || !strings.Contains(err.Error(), file.Path) {
				t.Errorf("%s cut to %d bytes: %v", codec, file.Size, err)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	extensions := []string{"", ".deflate", ".gz", ".bz2", ".zst", ".snappy", ".lz4", ".lzo", ".lzo_deflate"}
	for i, codec := range codecs {
		text := open(f, "a:string,b:int", compressedBy(codec)...)
		file, err := formattest.Write(text, formattest.NewGenerator(i).Batches(text.layout.Columns, 5)...)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(formattest.Bytes(f, file), uint8(i))
	}
	f.Add([]byte("\x89LZO\x00\r\n\x1a\n\x10\x40\x20\x80\x09\x40\x01\x05"+strings.Repeat("\x00", 21)+"\x00\x00\x00\x02\x00\x00\x00\x02a\n\x00\x00\x00\x00"), uint8(7))
	f.Fuzz(func(t *testing.T, data []byte, codec uint8) {
		text := open(t, "a:string,b:int")
		text.splitSize = 16
		formattest.Survive(t, text, text.layout, formattest.File("/fuzz"+extensions[int(codec)%len(extensions)], data))
	})
}

// The file was made by the lzop program.
func TestLzop(t *testing.T) {
	data, err := os.ReadFile("testdata/rows.lzo")
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for i := range 300 {
		want = append(want, fmt.Sprintf(`%d|"row %d of the same words"`, i, i%7))
	}
	f := open(t, "n:int,s:string")
	formattest.Expect(t, f, formattest.File("/rows.lzo", data), formattest.All(f.layout), want...)
	formattest.Expect(t, f, formattest.File("/rows.lzo.index", data), formattest.All(f.layout))
}

func TestUTF16(t *testing.T) {
	f := open(t, "n:int,s:string", "serialization.encoding", "UTF-16", "field.delim", "\t", "escape.delim", `\`)
	formattest.Expect(t, f, formattest.File("/a", []byte("\xff\xfe1\x00\t\x00\x0a\x4e\r\x00\n\x002\x00")), formattest.All(f.layout), `1|"上"`, "2|null")
	formattest.RoundTrip(t, f, f.layout, formattest.NewGenerator(1).Batches(f.layout.Columns, 9000)...)
}

func TestJSONMayEndInBlankLines(t *testing.T) {
	layout := formattest.Layout(t, "a:int")
	s, _ := serde.NewJSON(layout)
	f, _ := New(layout, s)
	formattest.Expect(t, f, formattest.File("/a", []byte("{\"a\":1}\r\n\r\n \n")), formattest.All(layout), "1")
	if _, err := formattest.Read(f, formattest.File("/a", []byte("\n{}")), formattest.All(layout)); err == nil {
		t.Error("a blank line before a row was read")
	}
}
