//go:build integration && long

package cases

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/engine/spark/sparktest"
	"github.com/skepdb/skep/settings"
)

// TestOnSpark replays the cases on a cluster. Each must get Hive's answer or be refused, and few may be refused.
// $SKEP_TEST_TOPICS is a pattern for other topics than the language.
func TestOnSpark(t *testing.T) {
	const leastShare = 0.85
	server := &client.Config{Address: sparktest.Cluster(t)}
	topics := os.Getenv("SKEP_TEST_TOPICS")
	if topics == "" {
		topics = "language"
	}
	files, err := filepath.Glob(filepath.Join(root, topics, "*.case"))
	must(t, err)
	var total, passed int
	for _, file := range files {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(file, root+"/"), ".case"), func(t *testing.T) {
			scratch := scratchFor(t, file)
			session := openWith(t, scratch, server)
			eachCase(t, file, scratch, func(place, statement string, want []string, ask asker) {
				total++
				must(t, session.Set(settings.ExecutionEngine.Name, "spark"))
				got := ask(session)
				switch {
				case same(statement, want, got):
					passed++
					return
				case len(got) > 0 && strings.HasPrefix(got[0], "ERROR 0A000") && strings.Contains(got[0], "engine=spark"):
					t.Logf("%s refused: %.300s", place, got[0])
				default:
					t.Errorf("%s\n%s\n%s", place, statement, difference(want, got))
				}
				if len(want) == 0 && len(got) > 0 { // Later cases need what it writes.
					must(t, session.Set(settings.ExecutionEngine.Name, "tez"))
					ask(session)
				}
			})
		})
	}
	t.Logf("%d of %d statements answer as Hive does", passed, total)
	if total == 0 || float64(passed) < leastShare*float64(total) {
		t.Errorf("that is less than %g%%", 100*leastShare)
	}
}
