package function

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "parse_url", Bind: matches(stringParam, stringParam, stringParam).optional(1).computed(types.String, byRow(parseURLRow)),
			Doc: "parse_url(url, part[, key]) is the HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO of a URL, or one key's value in its QUERY.",
		},
		Func{
			Name: "parse_url_tuple", Kind: Table, Bind: bindTuple(urlTupleKernel),
			Doc: "parse_url_tuple(url, part, ...) gives one row with each part that parse_url knows (c0, c1 and so on). QUERY:key is one key's value.",
		},
	)
}

func parseURLRow(args []*batch.Vector, out *batch.Vector, row int) error {
	u, ok := parseURL(args[0].Strings[row])
	switch part := args[1].Strings[row]; {
	case ok && len(args) == 2:
		out.Strings[row], ok = u.part(part)
	case ok && part == "QUERY":
		out.Strings[row], ok = u.parameter(args[2].Strings[row])
	default:
		ok = false
	}
	if !ok {
		out.SetNull(row)
	}
	return nil
}

func urlTupleKernel(args, columns []*batch.Vector) {
	for row, text := range args[0].Strings {
		u, valid := parseURL(text)
		for i, column := range columns {
			var ok bool
			if key, keyed := strings.CutPrefix(args[i+1].Strings[row], "QUERY:"); keyed {
				column.Strings[row], ok = u.parameter(key)
			} else {
				column.Strings[row], ok = u.part(key)
			}
			if !ok || !valid {
				column.SetNull(row)
			}
		}
	}
}

// A javaURL is a URL as java.net.URL splits it, which checks little and decodes nothing.
type javaURL struct {
	protocol, authority, user, host, file, path, query, ref string
	hasAuthority, hasUser, hasQuery, hasRef                 bool
}

func parseURL(s string) (u javaURL, ok bool) {
	if s = convert.Trim(s); len(s) > 4 && strings.EqualFold(s[:4], "url:") {
		s = s[4:]
	}
	u.protocol, s, ok = strings.Cut(s, ":")
	s, u.ref, u.hasRef = strings.Cut(s, "#")
	switch u.protocol = strings.ToLower(u.protocol); u.protocol {
	case "http", "https", "ftp", "file", "netdoc":
		if rest, slashes := strings.CutPrefix(s, "//"); slashes && !strings.HasPrefix(rest, "//") {
			end := strings.IndexAny(rest, "/?")
			if end < 0 {
				end = len(rest)
			}
			ok, s = u.setAuthority(rest[:end]), rest[end:]
		}
	case "mailto":
		ok, u.hasRef = s != "", false
	case "jar":
		ok = strings.Contains(s, "!/")
	default:
		return u, false
	}
	u.file = s
	u.path, u.query, u.hasQuery = strings.Cut(s, "?")
	return u, ok
}

func (u *javaURL) setAuthority(authority string) (valid bool) {
	u.authority, u.hasAuthority, u.host = authority, true, authority
	if user, host, ok := strings.Cut(authority, "@"); ok {
		if strings.Contains(host, "@") {
			u.host = ""
			return true
		}
		u.user, u.hasUser, u.host = user, true, host
	}
	var port string
	if strings.HasPrefix(u.host, "[") {
		address, rest, closed := strings.Cut(u.host[1:], "]")
		if ip, err := netip.ParseAddr(address); !closed || err != nil || !ip.Is6() || rest != "" && rest[0] != ':' {
			return false
		}
		u.host, port = u.host[:len(address)+2], strings.TrimPrefix(rest, ":")
	} else {
		u.host, port, _ = strings.Cut(u.host, ":")
	}
	if port == "" {
		return true
	}
	number, err := strconv.ParseInt(port, 10, 32)
	return err == nil && number >= -1
}

func (u *javaURL) part(name string) (string, bool) {
	switch name {
	case "PROTOCOL":
		return u.protocol, true
	case "AUTHORITY":
		return u.authority, u.hasAuthority
	case "USERINFO":
		return u.user, u.hasUser
	case "HOST":
		return u.host, true
	case "FILE":
		return u.file, true
	case "PATH":
		return u.path, true
	case "QUERY":
		return u.query, u.hasQuery
	case "REF":
		return u.ref, u.hasRef
	}
	return "", false
}

func (u *javaURL) parameter(key string) (string, bool) {
	for pair := range strings.SplitSeq(u.query, "&") {
		if value, ok := strings.CutPrefix(pair, key); ok && strings.HasPrefix(value, "=") {
			return value[1:], true
		}
	}
	return "", false
}
