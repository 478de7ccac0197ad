package serde

import (
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/formattest"
)

var constructors = map[string]func(format.Layout) (SerDe, error){
	"delimited": func(l format.Layout) (SerDe, error) { return NewDelimited(l) },
	"multi":     func(l format.Layout) (SerDe, error) { return NewMultiDelimited(l) },
	"csv":       func(l format.Layout) (SerDe, error) { return NewCSV(l) },
	"json":      func(l format.Layout) (SerDe, error) { return NewJSON(l) },
	"regex":     func(l format.Layout) (SerDe, error) { return NewRegex(l) },
	"binary":    func(l format.Layout) (SerDe, error) { return NewBinary(l), nil },
}

func open(t testing.TB, name string, layout format.Layout) SerDe {
	t.Helper()
	s, err := constructors[name](layout)
	if err == nil {
		s, err = InCharset(s, layout)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func decode(s SerDe, layout format.Layout, records ...string) (*batch.Batch, error) {
	b := batch.New(layout.Columns, len(records))
	return b, s.NewDecoder(formattest.All(layout).Columns)(Records{Rows: records}, b.Columns)
}

func encode(s SerDe, b *batch.Batch) (records []string, _ error) {
	_, binary := s.(*Binary)
	encoder, err := s.NewEncoder(!binary)
	for row := 0; row < b.Len && err == nil; row++ {
		var record []byte
		record, err = encoder(nil, b, row)
		records = append(records, string(record))
	}
	return records, err
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	type options = []string
	anything := func(*formattest.Generator) {}
	lossless := func(g *formattest.Generator) { g.NonEmpty = true } // In text, [] and [""] are alike.
	harmless := func(g *formattest.Generator) { g.NonEmpty, g.Letters = true, []rune("abc 北京") }
	for _, c := range []struct {
		serde   string
		options options
		limit   func(*formattest.Generator)
	}{
		{"delimited", options{"escape.delim", `\`}, lossless},
		{"delimited", options{"field.delim", "|", "collection.delim", ",", "escape.delim", `\`, "serialization.null.format", "nil"}, lossless},
		{"delimited", options{"serialization.encoding", "GBK"}, harmless},
		{"multi", options{"field.delim", "<>"}, harmless},
		{"json", nil, func(g *formattest.Generator) { g.Without = []types.Kind{types.KindUnion, types.KindTimestampTZ} }},
		{"binary", nil, anything},
	} {
		for seed := range 60 {
			g, layout := formattest.NewGenerator(seed), formattest.Layout(t, "", c.options...)
			c.limit(g)
			layout.Columns = g.Columns()
			b := g.Batches(layout.Columns, 60)[0]
			if c.serde == "delimited" || c.serde == "multi" {
				avoidLoneNulls(b.Columns)
			}
			expectRoundTrip(t, open(t, c.serde, layout), layout, b)
		}
	}
}

// avoidLoneNulls makes NULL of each value whose text is NULL's: an array or struct that holds only one NULL.
func avoidLoneNulls(vectors []*batch.Vector) {
	for _, v := range vectors {
		avoidLoneNulls(v.Children)
		for row := 0; row < v.Len && len(v.Children) == 1; row++ {
			span := batch.Span{Start: row, Len: 1}
			if v.Type.Kind == types.KindArray {
				span = v.Spans[row]
			}
			if span.Len == 1 && v.Children[0].IsNull(span.Start) {
				v.SetNull(row)
			}
		}
	}
}

func expectRoundTrip(t *testing.T, s SerDe, layout format.Layout, b *batch.Batch) {
	t.Helper()
	records, err := encode(s, b)
	if err != nil {
		t.Fatal(layout.Properties, err)
	}
	back, err := decode(s, layout, records...)
	if err != nil {
		t.Fatal(layout.Properties, err)
	}
	got := formattest.Rows(back)
	for row, want := range formattest.Rows(b) {
		if got[row] != want {
			t.Fatalf("%T %v: %q\n gave %q\n want %q", s, layout.Properties, records[row], got[row], want)
		}
	}
}

func TestCSVGivesBackWhatItWrote(t *testing.T) {
	for seed, options := range [][]string{nil, {"quoteChar", "'"}, {"separatorChar", "数", "escapeChar", "|"}, {"escapeChar", `\`, "separatorChar", "\t"}} {
		g, layout := formattest.NewGenerator(seed), formattest.Layout(t, "a:string,b:string,c:string", options...)
		g.Letters = []rune("a ,|\"'\\\t数")
		b := batch.New(layout.Columns, 500)
		for _, v := range b.Columns {
			for row := range v.Strings {
				for range g.IntN(5) {
					v.Strings[row] += string(g.Letters[g.IntN(len(g.Letters))])
				}
			}
		}
		expectRoundTrip(t, open(t, "csv", layout), layout, b)
	}
}

func TestValuesThatWouldNotReadBackAreRefused(t *testing.T) {
	for _, c := range []struct {
		serde, value string
		options      []string
	}{
		{"delimited", "a,b", []string{"field.delim", ","}},
		{"delimited", "a\nb", nil},
		{"delimited", "北京", []string{"serialization.encoding", "ISO-8859-1"}},
		{"multi", "a|", []string{"field.delim", "||"}},
		{"csv", "a\rb", nil},
	} {
		layout := formattest.Layout(t, "a:string,b:string", c.options...)
		b := batch.New(layout.Columns, 1)
		b.Columns[0].Strings[0] = c.value
		if _, err := encode(open(t, c.serde, layout), b); !hiveerr.Is(err, hiveerr.UnwritableValue) {
			t.Errorf("%s wrote %q: %v", c.serde, c.value, err)
		}
		layout = formattest.Layout(t, "a:string,b:string", append(c.options, "set skep.text.check.values", "false")...)
		if _, err := encode(open(t, c.serde, layout), b); err != nil {
			t.Errorf("%s refused %q with the check off: %v", c.serde, c.value, err)
		}
	}
}

func TestTimestampFormats(t *testing.T) {
	layout := formattest.Layout(t, "t:timestamp", "timestamp.formats", `millis,iso8601,rfc1123,MMM d\, yyyy HH:mm`)
	b, err := decode(open(t, "delimited", layout), layout,
		"1420509274123.9", "2015-01-06T01:54:34.123Z", "Tue, 6 Jan 2015 01:54:34 GMT", "Jan 6, 2015 01:54", "2015-01-06 01:54:34", "yesterday")
	want := []string{`"2015-01-06 01:54:34.123"`, `"2015-01-06 01:54:34.123"`, `"2015-01-06 01:54:34"`, `"2015-01-06 01:54:00"`, `"2015-01-06 01:54:34"`, "null"}
	if got := formattest.Rows(b); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestJSONDecimalsKeepTheirDigits(t *testing.T) {
	layout := formattest.Layout(t, "d:decimal(38,10)")
	b, err := decode(open(t, "json", layout), layout, `{"D": 1234567890123456789012345678.0123456789}`)
	if got := formattest.Rows(b); err != nil || got[0] != "1234567890123456789012345678.0123456789" {
		t.Errorf("got %q, %v", got, err)
	}
}

const everyType = "s:string,i:int,m:map<string,array<double>>,d:decimal(20,3),t:timestamp,u:uniontype<int,char(3)>,r:struct<b:binary,day:date,ok:boolean>"

// fuzz checks that any record gives a row or an error. It starts from what the SerDe writes, and from the seeds.
func fuzz(f *testing.F, name, columns string, options []string, seeds ...string) {
	layout := formattest.Layout(f, columns, append(options, "set skep.text.check.values", "false")...)
	s := open(f, name, layout)
	written, _ := encode(s, formattest.NewGenerator(3).Batches(layout.Columns, 12)[0])
	for _, seed := range append(seeds, written...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, record string) {
		if b, err := decode(s, layout, record, record); err == nil {
			if rows := formattest.Rows(b); rows[0] != rows[1] {
				t.Fatalf("one record gave %q", rows)
			}
		}
	})
}

func FuzzDelimited(f *testing.F) { fuzz(f, "delimited", everyType, nil) }
func FuzzEscaped(f *testing.F)   { fuzz(f, "delimited", everyType, []string{"escape.delim", `\`}) }
func FuzzMulti(f *testing.F)     { fuzz(f, "multi", everyType, []string{"field.delim", "||"}) }
func FuzzBinary(f *testing.F)    { fuzz(f, "binary", everyType, nil) }
func FuzzCSV(f *testing.F)       { fuzz(f, "csv", "a:string,b:string,c:string", nil, `a, "b""c" ,d\"`) }
func FuzzJSON(f *testing.F) {
	fuzz(f, "json", strings.Replace(everyType, "u:uniontype<int,char(3)>,", "", 1), nil)
}

func FuzzRegex(f *testing.F) {
	fuzz(f, "regex", "a:varchar(3),b:int,c:date", []string{"input.regex", `(\S+) (\d+)?(?: \[(.*)\])?`}, "abcd 12 [2020-01-02]")
}

func TestCSVMayReadNothingAsNull(t *testing.T) {
	layout := formattest.Layout(t, "a:string,b:string,c:string", "skep.csv.empty.is.null", "true")
	b, err := decode(open(t, "csv", layout), layout, `,"",`)
	if got := formattest.Rows(b); err != nil || got[0] != `null|""|null` {
		t.Errorf("got %q, %v", got, err)
	}
}
