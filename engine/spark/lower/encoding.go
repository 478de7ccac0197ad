package lower

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/types"
)

func init() {
	const (
		key       = "CAST($2 AS BINARY)"
		validKey  = "octet_length($2) IN (16, 24, 32)"
		firstByte = "CAST(CAST(conv(hex(substring(CAST($1 AS BINARY), 1, 1)), 16, 10) AS INT) AS TINYINT)"
	)
	register(map[string]rule{
		"ascii":       is("IF($1 = '', 0, " + firstByte + ")"),
		"chr":         chr,
		"hex":         is("hex($1)"),
		"unhex":       is("unhex($1)"),
		"bin":         is("bin($1)"),
		"conv":        is("IF($1 = '', NULL, conv(IF(startswith($1, ' '), '0', rtrim($1)), $2, $3))"),
		"base64":      is("translate(base64($1), " + Quote("\r\n") + ", '')"),
		"unbase64":    unbase64,
		"encode":      inCharset("IF(decode(encode($*), $2) <> $1, %s, encode($*))"),
		"decode":      inCharset("IF(contains(decode($*), '\uFFFD') AND NOT ($2 ILIKE 'UTF-8' AND is_valid_utf8(CAST($1 AS STRING))), %s, decode($*))"),
		"crc32":       is("crc32(CAST($1 AS BINARY))"),
		"md5":         is("md5(CAST($1 AS BINARY))"),
		"sha1":        is("sha1(CAST($1 AS BINARY))"),
		"sha2":        is("IF($2 = 1, sha1(CAST($1 AS BINARY)), sha2(CAST($1 AS BINARY), $2))"),
		"aes_encrypt": is("IF(" + validKey + ", aes_encrypt(CAST($1 AS BINARY), " + key + ", 'ECB', 'PKCS'), NULL)"),
		"aes_decrypt": is("IF(" + validKey + ", try_aes_decrypt($1, " + key + ", 'ECB', 'PKCS'), NULL)"),
		"uuid":        is("uuid()"),
	})
}

// chr narrows its code to a short, as Hive does.
func chr(c *call) string {
	code := "$1"
	if c.typeOf(0).IsFloating() {
		code = cast(code, types.Int)
	}
	return c.sql("IF($1 < 0 OR CAST(" + code + " AS SMALLINT) < 0, '', chr(" + code + "))")
}

// unbase64 skips what is no digit, and a last digit that stands alone.
func unbase64(c *call) string {
	digits := "regexp_replace(translate(" + c.args[0] + ", '-_', '+/'), '(?s)=.*|[^A-Za-z0-9+/]', '')"
	return c.fill("unbase64(left($1, length($1) - IF(length($1) % 4 = 1, 1, 0)))", digits)
}

// charsets are those that every Java has, and in which Go's tables are the same.
var charsets = []string{"US-ASCII", "ISO-8859-1", "UTF-8", "UTF-16BE", "UTF-16LE", "UTF-16"}

// inCharset fills a template whose %s is the failure for a value that does not convert.
func inCharset(template string) rule {
	return func(c *call) string {
		name, _ := c.text(1)
		if !slices.Contains(charsets, strings.ToUpper(name)) {
			return c.unsupported("in a character set other than the constants %s", list(charsets))
		}
		return c.sql(strings.Replace(template, "%s", fail(c.Name+": a value is not valid in "+name), 1))
	}
}
