package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/engine/hook"
	"github.com/skepdb/skep/settings"
)

func readLines[V any](s *tester, name string) (values []V) {
	file, err := os.Open(filepath.Join(s.data, name))
	s.check(err)
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var value V
		s.check(decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}

func TestAuditHearsOfEveryPhase(t *testing.T) {
	s := open(t, "hive.exec.driver.run.hooks=audit", "hive.exec.pre.hooks=audit", "hive.exec.post.hooks=audit", "hive.exec.failure.hooks=audit")
	s.do("create table t (n int) partitioned by (p int)", "insert into t values (1, 1), (2, 2)")
	s.check(os.Remove(filepath.Join(s.data, "audit.jsonl")))
	s.do("set my.password=secret", "set hivevar:p=1", "insert into t partition (p=3) select n from t where p = ${p}")
	s.refuse("select nope from t", "nope")
	s.refuse("select assert_true(n = 0) from t where p = 2", "ASSERT_TRUE")
	var got []string
	for _, e := range readLines[hook.Event](s, "audit.jsonl") {
		got = append(got, fmt.Sprint(e.Phase, " ", e.User, " ", e.Text[len(e.Text)-5:], e.Inputs, e.Outputs, e.RowsModified, e.Error != ""))
	}
	want := `begin ann p = 1[] [] 0 false
pre ann p = 1[default@t default@t@p=1] [default@t@p=3] 0 false
post ann p = 1[default@t default@t@p=1] [default@t@p=3] 1 false
end ann p = 1[default@t default@t@p=1] [default@t@p=3] 1 false
begin ann rom t[] [] 0 false
failure ann rom t[] [] 0 true
end ann rom t[] [] 0 true
begin ann p = 2[] [] 0 false
pre ann p = 2[default@t default@t@p=2] [] 0 false
failure ann p = 2[default@t default@t@p=2] [] 0 true
end ann p = 2[default@t default@t@p=2] [] 0 true`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	s.refuse("set hive.exec.pre.hooks=", "only the operator")
}

func TestExecutableHookStopsAStatement(t *testing.T) {
	script := filepath.Join(t.TempDir(), "guard")
	const guard = `#!/bin/sh
case $(cat) in
*DROPTABLE*) echo "nothing is dropped here" >&2; exit 1;;
*slow*) touch "$0.started"; exec sleep 600;;
esac`
	if err := os.WriteFile(script, []byte(guard), 0o700); err != nil {
		t.Fatal(err)
	}
	s := open(t, "hive.exec.pre.hooks="+script, "skep.hook.timeout=2s")
	s.do("create table t (n int)")
	s.refuse("drop table t", "guard: nothing is dropped here")
	s.expect("show tables", "t")

	ctx, cancel := context.WithCancel(t.Context())
	done := s.start(ctx, "select 'slow'")
	await(func() bool { _, err := os.Stat(script + ".started"); return err == nil })
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	s.refuse("select 'slow'", "skep.hook.timeout")
}

func TestUnknownHookStopsTheStart(t *testing.T) {
	values, _ := settings.Values{}.With("hive.exec.post.hooks", "org.apache.atlas.hive.hook.HiveHook")
	if _, err := Open(t.Context(), Config{Config: catalog.Config{DataDir: t.TempDir()}, Settings: values}); err == nil || !strings.Contains(err.Error(), "HiveHook") {
		t.Errorf("got %v", err)
	}
}

func TestLineageTracesColumns(t *testing.T) {
	s := open(t, "hive.exec.post.hooks=lineage")
	s.do("create table a (k int, x int)", "create table b (k int, y int)", "create view v as select a.k, x + y z from a join b on a.k = b.k",
		"create table c as select k, sum(z) total, 1 one from v where k > 0 group by k")
	type dataset struct {
		Name   string
		Facets struct {
			ColumnLineage struct {
				Fields map[string]struct {
					InputFields []struct{ Name, Field string }
				}
			}
		}
	}
	events := readLines[struct {
		EventType       string
		Inputs, Outputs []dataset
	}](s, "lineage.jsonl")
	const want = "{COMPLETE [{default.v {{map[]}}} {default.a {{map[]}}} {default.b {{map[]}}}] " +
		"[{default.c {{map[k:{[{default.a k}]} total:{[{default.a x} {default.b y}]}]}}}]}"
	if got := fmt.Sprint(events[len(events)-1]); got != want {
		t.Errorf("got %s", got)
	}
}
