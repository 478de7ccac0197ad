package serde

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// Delimited is LazySimpleSerDe and its variants: values as text, with a separator byte for each level of nesting.
type Delimited struct {
	layout     format.Layout
	separators []byte
	null       string
	escaped    bool
	escape     byte
	takesRest  bool
	base64     bool
	shortBools bool
	timestamps timestampFormats

	wideSeparator string // MultiDelimitSerDe's separator of columns
	complexAsJSON bool   // DelimitedJSONSerDe
}

// NewDelimited returns LazySimpleSerDe.
func NewDelimited(layout format.Layout) (*Delimited, error) {
	d := &Delimited{
		layout:     layout,
		separators: separators(layout),
		null:       layout.Property("serialization.null.format", `\N`),
		takesRest:  layout.Flag("serialization.last.column.takes.rest", false),
		base64:     layout.Flag("hive.serialization.decode.binary.as.base64", true),
		shortBools: settings.ExtendedBooleans.Get(layout.Settings),
	}
	if escape, ok := layout.Properties["escape.delim"]; ok {
		d.escaped, d.escape = true, byteOf(escape, '\\')
	}
	for _, column := range layout.Columns {
		if err := d.checkNesting(column); err != nil {
			return nil, err
		}
	}
	var err error
	d.timestamps, err = newTimestampFormats(layout)
	return d, err
}

// NewMultiDelimited returns MultiDelimitSerDe, whose columns are separated by a string.
func NewMultiDelimited(layout format.Layout) (*Delimited, error) {
	d, err := NewDelimited(layout)
	if err != nil {
		return nil, err
	}
	if d.wideSeparator = layout.Properties["field.delim"]; d.wideSeparator == "" {
		return nil, missingProperty("field.delim")
	}
	return d, nil
}

// NewDelimitedJSON returns DelimitedJSONSerDe, which writes complex values as JSON and reads nothing.
func NewDelimitedJSON(layout format.Layout) (*Delimited, error) {
	flat := layout
	flat.Columns = nil // JSON nests without separators.
	d, err := NewDelimited(flat)
	if err != nil {
		return nil, err
	}
	d.layout, d.complexAsJSON = layout, true
	return d, nil
}

func missingProperty(name string) error {
	return hiveerr.Semantic("This table does not have serde property %q!", name)
}

const (
	extendNesting     = "hive.serialization.extend.nesting.levels"
	extendNestingMore = "hive.serialization.extend.additional.nesting.levels"
	plainLevels       = 8
	extendedLevels    = 24
)

func separators(layout format.Layout) []byte {
	all := []byte{
		byteOf(layout.Property("field.delim", layout.Properties["serialization.format"]), 1),
		// Hive 2 and its catalogs misspell the name.
		byteOf(layout.Property("collection.delim", layout.Properties["colelction.delim"]), 2),
		byteOf(layout.Properties["mapkey.delim"], 3),
	}
	for b := 4; b <= 0xFF; b++ {
		if b >= utf8.RuneSelf || b < ' ' && !slices.Contains([]byte("\t\n\f\r\x1b"), byte(b)) {
			all = append(all, byte(b))
		}
	}
	switch {
	case layout.Flag(extendNestingMore, false):
		return all
	case layout.Flag(extendNesting, false):
		return all[:extendedLevels]
	}
	return all[:plainLevels]
}

// byteOf reads a delimiter property: a signed byte in decimal, or else the low byte of its first UTF-16 unit.
func byteOf(property string, fallback byte) byte {
	if property == "" {
		return fallback
	}
	if n, err := strconv.ParseInt(property, 10, 8); err == nil {
		return byte(n)
	}
	return byte(utf16.Encode([]rune(property))[0])
}

func (d *Delimited) checkNesting(column types.Field) error {
	if levels(column.Type) < len(d.separators) {
		return nil
	}
	advice := ""
	switch len(d.separators) {
	case plainLevels:
		advice = fmt.Sprintf(". Use %s serde property for tables using LazySimpleSerde.", extendNesting)
	case extendedLevels:
		advice = fmt.Sprintf(". Use %s serde property for tables using LazySimpleSerde.", extendNestingMore)
	}
	return hiveerr.Semantic("Number of levels of nesting supported for LazySimpleSerde is %d Unable to work with level %d in column %s%s",
		len(d.separators)-1, len(d.separators), column.Name, advice)
}

// levels returns how many separators the values of a type need.
func levels(t types.T) int {
	if t.IsPrimitive() {
		return 0
	}
	deepest := 0
	for _, f := range t.Fields {
		deepest = max(deepest, levels(f.Type))
	}
	return ownLevels(t) + deepest
}

func ownLevels(t types.T) int {
	if t.Kind == types.KindMap {
		return 2
	}
	return 1
}
