package serde

import (
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/charset"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/format"
)

// CharsetName returns the character set of a layout's text.
func CharsetName(layout format.Layout) string {
	return layout.Property("serialization.encoding", "UTF-8")
}

// InCharset returns s with its records in the layout's character set.
func InCharset(s SerDe, layout format.Layout) (SerDe, error) {
	name := CharsetName(layout)
	found, err := charset.Lookup(name)
	if err != nil {
		return nil, err
	}
	if _, binary := s.(*Binary); binary || found == unicode.UTF8 {
		return s, nil
	}
	return &transcoded{s, found, name, settings.CheckTextValues.Get(layout.Settings)}, nil
}

type transcoded struct {
	inner   SerDe
	charset encoding.Encoding
	name    string
	check   bool
}

func (t *transcoded) NewDecoder(columns []int) Decoder {
	decode, decoder := t.inner.NewDecoder(columns), t.charset.NewDecoder()
	var texts arena
	var rows []string
	return func(records Records, out []*batch.Vector) error {
		texts.reset()
		rows = rows[:0]
		for _, record := range records.Rows {
			text, _, err := transform.Append(decoder, texts.bytes, []byte(record))
			if err != nil {
				return fmt.Errorf("decoding %s: %w", t.name, err)
			}
			rows = append(rows, texts.keep(text))
		}
		return decode(Records{Rows: rows, ValidUTF8: true}, out)
	}
}

func (t *transcoded) NewEncoder(lines bool) (Encoder, error) {
	encode, err := t.inner.NewEncoder(lines)
	encoder := t.charset.NewEncoder()
	var record []byte
	return func(dst []byte, b *batch.Batch, row int) (_ []byte, err error) {
		if record, err = encode(record[:0], b, row); err != nil {
			return nil, err
		}
		for {
			encoded, n, err := transform.Append(encoder, dst, record)
			if err == nil {
				return encoded, nil
			}
			r, size := utf8.DecodeRune(record[n:])
			if t.check || r == '?' || size == 0 {
				return nil, hiveerr.UnwritableValue.New("the value would not read back: %s has no %q (SET %s=false writes ? as Hive does)",
					t.name, r, settings.CheckTextValues.Name)
			}
			record = append(append(record[:n], '?'), record[n+size:]...)
		}
	}, err
}
