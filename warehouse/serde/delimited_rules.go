package serde

import (
	"slices"
	"unicode/utf8"

	"github.com/skepdb/skep/types"
)

// Rules are how a Delimited cuts a record into cells, for a reader outside this process that works on decoded text.
type Rules struct {
	Separators []byte // one for each level of nesting
	Null       string
	Escaped    bool
	Escape     byte
	TakesRest  bool
}

// Rules returns the SerDe's rules. obstacle, unless empty, names what they leave out of a column of the type.
func (d *Delimited) Rules(t types.T) (_ Rules, obstacle string) {
	switch {
	case d.wideSeparator != "" || d.complexAsJSON:
		obstacle = "the SerDe " + d.layout.SerDe
	case slices.Max(d.separators[:levels(t)+1]) >= utf8.RuneSelf || d.escape >= utf8.RuneSelf:
		obstacle = "text with a delimiter that is not ASCII"
	case d.escaped && d.takesRest:
		obstacle = "escaped text whose last column takes the rest"
	case d.escaped && (d.escape == 'n' || d.escape == 'r' || slices.Contains(d.separators, d.escape)):
		obstacle = "text that is escaped by a delimiter or by a letter"
	case t.Contains(types.KindBinary):
		obstacle = "a binary column in text"
	case t.Contains(types.KindBoolean) && d.shortBools:
		obstacle = "hive.lazysimple.extended_boolean_literal"
	case (t.Contains(types.KindTimestamp) || t.Contains(types.KindTimestampTZ)) && (d.timestamps.millis || d.timestamps.patterns != nil):
		obstacle = "timestamp.formats"
	}
	return Rules{d.separators, d.null, d.escaped, d.escape, d.takesRest}, obstacle
}
