package function

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"io"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	for _, args := range []string{"(string)", "(string,string)"} {
		staticMethods["java.net.URLDecoder.decode"+args] = returning(types.String, decodeURL)
		staticMethods["java.net.URLEncoder.encode"+args] = returning(types.String, encodeURL)
	}
	for name, newHash := range map[string]func() hash.Hash{
		"md5": md5.New, "sha": sha1.New, "sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
	} {
		digest := returning(types.String, func(i *invocation) string {
			h := newHash()
			_, _ = io.WriteString(h, i.text(0)) // A hash takes every write.
			return hex.EncodeToString(h.Sum(nil))
		})
		method := "org.apache.commons.codec.digest.DigestUtils." + name + "Hex"
		staticMethods[method+"(string)"], staticMethods[method+"(binary)"] = digest, digest
	}
	// Hive calls an instance method on a new object.
	staticMethods["java.lang.String.isEmpty()"] = returning(types.Boolean, func(*invocation) bool { return true })
	declareStringMethods()
}

func declareStringMethods() {
	declare := func(method string, m javaMethod) { instanceMethods["string."+method] = m }
	for name, f := range map[string]func(string) string{"toUpperCase": upperText, "toLowerCase": lowerText, "trim": convert.Trim} {
		declare(name+"()", returning(types.String, func(i *invocation) string { return f(i.text(0)) }))
	}
	for name, f := range map[string]func(a, b string) bool{
		"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix,
		"equalsIgnoreCase": strings.EqualFold, "equals": func(a, b string) bool { return a == b },
	} {
		declare(name+"(string)", returning(types.Boolean, func(i *invocation) bool { return f(i.text(0), i.text(1)) }))
	}
	for name, f := range map[string]func(a, b string) int{"indexOf": strings.Index, "lastIndexOf": strings.LastIndex} {
		declare(name+"(string)", returning(types.Int, func(i *invocation) int64 {
			if at := f(i.text(0), i.text(1)); at >= 0 {
				return utf16Length(i.text(0)[:at])
			}
			return -1
		}))
	}
	declare("length()", returning(types.Int, func(i *invocation) int64 { return utf16Length(i.text(0)) }))
	declare("isEmpty()", returning(types.Boolean, func(i *invocation) bool { return i.text(0) == "" }))
	declare("getBytes()", returning(types.Binary, func(i *invocation) string { return i.text(0) }))
	declare("concat(string)", returning(types.String, func(i *invocation) string { return i.text(0) + i.text(1) }))
	declare("replace(string,string)", returning(types.String, func(i *invocation) string { return strings.ReplaceAll(i.text(0), i.text(1), i.text(2)) }))
	declare("substring(int)", returning(types.String, javaSubstring))
	declare("substring(int,int)", returning(types.String, javaSubstring))
}

func utf16Length(s string) (n int64) {
	for _, r := range s {
		n += int64(utf16.RuneLen(r))
	}
	return n
}

func javaSubstring(i *invocation) string {
	s := i.text(0)
	size := int(utf16Length(s))
	from, to := int(i.integer(1)), intOr(i.args, 2, i.row, size)
	switch {
	case !i.require(from >= 0 && from <= to && to <= size):
		return ""
	case size == len(s):
		return s[from:to]
	}
	return string(utf16.Decode(utf16.Encode([]rune(s))[from:to]))
}

// urlCharset returns the character set of a URL's escapes, or nil if the call throws.
func urlCharset(i *invocation) *charsetState {
	if len(i.args) == 1 || strings.EqualFold(i.text(1), "UTF-8") {
		return &charsetState{isUTF8: true}
	}
	set, err := newCharsetState(i.text(1))
	if !i.require(err == nil) {
		return nil
	}
	return set
}

var (
	escapedRun = regexp.MustCompile(`(%[[:xdigit:]]{2})+`)
	unsafeRun  = regexp.MustCompile(`[^-\w.* ]+`)
)

func decodeURL(i *invocation) string {
	set := urlCharset(i)
	decoded, err := url.QueryUnescape(i.text(0))
	switch {
	case !i.require(err == nil && set != nil):
		return ""
	case set.isUTF8:
		return convert.ValidText(decoded)
	}
	return escapedRun.ReplaceAllStringFunc(strings.ReplaceAll(i.text(0), "+", " "), func(run string) string {
		data, _ := url.QueryUnescape(run)
		text, _ := appendDecoded(nil, set, data)
		return string(text)
	})
}

func encodeURL(i *invocation) string {
	const digits = "0123456789ABCDEF"
	set := urlCharset(i)
	if set == nil {
		return ""
	}
	return strings.ReplaceAll(unsafeRun.ReplaceAllStringFunc(i.text(0), func(run string) string {
		data, _ := appendEncoded(nil, set, run)
		escaped := make([]byte, 0, 3*len(data))
		for _, b := range data {
			escaped = append(escaped, '%', digits[b>>4], digits[b&0xf])
		}
		return string(escaped)
	}), " ", "+")
}
