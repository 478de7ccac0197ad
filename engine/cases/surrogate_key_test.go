package cases

import (
	"slices"
	"strings"
	"testing"
)

// A key has the write's ID in its top 24 bits, and counts the write's rows below them.
func TestSurrogateKeysDifferBetweenWrites(t *testing.T) {
	t.Parallel()
	session := open(t, t.TempDir())
	var got []string
	for statement := range strings.SplitSeq(`create transactional table t (id bigint default surrogate_key(), n int) stored as orc;
		insert into t (n) values (1), (2); insert into t (n) values (3); select id div 1099511627776 w, id % 1099511627776 r from t order by id`, ";") {
		got = append(got, answer(t.Context(), session, statement)...)
	}
	if want := []string{"w:bigint\tr:bigint", "1\t0", "1\t1", "2\t0"}; !slices.Equal(got, want) {
		t.Error(difference(want, got))
	}
}
