//go:build integration && long

package integration

import (
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/skepdb/skep/engine/spark/sparktest"
	"github.com/skepdb/skep/warehouse/storetest"
)

// endless gives ten thousand rows for each of a million.
const endless = "select n + i n from t lateral view posexplode(split(space(9999 + n), ' ')) p as i, s"

func TestLosingTheCluster(t *testing.T) {
	cluster := &sparktest.Server{Workers: 2}
	check(t, cluster.Start())
	t.Cleanup(cluster.Kill)
	s, local, spark := serveWithSpark(t, cluster.Address, "--hiveconf", "skep.spark.silence=20s")
	defer cluster.Kill() // before the sessions are closed, of which one may be waiting
	local.query(t, "create table t stored as parquet as select 1 n from (select explode(split(space(999), ' '))) a, (select explode(split(space(999), ' '))) b")
	const unchanged = "select sum(n) s from t -> 1000000"
	spark.play(t, unchanged)

	spark.query(t, "set hive.query.timeout.seconds=3")
	for range cluster.Workers { // Were they not canceled, these would leave no worker for the next.
		if _, err := spark.try(t, "select max(n) m from ("+endless+") e"); err == nil {
			t.Fatal("the query did not time out")
		}
	}
	spark.play(t, "set hive.query.timeout.seconds=0\n"+unchanged)

	files := func() string { return strings.Join(must(filepath.Glob(s.data+"/warehouse/t/*"))(t), "\n") }
	before := files()
	failsWhen := func(lose func()) {
		failed := make(chan error, 1)
		go func() {
			_, err := spark.try(t, "insert overwrite table t "+endless)
			failed <- err
		}()
		eventually(t, "Spark has begun a file", func() (begun bool) {
			_ = filepath.WalkDir(s.data, func(path string, _ fs.DirEntry, _ error) error { // Files come and go.
				begun = begun || strings.HasSuffix(path, ".parquet")
				return nil
			})
			return begun
		})
		lose()
		select {
		case err := <-failed:
			if err == nil || !strings.Contains(err.Error(), "Cannot reach Spark") {
				t.Errorf("got the error %v", err)
			}
		case <-time.After(time.Minute):
			t.Fatal("the statement still waits")
		}
		local.play(t, unchanged)
		expectLines(t, files(), before)
	}
	failsWhen(cluster.Kill)
	spark.play(t, "select * from t !! Cannot reach Spark")
	check(t, cluster.Start())
	spark.play(t, unchanged)
	failsWhen(func() { check(t, cluster.Signal(syscall.SIGSTOP)) })
}

func TestSparkOverHDFS(t *testing.T) {
	hdfs, _ := startHDFS(t, storetest.HDFSOptions{})
	root := hdfs.URL + "/spark"
	_, _, spark := serveWithSpark(t, sparktest.Address(t), hdfs.flags(root, noCopies...)...)
	spark.play(t, engineContract(t), "@DIR@", root+"/open")
}
