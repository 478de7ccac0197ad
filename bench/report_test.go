package main

import (
	"strings"
	"testing"
)

func TestARunReplacesItsOwnRowsOfThePage(t *testing.T) {
	kept, old := tableLine{"Kept", "1 s", "", "9 s (9×)", "", ""}, tableLine{"Timed", "2 s", "", "8 s (4×)", "", ""}
	timed, added := tableLine{"Timed", "1 s", "", "", "", "3 s (3.00×), 2 of 3"}, tableLine{"Added", "1 s", "", "", "", ""}
	page := func(first, second figures) string {
		return "# A\n\n" + first.String() + "\nText\n\n" + second.String() + "\nEnd\n"
	}
	got, all, err := figures{added, timed}.merge(page(figures{old}, figures{kept}))
	if want := page(figures{timed}, figures{kept, added}); err != nil || got != want {
		t.Fatalf("%v\n%s", err, got)
	}
	if chart := all.chart(); strings.Count(chart, "<circle") != 2 || strings.Contains(chart, "Added") {
		t.Errorf("the chart should have a dot for each ratio, and no line without one:\n%s", chart)
	}
}

func TestORCIsCheckedAgainstDuckDBAtItsOwnScale(t *testing.T) {
	var r report
	answer := func(title, peer, cell string) {
		r.add(title, seconds, "q", peer, result{question: "SELECT n", rows: [][]string{{cell}}, answered: true})
	}
	for _, scale := range []string{"1", "10"} {
		answer("At scale "+scale+", Parquet", skep, scale)
		answer("At scale "+scale+", Parquet", duckDB, scale)
	}
	answer("At scale 1, ORC", skep, "1")
	answer("At scale 10, ORC", skep, "1")
	if r.check(); len(r.notes) != 1 || !strings.HasPrefix(r.notes[0], "At scale 10, ORC") || !r.skepFailed {
		t.Error(r.notes)
	}
}
