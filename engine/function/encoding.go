package function

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/charset"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	integer := param{"an integer", types.T.IsInteger, castTo(types.BigInt)}
	register(
		Func{
			Name: "ascii", Doc: "ascii(s) is the first byte of s as a signed number, or 0 if s is empty.",
			Bind: matches(stringParam).computed(types.Int, monadic(func(s string) (int64, bool) {
				if s == "" {
					return 0, true
				}
				return int64(int8(s[0])), true
			})),
		},
		Func{
			Name: "chr", Bind: matches(integer.or(implicitParam(types.Double))).computed(types.String, building(appendChr)),
			Doc: "chr(n) is the Latin-1 character whose code is n modulo 256, or the empty string for a negative n.",
		},
		Func{
			Name: "hex", Bind: matches(integer.or(binaryParam).or(stringParam)).then(bindHex),
			Doc: "hex(x) writes an integer, or the bytes of a string or binary, in hexadecimal.",
		},
		Func{
			Name: "unhex", Bind: matches(stringParam).computed(types.Binary, building(appendUnhexed)),
			Doc: "unhex(s) is the bytes that hexadecimal digits stand for, or NULL if s holds anything else.",
		},
		Func{
			Name: "base64", Doc: "base64(binary) writes bytes in Base64, on one line.",
			Bind: matches(implicitParam(types.Binary)).lowered(types.String, "to_base64($1)"),
		},
		Func{
			Name: "unbase64", Doc: "unbase64(s) reads Base64 in its standard or URL form, and skips other characters.",
			Bind: matches(stringParam).computed(types.Binary, buildingFrom(appendUnbase64)),
		},
		Func{
			Name: "encode", Bind: takes(textParam, textParam).then(bindCharset(types.Binary, appendEncoded)),
			Doc: "encode(s, charset) is the bytes of s in a character set, such as UTF-8, UTF-16 or ISO-8859-1.",
		},
		Func{
			Name: "decode", Bind: takes(implicitParam(types.Binary), textParam).then(bindCharset(types.String, appendDecoded)),
			Doc: "decode(binary, charset) reads bytes as text in a character set.",
		},
		Func{
			Name: "deserialize", Bind: takes(textParam, textParam).vagueCount().computed(types.String, building(appendDeserialized)),
			Doc: "deserialize(message, format) is the plain text of a metastore event's message, whose format is json-0.2 or gzip(json-2.0).",
		},
	)
}

func appendChr(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
	var n int64
	if args[0].Type.IsInteger() {
		n = args[0].Ints[row]
	} else if n = convert.FloatToInt(args[0].Floats[row], types.KindInt); args[0].Floats[row] < 0 {
		n = -1
	}
	if n < 0 || int16(n) < 0 { // Hive narrows the code to a short.
		return dst, nil
	}
	return utf8.AppendRune(dst, rune(n%256)), nil
}

func bindHex(c *Call) (Binding, error) {
	if !c.Args[0].IsInteger() {
		return Binding{Result: types.String, DuckDB: "hex($1)"}, nil
	}
	return Binding{Result: types.String, Kernel: building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
		start := len(dst)
		dst = strconv.AppendUint(dst, uint64(args[0].Ints[row]), 16)
		for i := start; i < len(dst); i++ {
			if dst[i] >= 'a' {
				dst[i] -= 'a' - 'A'
			}
		}
		return dst, nil
	})}, nil
}

func appendUnhexed(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
	digits := args[0].Strings[row]
	if len(digits)%2 == 1 {
		digits = "0" + digits
	}
	dst, err := hex.AppendDecode(dst, []byte(digits))
	if err != nil {
		return nil, errNoValue
	}
	return dst, nil
}

func appendUnbase64(dst []byte, s string) []byte {
	s, _, _ = strings.Cut(s, "=")
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '-':
			return '+'
		case r == '_':
			return '/'
		case r == '+' || r >= '/' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z':
			return r
		}
		return -1
	}, s)
	dst, _ = base64.RawStdEncoding.AppendDecode(dst, []byte(s)) // Only a last digit on its own is at fault, and is dropped.
	return dst
}

// A transcoder appends s in or from a character set, and reports whether all of it had a place there.
type transcoder func(dst []byte, set *charsetState, s string) ([]byte, bool)

// A charsetState is what one batch of rows needs of a character set.
type charsetState struct {
	isUTF8           bool
	encoder, decoder transform.Transformer
	input            []byte
}

func newCharsetState(name string) (*charsetState, error) {
	set, err := charset.Lookup(name)
	if err != nil {
		return nil, err
	}
	return &charsetState{isUTF8: set == unicode.UTF8, encoder: set.NewEncoder(), decoder: set.NewDecoder()}, nil
}

// bindCharset follows Hive: what does not convert is an error under a constant character set, and is replaced otherwise.
func bindCharset(result types.T, transcode transcoder) func(*Call) (Binding, error) {
	return func(c *Call) (Binding, error) {
		set, name := prepareArg(c, 1, charset.Lookup), c.Name
		states := &prepared[*charsetState]{arg: 1, prepare: newCharsetState}
		if set.err != nil {
			return Binding{}, wrongArguments("%s: unknown character set", name)
		}
		return Binding{Result: result, Kernel: states.building(func(dst []byte, e *charsetState, args []*batch.Vector, row int) ([]byte, error) {
			dst, whole := transcode(dst, e, args[0].Strings[row])
			if !whole && set.constant {
				return nil, fmt.Errorf("%s: a value is not valid in %s", name, args[1].Strings[row])
			}
			return dst, nil
		})}, nil
	}
}

func appendEncoded(dst []byte, set *charsetState, s string) ([]byte, bool) {
	if set.isUTF8 || s == "" {
		return append(dst, s...), true
	}
	set.input, dst = append(set.input[:0], s...), slices.Grow(dst, 1)
	for text, whole := set.input, true; ; whole = false {
		var n int
		var err error
		if dst, n, err = transform.Append(set.encoder, dst, text); err == nil {
			return dst, whole
		}
		_, size := utf8.DecodeRune(text[n:])
		dst, text = append(dst, '?'), text[n+size:]
	}
}

func appendDecoded(dst []byte, set *charsetState, data string) ([]byte, bool) {
	if set.isUTF8 {
		return append(dst, convert.ValidText(data)...), utf8.ValidString(data)
	}
	set.input = append(set.input[:0], data...)
	longer, _, err := transform.Append(set.decoder, slices.Grow(dst, 1), set.input) // Alone, it would grow dst a value at a time.
	return longer, err == nil && !bytes.Contains(longer[len(dst):], []byte(string(utf8.RuneError)))
}

func appendDeserialized(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
	message, format := args[0].Strings[row], strings.ToLower(args[1].Strings[row])
	if format == "json-0.2" {
		return append(dst, message...), nil
	}
	if format != "gzip(json-2.0)" && format != "gzip" {
		return nil, fmt.Errorf("deserialize: unknown message format %.60q", format)
	}
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(message)))
	if err != nil {
		return nil, fmt.Errorf("deserialize: %w", err)
	}
	text, err := io.ReadAll(io.LimitReader(unzipped, maxBuiltText+1))
	return append(dst, convert.ValidText(string(text))...), err
}
