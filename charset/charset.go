// Package charset finds character sets by the names that Java knows them by.
package charset

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/skepdb/skep/hiveerr"
)

// Lookup returns the named character set.
func Lookup(name string) (encoding.Encoding, error) {
	if strings.EqualFold(name, "ascii") { // To a browser, this is windows-1252.
		name = "US-ASCII"
	}
	found, err := ianaindex.IANA.Encoding(name)
	if found == nil { // Java also knows many of the names that only browsers use, such as utf8 and cp1252.
		found, err = htmlindex.Get(strings.ReplaceAll(name, "_", "-"))
	}
	if err != nil {
		return nil, hiveerr.Unsupported("The character set %q", name)
	}
	return found, nil
}
