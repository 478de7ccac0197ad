package spark

import (
	"io"
	"testing"

	"github.com/skepdb/skep/client"
	"github.com/skepdb/skep/hiveerr"
)

func TestTranslate(t *testing.T) {
	const wrapper = "org.apache.hive.service.cli.HiveSQLException: Error running query: "
	for _, c := range []struct {
		err  error
		code hiveerr.Code
		text string
	}{
		{io.EOF, hiveerr.SparkLost, "EOF"},
		{
			&client.Error{Message: wrapper + "[FAILED_READ_FILE.NO_HINT] org.apache.spark.SparkException: [FAILED_READ_FILE.NO_HINT] No f.  SQLSTATE: KD001" +
				"\n\tat org.apache.A\nCaused by: java.io.IOException: Bad block\n\tat org.apache.B"},
			hiveerr.SparkFailed, "[FAILED_READ_FILE.NO_HINT] No f. Caused by IOException: Bad block",
		},
		{&client.Error{Message: wrapper + "[PATH_NOT_FOUND] No f. SQLSTATE: 42K03"}, hiveerr.SparkFailed, "[PATH_NOT_FOUND] No f."},
		{
			&client.Error{Message: wrapper + "[UNRESOLVED_COLUMN] No c1. SQLSTATE: 42703; line 1\n'Project"},
			hiveerr.NotSupported, "A query that Spark cannot plan is not supported with hive.execution.engine=spark: [UNRESOLVED_COLUMN] No c1.",
		},
	} {
		if got, want := translate(t.Context(), c.err), c.code.New("%s", c.text); !hiveerr.Is(got, c.code) || got.Error() != want.Error() {
			t.Errorf("got %v\nwant %v", got, want)
		}
	}
}
