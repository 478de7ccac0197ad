//go:build integration

package integration

import (
	"cmp"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

// TestWebPage leaves its screenshots in $SKEP_SCREENSHOTS, if that is set.
func TestWebPage(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--hiveconf", "fs.s3a.secret.key=hunter2")
	create, load, _ := trips(t, s)
	c := s.connect(t, "ann", "x")
	c.query(t, create, load, "alter table trips set tblproperties ('comment' = '<img src=x onerror=alert(1)>')", faresByCity,
		"create table fares (fare decimal(12,2)) partitioned by (city string) stored as parquet", "set skep.query.profile=true",
		"insert overwrite table fares partition (city)\nselect sum(fare), city from trips where city is not null group by city",
		"lock table fares exclusive", "select '</code><script>alert(1)</script>'")
	_, _ = c.try(t, "select tip from trips")
	outcome, other := make(chan error), s.connect(t, "bob", "x")
	go func() { _, err := other.try(t, "select city from fares order by fare desc"); outcome <- err }()
	s.awaitPage(t, "/locks", "WAITING")

	run(t, python(t, "web", "testdata/browse.py", s.urls["web page"].String(), cmp.Or(os.Getenv("SKEP_SCREENSHOTS"), t.TempDir())))
	if err := <-outcome; err == nil {
		t.Error("the canceled statement succeeded")
	}
}

func TestTheWebPageShowsEachUserTheirOwn(t *testing.T) {
	t.Parallel()
	s := startServer(t, append(passwordFile(t, "ann", "bob", "boss"), "--hiveconf", "hive.users.in.admin.role=boss")...)
	s.connect(t, "ann", "ann-pw").query(t, "select 'a private matter'", "set my.password=hunter2")
	s.awaitPage(t, "/metrics", "skep_statements_running 0")
	as := func(user, method, path string) (int, string) {
		request := must(http.NewRequest(method, s.urls["web page"].String()+path, nil))(t)
		request.SetBasicAuth(user, user+"-pw")
		return send(t, request)
	}
	for _, path := range []string{"/", "/sessions", "/catalog", "/catalog/default", "/locks", "/settings"} {
		if code, _ := s.get(t, path); code != http.StatusUnauthorized {
			t.Errorf("%s without a password: got %d", path, code)
		}
	}
	_, page := as("ann", http.MethodGet, "/")
	query := regexp.MustCompile(`/queries/\w+`).FindString(page)
	for user, sees := range map[string]bool{"ann": true, "boss": true, "bob": false, "nobody": false} {
		_, queries := as(user, http.MethodGet, "/")
		_, sessions := as(user, http.MethodGet, "/sessions")
		shown, _ := as(user, http.MethodGet, query)
		canceled, _ := as(user, http.MethodPost, query+"/cancel")
		for what, got := range map[string]bool{
			"the list": strings.Contains(queries, "a private matter"), "the session": strings.Contains(sessions, "<td>ann"),
			"the query": shown == http.StatusOK, "its cancel": canceled == http.StatusOK,
		} {
			if got != sees {
				t.Errorf("%s gets %s: %v", user, what, got)
			}
		}
		if strings.Contains(queries, "hunter2") {
			t.Errorf("%s sees a password", user)
		}
	}
}

func TestAnOpenWebPageRefusesOtherNames(t *testing.T) {
	t.Parallel()
	request := must(http.NewRequest(http.MethodGet, startServer(t).urls["web page"].String(), nil))(t)
	request.Host = "example.com"
	if code, _ := send(t, request); code != http.StatusForbidden {
		t.Errorf("got %d", code)
	}
}
