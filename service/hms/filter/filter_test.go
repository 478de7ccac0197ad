package filter

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/warehouse"
)

var rows = [][]string{
	{"a-02", "9", "2024-01-09"}, {"b.c", "10", "2024-01-10"}, {"it's", "-1", "2024-02-01"},
	{warehouse.DefaultPartition, warehouse.DefaultPartition, warehouse.DefaultPartition},
}

func resolve(name string) (Key, error) {
	at := slices.Index([]string{"s", "n", "date"}, name)
	if at < 0 {
		return Key{}, errors.New("no such key")
	}
	return Key{at, Kind(at)}, nil
}

// outcomes have a digit for each row that matches, or the start of an error.
var outcomes = map[string]string{
	"":                               "0123",
	`s = "it's" OR 'b.c' = s`:        "12",
	"n > 9":                          "1",
	"9 >= `n`":                       "02",
	"n <> 9 and n != '-1'":           "1",
	"n = 9 or n = 10 and s = 'none'": "0",
	"(n = 9 or n = 10) and s > 'b'":  "1",
	"(n) in (-1, 10)":                "12",
	"(n) not in (-1, 10)":            "0",
	"n between -1 and 9":             "02",
	"n not between 0 and 9":          "12",
	"date > 2024-1-9":                "12",
	"date <= DATE '2024-01-10'":      "01",
	`s like ".*-02"`:                 "0",
	`s like "%-0_"`:                  "0",
	`s like "a..2"`:                  "",
	"s != 'b.c'":                     "023",

	"(struct(s, n)) in (const struct('b.c', 10), const struct('a-02', 1))":     "1",
	"(struct(s, n)) not in (const struct('b.c', 10), const struct('a-02', 1))": "023",

	"x = 1":                          "no such key",
	"s = 1":                          "1 is compared with a key that is not an integer",
	"n = 'a'":                        "'a' is compared with a key that is an integer",
	"(n = 1":                         "the filter ends where ) belongs",
	"n = 1; drop table t":            "; stands where the end belongs",
	"s = 'open":                      "' stands where a value belongs",
	strings.Repeat("(", 2*maxDepth):  "the filter nests deeper",
	strings.Repeat(" ", 2*maxLength): "the filter is over the limit",
}

func TestOutcomes(t *testing.T) {
	for text, want := range outcomes {
		f, err := Parse(text, resolve)
		if err != nil {
			if len(want) <= len(rows) || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%.80s: %v", text, err)
			}
			continue
		}
		var got []byte
		for i, row := range rows {
			if f.Match(row) {
				got = append(got, '0'+byte(i))
			}
		}
		if string(got) != want {
			t.Errorf("%.80s: got rows %s, want %s", text, got, want)
		}
	}
}

// FuzzParse also checks that pinned values lose no match.
func FuzzParse(f *testing.F) {
	for text := range outcomes {
		f.Add(text[:min(len(text), 200)])
	}
	f.Add("s = 'b.c' and (date = 2024-01-10 and n > 0)")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Parse(text, resolve)
		if err != nil {
			return
		}
		for _, row := range rows {
			pinned := slices.Clone(row)
			if Pin(parsed, pinned); parsed.Match(row) && !slices.Equal(pinned, row) {
				t.Errorf("%q matches, but %q is pinned", row, pinned)
			}
		}
	})
}
