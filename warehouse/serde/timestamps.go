package serde

import (
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/warehouse/format"
)

type timestampFormats struct{}

func newTimestampFormats(layout format.Layout) (timestampFormats, error) {
	if _, ok := layout.Properties["timestamp.formats"]; ok {
		return timestampFormats{}, hiveerr.Unsupported("timestamp.formats")
	}
	return timestampFormats{}, nil
}

func (timestampFormats) parse(s string) (batch.Time, bool) { return convert.ParseStrictTimestamp(s) }

func (timestampFormats) parseInstant(s string, zone *time.Location) (batch.Time, bool) {
	return convert.ParseTimestampTZ(s, zone)
}
