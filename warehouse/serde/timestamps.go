package serde

import (
	"regexp"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/convert/datepattern"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
)

// timestampFormats are the spellings that the property timestamp.formats adds to the usual one.
type timestampFormats struct {
	millis   bool
	patterns []timestampPattern
}

type timestampPattern struct {
	*datepattern.Modern
	hasOffset bool
}

// offsetLetter matches a pattern that has a field for an offset, outside its quoted text.
var offsetLetter = regexp.MustCompile(`^([^']|'[^']*')*[XxZO]`)

var namedFormats = map[string][]string{
	"iso8601": {"uuuu-MM-dd'T'HH:mm:ss[.SSSSSSSSS][.SSSSSS][.SSS][.SS][.S]XXX"},
	"rfc1123": {"[EEE, ]d MMM uuuu HH:mm[:ss] 'GMT'", "[EEE, ]d MMM uuuu HH:mm[:ss] xx"},
}

func newTimestampFormats(layout format.Layout) (f timestampFormats, _ error) {
	const escapedComma = "\x00"
	list := strings.ReplaceAll(layout.Properties["timestamp.formats"], `\,`, escapedComma)
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		texts, named := namedFormats[item]
		if item == "millis" {
			f.millis = true
		} else if !named {
			texts = []string{strings.ReplaceAll(item, escapedComma, ",")}
		}
		for _, text := range texts {
			pattern, err := datepattern.CompileModern(text)
			if err != nil {
				return f, hiveerr.Semantic("timestamp.formats holds an invalid pattern, %q: %v", text, err)
			}
			f.patterns = append(f.patterns, timestampPattern{pattern, offsetLetter.MatchString(text)})
		}
	}
	return f, nil
}

func (f timestampFormats) parse(s string) (batch.Time, bool) {
	if f.millis {
		const places = 19 // enough that rounding to them never reaches the milliseconds
		if d, ok := convert.ParseDecimal(s, 2*places, places); ok {
			d, _ = convert.Shift(d, -places, convert.Down)
			millis, ok := convert.Int64(d)
			return convert.TimeOf(millis, 1000), ok
		}
	}
	for _, pattern := range f.patterns {
		if t, ok := pattern.ParseTimestamp(s); ok {
			return t, true
		}
	}
	return convert.ParseStrictTimestamp(s)
}

func (f timestampFormats) parseInstant(s string, zone *time.Location) (batch.Time, bool) {
	for _, pattern := range f.patterns {
		t, ok := pattern.Parse(s, datepattern.Smart, zone)
		if pattern.hasOffset {
			t, ok = pattern.ParseTimestamp(s)
		}
		if ok {
			return t, true
		}
	}
	return convert.ParseTimestampTZ(s, zone)
}
