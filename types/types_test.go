package types

import (
	"strings"
	"testing"
)

func TestParseGivesTheMetastoreSpelling(t *testing.T) {
	for written, want := range map[string]string{
		"INTEGER":                              "int",
		"decimal":                              "decimal(10,0)",
		"numeric( 7 )":                         "decimal(7,0)",
		"double precision":                     "double",
		"timestamp with local time zone(UTC)":  "timestamp with local time zone",
		"map< string , array<varchar(3)> >":    "map<string,array<varchar(3)>>",
		"struct<`Mixed`:char(2),b:struct<>>":   "struct<Mixed:char(2),b:struct<>>",
		"uniontype<int,decimal(38,38),binary>": "uniontype<int,decimal(38,38),binary>",
	} {
		parsed, err := Parse(written)
		if err != nil || parsed.String() != want {
			t.Errorf("Parse(%q) = %s, %v; want %s", written, parsed, err, want)
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for written, want := range map[string]string{
		"text":                                 "unknown type name",
		"decimal(39)":                          "precision out of allowed range",
		"decimal(3,4)":                         "scale must be less",
		"char(256)":                            "out of allowed range",
		"int(11)":                              "too many parameters",
		"map<int>":                             "cannot have 1 parts",
		"array<int":                            "missing >",
		"struct<a int>":                        "missing :",
		strings.Repeat("array<", MaxNesting+2): "nested more than",
	} {
		if _, err := Parse(written); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.20q) failed with %v, want %q", written, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("map<string,struct<a:decimal(10,2),b:array<uniontype<int,char(3)>>>>")
	f.Fuzz(func(t *testing.T, written string) {
		parsed, err := Parse(written)
		if err != nil {
			return
		}
		if again, err := Parse(parsed.String()); err != nil || !again.Equal(parsed) {
			t.Fatalf("%q prints as %q, which reads as %s, %v", written, parsed, again, err)
		}
	})
}
