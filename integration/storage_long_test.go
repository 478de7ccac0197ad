//go:build integration && long

package integration

import (
	"net"
	"os/exec"
	"testing"

	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/storetest"
)

// TestHDFSWithKerberosFailsOver has encrypted calls and blocks, and kills the active name node under a session.
func TestHDFSWithKerberosFailsOver(t *testing.T) {
	conf := t.TempDir()
	t.Setenv("HADOOP_CONF_DIR", conf)
	r := startRealm(t)
	t.Setenv("KRB5_CONFIG", r.config)
	s, cluster := startHDFS(t, storetest.HDFSOptions{Standby: true, KerberosConfig: r.config, Keytab: r.keytab})
	t.Run("contract", func(t *testing.T) { storetest.Contract(t, s.open(t, s.URL+"/contract")) })

	writeFile(t, conf, "hdfs-site.xml", storetest.Site(s.Properties))
	c := startServer(t, "--hiveconf", "hive.metastore.warehouse.dir="+s.URL+"/warehouse").connect(t, "ann", "x")
	c.play(t, `
		create table t stored as orc as select 1 a
		dfs -chmod 777 hdfs://lake/warehouse`)
	failedOver := make(chan error)
	go func() { failedOver <- cluster.FailOver() }()
	eventually(t, "the name node is dead", func() bool { return !isListening(s.Address) })
	c.play(t, `
		insert into t values (2)
		select sum(a) from t -> 3`)
	check(t, <-failedOver)

	run(t, r.inside(exec.Command(binary, "sql", "--data", t.TempDir(), "--hiveconf", "skep.hdfs.keytab=",
		"--hiveconf", "hive.metastore.warehouse.dir="+s.URL+"/warehouse/ann", "-e", "create table t as select 1 a")))
	if owner := must(s.open(t, s.URL+"/warehouse").FS.Stat(must(warehouse.Path(s.URL + "/warehouse/ann/t"))(t)))(t).(*warehouse.Info).Owner; owner != "ann" {
		t.Errorf("with ann's ticket, the files are %s's", owner)
	}
}

func isListening(address string) bool {
	conn, err := net.Dial("tcp", address)
	return err == nil && conn.Close() == nil
}

// TestCasesOnRemoteStores replays Hive's recorded answers with the warehouse on each store.
func TestCasesOnRemoteStores(t *testing.T) {
	hdfs, _ := startHDFS(t, storetest.HDFSOptions{})
	for _, s := range []store{startS3(t), hdfs} {
		conf := t.TempDir()
		writeFile(t, conf, "core-site.xml", storetest.Site(s.Properties))
		run(t, withEnv(exec.Command("go", "test", "../engine/cases", "-count=1", "-timeout=30m", "-run=TestCases", "-warehouse="+s.URL+"/cases"), "HADOOP_CONF_DIR="+conf))
		w := s.open(t, s.URL+"/cases")
		if len(must(w.FS.ReadDir(w.Root))(t)) == 0 {
			t.Error("no warehouse was on", s.URL)
		}
	}
}
