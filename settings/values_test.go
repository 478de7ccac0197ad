package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWhatASessionMaySet(t *testing.T) {
	server, _ := Values{}.With(RestrictedList.Name, "team.")
	for assignment, cause := range map[string]string{
		"my.key=1": "", "hive.tez.anything=1": "", "hive.exec.parallel=perhaps": "", "hive.exec.pre.hooks=": "",
		"hive.exec.max.dynamic.partition=5":     "does not exist",
		"hive.exec.max.dynamic.partitions=many": "whole number",
		"hive.exec.pre.hooks=audit":             "only the operator",
		"team.key=1":                            "only the operator",
		"hive.metastore.uris=thrift://a":        "not supported",
	} {
		key, value, _ := strings.Cut(assignment, "=")
		if _, err := server.WithFromSession(key, value); (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", assignment, err)
		}
	}
}

func TestUnits(t *testing.T) {
	for text, want := range map[string]time.Duration{"7": 7 * time.Second, "250ms": 250 * time.Millisecond, " 2 Minutes ": 2 * time.Minute, "1d": 24 * time.Hour} {
		if values, err := (Values{}).With(HookTimeout.Name, text); err != nil || HookTimeout.Get(values) != want {
			t.Errorf("%q: got %v, %v", text, HookTimeout.Get(values), err)
		}
	}
	for _, text := range []string{"", "1.5Gb", "3 parsecs", "99999999999Tb"} {
		if _, err := (Values{}).With(MemoryLimit.Name, text); err == nil {
			t.Errorf("%q was taken as a size", text)
		}
	}
}

func TestSiteFile(t *testing.T) {
	read := func(prefix string, pairs ...string) (Values, error) {
		content := prefix + "<configuration>\r\n"
		for _, pair := range pairs {
			key, value, _ := strings.Cut(pair, "=")
			content += "<property><name> " + key + " </name><value>" + value + "</value><description>d</description></property>\r\n"
		}
		path := filepath.Join(t.TempDir(), "hive-site.xml")
		if err := os.WriteFile(path, []byte(content+"</configuration>"), 0o600); err != nil {
			t.Fatal(err)
		}
		return Values{}.WithSiteFile(path)
	}
	for _, prefix := range []string{"", "\ufeff", `<?xml version="1.0" encoding="ISO-8859-1"?><?xml-stylesheet href="configuration.xsl"?>`} {
		values, err := read(prefix, "hive.exec.parallel=true", "base=/data", "hive.metastore.warehouse.dir=${base}/w${unknown}", "hive.llap.daemon.num.executors=4")
		if err != nil || !Parallel.Get(values) || WarehouseDir.Get(values) != "/data/w${unknown}" {
			t.Errorf("%q: got %v, %v", prefix, values, err)
		}
	}
	_, err := read("", "hive.semantic.analyzer.hook=a.B", "hive.exec.parallel=maybe", "hive.server2.authentication=LDAP")
	for _, key := range []string{"hive.semantic.analyzer.hook", "hive.exec.parallel", "hive.server2.authentication"} {
		if err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s is not named in: %v", key, err)
		}
	}
}
