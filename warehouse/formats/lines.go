package formats

import (
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/serde"
	"github.com/skepdb/skep/warehouse/text"
)

// Lines returns the text format of a layout whose records pass through wrap, unless that is nil.
func Lines(layout format.Layout, wrap func(serde.SerDe) serde.SerDe) (*text.Format, error) {
	layout.InputFormat = TextInput
	s, err := rowSerDe(layout)
	if err != nil {
		return nil, err
	}
	if wrap != nil {
		s = wrap(s)
	}
	return text.New(layout, s)
}
