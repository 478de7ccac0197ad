package text

import "github.com/skepdb/skep/warehouse/serde"

// Plain returns the SerDe and the count of header lines, if the files are lines of UTF-8 with no footer.
func (f *Format) Plain() (_ *serde.Delimited, header int, ok bool) {
	delimited, ok := f.serde.(*serde.Delimited)
	return delimited, f.header, ok && f.footer == 0 && f.delimiter == nil && f.utf16 == nil
}
