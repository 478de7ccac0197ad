//go:build integration

package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/stores"
	"github.com/skepdb/skep/warehouse/storetest"
)

// No test looks for credentials anywhere but in its own settings.
func init() { os.Setenv("AWS_EC2_METADATA_DISABLED", "true") }

// A store is a running S3 or HDFS.
type store struct{ *storetest.Server }

func startS3(t testing.TB) store {
	s := must(storetest.StartS3(t.TempDir()))(t)
	t.Cleanup(s.Stop)
	return store{s}
}

func startHDFS(t testing.TB, options storetest.HDFSOptions) (store, *storetest.Cluster) {
	c := must(storetest.StartHDFS(t.TempDir(), options))(t)
	t.Cleanup(c.Stop)
	return store{&c.Server}, c
}

// open returns the store's files, with a folder of it as their root.
func (s store) open(t testing.TB, root string) *warehouse.Warehouse {
	var values settings.Values
	for key, value := range s.Properties {
		values = must(values.With(key, value))(t)
	}
	private := t.TempDir()
	remote := must(stores.For([]string{root}, values))(t)
	w := must(warehouse.New(warehouse.Local, warehouse.Layout{Root: root, Private: private, Temporary: private, Remote: remote}))(t)
	t.Cleanup(func() { check(t, w.Close()) })
	return w
}

// flags returns those of a server whose warehouse is root/warehouse, and that may reach root/open.
func (s store) flags(root string, more ...string) []string {
	return slices.Concat(s.Flags(), []string{"--hiveconf", "hive.metastore.warehouse.dir=" + root + "/warehouse", "--allow-path", root + "/open"}, more)
}

// tree returns the names of all files under a warehouse's root, hidden ones too, and of its staging folders.
func tree(t testing.TB, w *warehouse.Warehouse, folder string) (names []string) {
	entries, err := w.FS.ReadDir(filepath.Join(w.Root, folder))
	if !warehouse.IsMissing(err) {
		check(t, err)
	}
	for _, entry := range entries {
		if name := filepath.Join(folder, entry.Name()); entry.IsDir() && !strings.HasPrefix(entry.Name(), warehouse.StagingPrefix) {
			names = append(names, tree(t, w, name)...)
		} else {
			names = append(names, name)
		}
	}
	return names
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until ", what)
		}
	}
}

// A script is statements, each followed by " -> " and its rows with | between them, or by " !! " and a part of its error.
func (c client) play(t testing.TB, script string, replace ...string) {
	t.Helper()
	for line := range strings.Lines(strings.NewReplacer(replace...).Replace(strings.TrimSpace(script))) {
		statement, complaint, fails := strings.Cut(strings.TrimSpace(line), " !! ")
		statement, want, shows := strings.Cut(statement, " ->")
		got, err := c.try(t, statement)
		switch got = strings.ReplaceAll(strings.TrimSpace(got), "\n", "|"); {
		case statement == "":
		case fails != (err != nil), fails && !strings.Contains(err.Error(), complaint):
			t.Fatalf("%s: got the error %v, want %q", statement, err, complaint)
		case shows && got != strings.TrimSpace(want):
			t.Errorf("%s:\n got %s\nwant %s", statement, got, strings.TrimSpace(want))
		}
	}
}

func TestS3(t *testing.T) {
	t.Parallel()
	s := startS3(t)
	s.testAll(t)
	t.Run("spellings", s.testSpellings)
	t.Run("outside writers", s.testOutsideWriters)
	t.Run("large copy", s.testLargeCopy)
	t.Run("refusals", s.testRefusals)
	t.Run("cache", s.testCache)
	t.Run("outage", s.testOutage)
	t.Run("hang", s.testHang)
}

func TestHDFS(t *testing.T) {
	t.Parallel()
	s, cluster := startHDFS(t, storetest.HDFSOptions{Properties: map[string]string{"dfs.blocksize": "4m"}})
	s.testAll(t)
	t.Run("default file system", func(t *testing.T) {
		conf := t.TempDir()
		writeFile(t, conf, "core-site.xml", storetest.Site(map[string]string{"fs.defaultFS": s.URL}))
		local := writeFile(t, t.TempDir(), "rows", "1\n2\n")
		out := run(t, withEnv(exec.Command(binary, "sql", "--data", t.TempDir(), "--allow-path", "hdfs:///default", "--allow-path", filepath.Dir(local),
			"--hiveconf", "hive.metastore.warehouse.dir=hdfs:///default/warehouse", "-e", fmt.Sprintf(`
			create table t (a int) location '/default/t'; dfs -put %[1]s /default/rows; load data inpath '/default/rows' into table t;
			load data local inpath '%[1]s' into table t; select distinct input__file__name from t order by 1`, local)), "HADOOP_CONF_DIR="+conf))
		if !strings.Contains(out, s.URL+"/default/t/rows_copy_1") {
			t.Errorf("got %s", out)
		}
		expectLines(t, run(t, cluster.Java("org.apache.hadoop.fs.FsShell", "-cat", "/default/t/*")), "1\n2\n1\n2")
	})
}

func (s store) testAll(t *testing.T) {
	t.Run("contract", func(t *testing.T) { storetest.Contract(t, s.open(t, s.URL+"/contract")) })
	t.Run("statements", s.testStatements)
	t.Run("migration", s.testMigration)
	t.Run("crashes", s.testCrashes)
}

const remoteStatements = `
	create table t (a int, b string) partitioned by (p string) stored as parquet
	insert into t values (1, 'x', 'a b'), (2, 'y', '5%+é=/'), (3, 'z', null)
	select * from t order by a -> 1 x a b|2 y 5%+é=/|3 z __HIVE_DEFAULT_PARTITION__
	select input__file__name from t where a = 2 -> ROOT/warehouse/t/p=5%25+é%3D%2F/000000_0
	insert overwrite table t partition (p='a b') values (4, 'x')
	insert into t partition (p='a b') values (5, 'x')
	select sum(a) from t -> 14
	dfs -ls -C 'ROOT/warehouse/t/p=a b' -> ROOT/warehouse/t/p=a b/000000_0|ROOT/warehouse/t/p=a b/000000_0_copy_1
	alter table t partition (p='a b') rename to partition (p='c')
	alter table t rename to u
	select a from u where p = 'c' order by a -> 4|5
	dfs -ls -C ROOT/warehouse -> ROOT/warehouse/u
	export table u to 'ROOT/open/export'
	import table v from 'ROOT/open/export'
	import external table w from 'ROOT/open/export'
	truncate table u partition (p='c')
	msck repair table u sync partitions
	show partitions u -> p=5%25+é%3D%2F|p=__HIVE_DEFAULT_PARTITION__|p=c
	alter table v drop partition (p='c')
	select (select sum(a) from u), (select sum(a) from v), (select sum(a) from w) -> 5 5 14

	create external table found (a int, b string) partitioned by (p string) stored as parquet location 'ROOT/open/export'
	msck repair table found
	select sum(a) from found -> 14
	alter table found partition (p='c') set location 'ROOT/open/none'
	alter table found add partition (p='here') location 'file:FILES/here'
	insert into found values (10, '', 'here'), (100, '', 'c')
	select sum(a) from found -> 115

	create database far location 'ROOT/open/far'
	create database near location 'file:FILES/near'
	create table far.text (a int)
	create table near.text (a int)
	load data local inpath 'FILES/rows' into table far.text
	dfs -put FILES/rows ROOT/open/one
	dfs -cp ROOT/open/one ROOT/open/two
	dfs -cp ROOT/open/one ROOT/open/three
	dfs -mv ROOT/open/three file:FILES/three
	load data inpath 'ROOT/open/one' into table far.text
	load data inpath 'ROOT/open/tw?' into table near.text
	load data inpath 'file:FILES/three' into table far.text
	select (select sum(a) from far.text), (select sum(a) from near.text) -> 9 3
	dfs -ls -C ROOT/open/t* FILES/three !! does not exist
	load data inpath 'ROOT/open/far/text/one' overwrite into table far.text
	select sum(a) from far.text -> 3
	load data local inpath 'ROOT/open/far/text' into table near.text !! should be "file"
	alter table far.text rename to near.moved !! different file system
	insert overwrite directory 'ROOT/open/out' select a + 1 from far.text
	insert overwrite directory 'ROOT/open/out' select a + 2 from far.text order by 1
	dfs -cat ROOT/open/out/* -> 3|4
	create temporary table brief stored as orc location 'ROOT/open/brief' as select a from far.text
	select sum(a) from brief -> 3
	drop table brief
	drop database far cascade

	dfs -put FILES/schema.avsc ROOT/open
	create table avro stored as avro tblproperties ('avro.schema.url' = 'ROOT/open/schema.avsc')
	insert into avro values (7)
	select seven from avro -> 7
	dfs -put FILES/script.sh ROOT/open
	add file ROOT/open/script.sh
	list files -> ROOT/open/script.sh
	select transform (seven) using 'sh script.sh' as (x) from avro -> 77

	create transactional table acid (a int) partitioned by (p int) stored as orc
	insert into acid values (1, 1), (2, 1), (3, 2)
	update acid set a = a * 10 where a > 1
	delete from acid where a = 1
	alter table acid partition (p=1) compact 'major' and wait
	select a from acid order by a -> 20|30
	drop table acid
	drop table avro
	drop table u
	drop table v
	create table outside (a int) location 'ROOT/closed' !! --allow-path
	create table outside (a int) location 'ROOT/open/../closed' !! --allow-path
	dfs -ls s3a://elsewhere/open !! --allow-path
	dfs -ls hdfs://localhost:1/open !! --allow-path`

func (s store) testStatements(t *testing.T) {
	root := s.URL + "/statements"
	server := startServer(t, s.flags(root, "--allow-user-code")...)
	server.writeFile(t, "rows", "1\n2\n")
	server.writeFile(t, "script.sh", "sed s/7/77/\n")
	server.writeFile(t, "schema.avsc", `{"type": "record", "name": "r", "fields": [{"name": "seven", "type": "int"}]}`)
	server.connect(t, "ann", "x").play(t, strings.ReplaceAll(remoteStatements, "\n\n", "\n"), "ROOT", root, "FILES", server.files)
	if left := tree(t, s.open(t, root), "warehouse"); len(left) > 0 {
		t.Errorf("dropped tables leave %q", left)
	}
}

// testMigration takes tables through the metastore port, and leaves their files in the store.
func (s store) testMigration(t *testing.T) {
	root := s.URL + "/migration"
	from := startServer(t, s.flags(root)...)
	from.connect(t, "ann", "x").play(t, `
		create transactional table t (a int) partitioned by (p string) stored as orc
		insert into t values (1, 'a b'), (2, 'c')
		delete from t where a = 2`)
	flags := append(s.Flags(), "--allow-path", root)
	to := startServer(t)
	to.stop(t)
	run(t, exec.Command(binary, append([]string{"migrate", "--from", from.urls["metastore"].String(), "--data", to.data}, flags...)...))
	to.start(t, flags...)
	to.connect(t, "ann", "x").play(t, "select a, input__file__name from t -> 1 "+root+"/warehouse/t/p=a b/delta_0000001_0000001_0000/bucket_00000")
}

func (s store) testSpellings(t *testing.T) {
	server := startServer(t, s.flags("s3://lake/spellings")...)
	c := server.connect(t, "ann", "x")
	c.play(t, `
		create table outer_one as select 1 a
		select input__file__name from outer_one -> s3://lake/spellings/warehouse/outer_one/000000_0
		create table inner_one location 's3n://lake/spellings/warehouse/outer_one/inner' as select 2 a
		insert overwrite table outer_one values (3) !! it holds table default.inner_one
		drop table outer_one
		select a, input__file__name from inner_one -> 2 s3n://lake/spellings/warehouse/outer_one/inner/000000_0
		create table secret (a int) location 's3a://key:hush@lake/spellings/open' !! may not hold a user's name or password
		set fs.s3a.endpoint=http://127.0.0.1:1
		set fs.s3a.access.key=nobody
		insert into inner_one values (4)
		select sum(a) from inner_one -> 6`)
	if all := c.query(t, "set -v") + c.query(t, "select '${hiveconf:fs.s3a.secret.key}'"); strings.Contains(all, storetest.SecretKey) {
		t.Error("the secret key is shown")
	}
}

func (s store) putObject(t testing.TB, key, content string) {
	must(s.S3().PutObject(t.Context(), &s3.PutObjectInput{Bucket: aws.String(storetest.Bucket), Key: &key, Body: strings.NewReader(content)}))(t)
}

func (s store) testOutsideWriters(t *testing.T) {
	for key, content := range map[string]string{"p=a+b c/part 1": "1\n", "p=a+b c/_SUCCESS": "", "p=empty/": "", "p=old_$folder$": "", "p=old/sub/x": "2\n"} {
		s.putObject(t, "outside/open/t/"+key, content)
	}
	c := startServer(t, s.flags(s.URL+"/outside")...).connect(t, "ann", "x")
	c.play(t, `
		create external table t (a int) partitioned by (p string) location 's3a://lake/outside/open/t/'
		msck repair table t
		show partitions t -> p=a+b c|p=empty|p=old
		select * from t order by a -> 1 a+b c|2 old`)
	s.putObject(t, "outside/open/t/p=a+b c/part 1", "3\n")
	c.play(t, "select * from t order by a -> 2 old|3 a+b c")
}

func (s store) testLargeCopy(t *testing.T) {
	server := startServer(t, s.flags(s.URL+"/large")...)
	const lines = warehouse.MinPartSize/1024 + 1000
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%d\x01%1023s\n", i, "")
	}
	server.connect(t, "ann", "x").play(t, fmt.Sprintf(`
		create table t (a bigint, b string)
		load data local inpath '%s' into table t
		select count(*), sum(a), min(length(b)) from t -> %d %d 1023`, server.writeFile(t, "rows", text.String()), lines, lines*(lines-1)/2))
}

func (s store) testRefusals(t *testing.T) {
	s.putObject(t, "refusals/open/t/rows", "1\n")
	root := s.URL + "/refusals"
	startServer(t, s.flags(root, "--hiveconf", "fs.s3a.bucket.lake.access.key="+storetest.ReaderKey, "--allow-path", "s3a://absent")...).connect(t, "ann", "x").play(t, `
		create external table t (a int) location 's3a://lake/refusals/open/t'
		insert into t values (2) !! permission denied
		create external table u (a int) location 's3a://lake/refusals/open/t/u' !! permission denied
		select * from t -> 1
		dfs -ls s3a://absent/t !! bucket`)
	startServer(t, s.flags(root, "--hiveconf", "fs.s3a.secret.key=wrong")...).connect(t, "ann", "x").play(t,
		"create external table t (a int) location 's3a://lake/refusals/open/t' !! s3a://lake/refusals/open/t")
}

func (s store) testCache(t *testing.T) {
	const limit = 1 << 20
	link := s.relay(t)
	flags := link.flags(s.URL+"/cache", "--hiveconf", fmt.Sprint("skep.cache.limit=", limit))
	server := startServer(t, flags...)
	server.connect(t, "ann", "x").play(t, `
		create table small stored as parquet as select 1 a
		select sum(a) from small -> 1
		insert overwrite table small values (2)
		select sum(a) from small -> 2
		create table large partitioned by (p) stored as parquet as select pos a, md5(string(pos)) b, pos % 8 p from (select posexplode(split(space(99999), ' '))) n
		select sum(a), count(distinct b) from large -> 4999950000 100000
		select sum(a), count(distinct b) from large -> 4999950000 100000
		select sum(a) from small -> 2`)
	var size int64
	for _, entry := range must(os.ReadDir(filepath.Join(server.data, "cache")))(t) {
		size += must(entry.Info())(t).Size()
	}
	if size < limit/4 || size > limit {
		t.Errorf("the cache holds %d bytes", size)
	}
	server.stop(t)
	server.start(t, flags...)
	link.watch(func(request string) bool {
		if strings.Contains(request, "x-id=GetObject") {
			t.Errorf("a file that is in the cache is asked for: %.100s", request)
		}
		return true
	})
	server.connect(t, "ann", "x").play(t, `
		select sum(a) from small -> 2
		dfs -ls file:DATA/cache !! data directory`, "DATA", server.data)
}
