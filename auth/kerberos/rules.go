package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A rule gives a principal's local name, if it applies to the principal.
type rule func(parts []string, realm string) (string, bool)

var (
	// RULE:[parts:format](filter)s/pattern/replacement/g/L, where all after the brackets is optional.
	ruleSyntax = regexp.MustCompile(`^RULE:\[(\d+):([^\]]*)\](?:\((.*?)\))?(?:s/([^/]*)/([^/]*)/(g)?)?/?(L)?$`)
	reference  = regexp.MustCompile(`\$\d`)
)

func parseRules(texts []string, defaultRealm string) ([]rule, error) {
	if len(texts) == 0 {
		texts = []string{"DEFAULT"}
	}
	var rules []rule
	for _, text := range texts {
		if text == "DEFAULT" {
			rules = append(rules, func(parts []string, realm string) (string, bool) { return parts[0], realm == defaultRealm })
			continue
		}
		parsed, err := parseRule(text)
		if err != nil {
			return nil, fmt.Errorf("invalid auth_to_local rule %q: %w", text, err)
		}
		rules = append(rules, parsed)
	}
	return rules, nil
}

func parseRule(text string) (rule, error) {
	m := ruleSyntax.FindStringSubmatch(text)
	if m == nil {
		return nil, errors.New("expected DEFAULT or RULE:[n:format](filter)s/pattern/replacement/")
	}
	count, format, everywhere, lower := m[1], m[2], m[6] != "", m[7] != ""
	filter, err := regexp.Compile("^(?:" + cmp.Or(m[3], ".*") + ")$")
	if err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile(m[4])
	if err != nil {
		return nil, err
	}
	replacement := reference.ReplaceAllStringFunc(m[5], func(r string) string { return "${" + r[1:] + "}" })
	return func(parts []string, realm string) (string, bool) {
		fields := append([]string{realm}, parts...)
		name := reference.ReplaceAllStringFunc(format, func(r string) string {
			if i := int(r[1] - '0'); i < len(fields) {
				return fields[i]
			}
			return r
		})
		if strconv.Itoa(len(parts)) != count || !filter.MatchString(name) {
			return "", false
		}
		if everywhere {
			name = pattern.ReplaceAllString(name, replacement)
		} else if at := pattern.FindStringSubmatchIndex(name); at != nil {
			name = name[:at[0]] + string(pattern.ExpandString(nil, replacement, name, at)) + name[at[1]:]
		}
		if lower {
			name = strings.ToLower(name)
		}
		return name, true
	}, nil
}

// localName applies the first rule that fits. A separator inside a part could pass for another realm's name.
func localName(rules []rule, parts []string, realm string) (string, error) {
	if len(parts) > 0 && !strings.ContainsAny(strings.Join(parts, ""), "/@") {
		for _, apply := range rules {
			if name, ok := apply(parts, realm); ok && name != "" && !strings.ContainsAny(name, "/@") {
				return name, nil
			} else if ok {
				break
			}
		}
	}
	return "", fmt.Errorf("no auth_to_local rule gives %q a plain user name", principalName(parts, realm))
}
