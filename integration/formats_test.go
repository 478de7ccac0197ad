//go:build integration

package integration

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	hiveserver "github.com/skepdb/skep/client"
	"github.com/skepdb/skep/warehouse/formattest"
)

// A storage is a way to keep a table's rows, with the columns that it can hold.
type storage struct {
	name, clause, columns string
	codec                 string // for hive.exec.compress.output
}

const (
	flatColumns   = "id, ok, ti, si, bi, f, d, price, wide, s, vc, ch, dt, ts"
	nestedColumns = flatColumns + ", bin, nums, attrs, who, deep"
	everyColumn   = nestedColumns + ", u"
	serDes        = "row format serde 'org.apache.hadoop.hive.serde2."
)

var storages = []storage{
	{"orc", "stored as orc", everyColumn, ""},
	{"orc_zstd", "stored as orc tblproperties ('orc.compress'='ZSTD', 'orc.row.index.stride'='1000', 'orc.bloom.filter.columns'='id,s')", everyColumn, ""},
	{"orc_v11", "stored as orc tblproperties ('orc.compress'='LZ4', 'orc.write.format'='0.11')", everyColumn, ""},
	{"parquet", "stored as parquet", nestedColumns, ""},
	{"avro", "stored as avro", everyColumn, "Default"},
	{"text", "stored as textfile", everyColumn, "Gzip"},
	{"multi", serDes + "MultiDelimitSerDe' with serdeproperties ('field.delim'='|~')", flatColumns, "BZip2"},
	{"csv", serDes + "OpenCSVSerde'", flatColumns, ""},
	{"json", "stored as jsonfile", strings.Replace(nestedColumns, " wide,", "", 1), ""}, // Hive reads decimals as doubles.
	{"seq", "stored as sequencefile", everyColumn, ""},
	{"seq_binary", serDes + "lazybinary.LazyBinarySerDe' stored as sequencefile", everyColumn, "Snappy"},
	{"rc", "stored as rcfile", everyColumn, "Default"},
	{"rc_text", serDes + "columnar.ColumnarSerDe' stored as rcfile", everyColumn, ""},
}

var columnTypes = map[string]string{
	"id": "int", "ok": "boolean", "ti": "tinyint", "si": "smallint", "bi": "bigint", "f": "float", "d": "double",
	"price": "decimal(10,2)", "wide": "decimal(38,10)", "s": "string", "vc": "varchar(8)", "ch": "char(5)", "dt": "date", "ts": "timestamp",
	"bin": "binary", "nums": "array<int>", "attrs": "map<string,double>", "who": "struct<name:string,born:date,pay:decimal(6,2)>",
	"deep": "array<struct<k:string,v:map<string,array<string>>>>", "u": "uniontype<int,string>",
}

// sourceRows returns delimited text with the extremes of each type, then enough rows for runs, dictionaries and indexes.
func sourceRows() string {
	rows := []string{
		"1|true|127|32767|9223372036854775807|1.5|2.25|12345678.90|1234567890123456789012345678.0123456789|a \"q\", b|eight ch|ab|2021-03-04|2021-03-04 05:06:07.123456789|AP8Q|3;\\N;1|w\x031.5;h\x03\\N|Ann;1990-02-03;10.5|a\x03x\x05p\x06q|0;42",
		"2|false|-128|-32768|-9223372036854775808|-0.1|-1e300|-0.01|-0.0000000001|数据 ü 😀|汉字|五个汉字啊|1969-12-31|1969-12-31 23:59:58.5|QQ==|7|深\x03-2|\\N;\\N;\\N|b\x03y\x05\\N|1;text",
		"3|true|0|0|0|NaN|Infinity|0|0||x|y|1500-06-15|1500-06-15 12:00:00|AA==|\\N|\\N|\\N|\\N|0;0",
		"4" + strings.Repeat(`|\N`, 18) + "|0;-1",
		"5|false|7|-7|4294967296|3.4e38|4.9e-324|100|5.5| padded |x |  y|9999-12-31|9999-12-31 23:59:59.999999999|3q2+7w==|0|k\x030|;0001-01-01;0|c\x03z\x05r|1;x",
	}
	for i := 6; i <= 2500; i++ {
		day := time.Unix(int64(i-1200)*999_331, int64(i%4)*250_000_000).UTC()
		rows = append(rows, fmt.Sprintf("%d|%t|%d|%d|%d|%d.5|%d.25|%d.%02d|%d|word%d|v%d|c%d|%s|%s|QQ==|%d;%d|k\x03%d|n;\\N;1|k\x03a\x05b|0;%d",
			i, i%3 == 0, i%100, i/40, i*i*i*(1+i%97/96*100_000), i, -i, i*7919%100_000, i%100, -i*i, i%7, i, i%3,
			day.Format(time.DateOnly), day.Format("2006-01-02 15:04:05.999"), i, -i, i, i))
	}
	return strings.Join(rows, "\n") + "\n"
}

func createTable(name, columns, clause, location string) string {
	var declared []string
	for column := range strings.SplitSeq(columns, ", ") {
		declared = append(declared, column+" "+columnTypes[column])
	}
	clause, properties, _ := strings.Cut(clause, "tblproperties")
	if properties != "" {
		properties = "tblproperties" + properties
	}
	return fmt.Sprintf("create external table %s (%s) %s location '%s' %s", name, strings.Join(declared, ", "), clause, location, properties)
}

// TestFormatsAgainstHive has Hive and Skep each write the same rows in every format. Whoever wrote the files and
// whoever reads them, the rows must be those that Hive reads from its own.
func TestFormatsAgainstHive(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.writeFile(t, "source/rows", sourceRows())
	engines := map[string]exactClient{"hive": connectExactly(t, startHive(t)), "skep": connectExactly(t, s.port)}
	database := fmt.Sprint("formats_", os.Getpid())
	for name, engine := range engines {
		engine.query(t, "create database "+database, "use "+database, createTable("source", everyColumn,
			"row format delimited fields terminated by '|' collection items terminated by '\\073'", filepath.Join(s.files, "source")))
		inserts := map[string]string{}
		for _, st := range storages {
			for writer := range engines {
				table := st.name + "_by_" + writer
				engine.query(t, createTable(table, st.columns, st.clause, filepath.Join(s.files, table)))
			}
			inserts[st.codec] += fmt.Sprintf(" insert into %s_by_%s select %s", st.name, name, st.columns)
		}
		for codec, insert := range inserts {
			engine.query(t, "set hive.stats.autogather=false", fmt.Sprint("set hive.exec.compress.output=", codec != ""),
				"set mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress."+codec+"Codec", "from source"+insert)
		}
		engine.query(t, "set hive.exec.compress.output=false")
	}
	defer engines["hive"].query(t, "drop database "+database+" cascade")
	for _, st := range storages {
		for _, filter := range []string{"", " where id = 2037", " where s = 'word3' and dt < date '1940-01-01'"} {
			if filter != "" && !strings.HasPrefix(st.name, "orc") && st.name != "parquet" { // Only these have statistics.
				continue
			}
			read := func(reader, writer string) []string {
				return engines[reader].query(t, fmt.Sprintf("select * from %s_by_%s%s", st.name, writer, filter))
			}
			want := read("hive", "hive")
			if len(want) == 0 || filter == "" && len(want) != 2500 {
				t.Fatalf("%s%s: Hive read %d of its own rows", st.name, filter, len(want))
			}
			for _, pair := range [][2]string{{"skep", "hive"}, {"hive", "skep"}, {"skep", "skep"}} {
				if got := read(pair[0], pair[1]); !slices.Equal(got, want) {
					t.Errorf("%s%s, as %s reads what %s wrote: %s", st.name, filter, pair[0], pair[1], firstDifference(got, want))
				}
			}
		}
	}
}

func firstDifference(got, want []string) string {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Sprintf("\n got %s\nwant %s", got[i], want[i])
		}
	}
	return fmt.Sprintf("%d rows, want %d", len(got), len(want))
}

// startHive returns the port of a Hive that lasts until the test ends, or $HIVE_PORT if one already runs there.
func startHive(t testing.TB) int {
	t.Helper()
	port, err := strconv.Atoi(os.Getenv("HIVE_PORT"))
	if err != nil {
		free := must(net.Listen("tcp", "127.0.0.1:0"))(t)
		port = free.Addr().(*net.TCPAddr).Port
		check(t, free.Close())
		run(t, exec.Command("../peers/hive", "classpath")) // installs it
		hive := exec.Command("../peers/hive", "server", t.TempDir(), strconv.Itoa(port))
		check(t, hive.Start())
		t.Cleanup(func() { _, _ = hive.Process.Kill(), hive.Wait() })
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if probe, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			check(t, probe.Close())
			break
		}
	}
	return port
}

// An exactClient is a session of Skep's own client, which keeps every byte and bit of a value.
type exactClient struct{ *hiveserver.Session }

func connectExactly(t testing.TB, port int) exactClient {
	t.Helper()
	session := must(hiveserver.Open(t.Context(), hiveserver.Config{Address: fmt.Sprint("127.0.0.1:", port), User: "ann", Password: "x"}))(t)
	t.Cleanup(func() { _ = session.Close() })
	return exactClient{session}
}

// query runs statements that must succeed, and returns their rows, sorted.
func (c exactClient) query(t testing.TB, statements ...string) (rows []string) {
	t.Helper()
	for _, statement := range statements {
		op, err := c.Execute(t.Context(), statement)
		for status := (hiveserver.Status{}); err == nil && !status.Finished; {
			status, err = op.Poll()
		}
		if err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
		for more := must(op.Columns())(t) != nil; more; {
			fetched := formattest.Rows(must(hiveserver.Batch(must(op.Fetch())(t)))(t))
			rows, more = append(rows, fetched...), len(fetched) > 0
		}
		check(t, op.Close())
	}
	slices.Sort(rows)
	return rows
}
