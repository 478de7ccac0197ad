package javaregex

import (
	"errors"
	"fmt"
	"strings"
)

// AppendSplit appends the parts of s between matches, as Java's String.split does: with a positive limit at most that
// many, and with a limit of 0 not the empty ones at the end.
func (re *Regexp) AppendSplit(dst []string, s string, limit int) ([]string, error) {
	first, from := len(dst), 0
	err := re.Each(s, func(match []int) bool {
		if len(dst)-first == limit-1 {
			return false
		}
		if match[1] > 0 {
			dst, from = append(dst, s[from:match[0]]), match[1]
		}
		return true
	})
	dst = append(dst, s[from:])
	for limit == 0 && from > 0 && len(dst) > first && dst[len(dst)-1] == "" {
		dst = dst[:len(dst)-1]
	}
	return dst, err
}

// ErrTooLong is AppendReplaced's refusal to pass its limit.
var ErrTooLong = errors.New("the result of a replacement is too long")

// AppendReplaced appends s with each match replaced, as long as dst stays within a limit. In the replacement, $1 and
// ${name} are groups, and a backslash takes the next character as it is.
func (re *Regexp) AppendReplaced(dst []byte, s, replacement string, limit int) ([]byte, error) {
	var from int
	var fault error
	err := re.Each(s, func(match []int) bool {
		dst, fault = re.appendExpanded(append(dst, s[from:match[0]]...), s, match, replacement, limit)
		from = match[1]
		return fault == nil
	})
	return append(dst, s[from:]...), errors.Join(err, fault)
}

func (re *Regexp) appendExpanded(dst []byte, s string, match []int, replacement string, limit int) ([]byte, error) {
	for rest := replacement; rest != ""; {
		if len(dst) > limit {
			return nil, ErrTooLong
		}
		c := rest[0]
		switch rest = rest[1:]; {
		case c == '$':
			var group int
			if group, rest = re.reference(rest); group < 0 || group > re.groups {
				return nil, fmt.Errorf("illegal group reference in the replacement %.200q", replacement)
			}
			if start := match[2*group]; start >= 0 {
				dst = append(dst, s[start:match[2*group+1]]...)
			}
		case c != '\\':
			dst = append(dst, c)
		case rest == "":
			return nil, fmt.Errorf("the replacement %.200q ends in a backslash", replacement)
		default:
			dst, rest = append(dst, rest[0]), rest[1:]
		}
	}
	return dst, nil
}

// reference reads the group that follows a dollar sign, or gives -1.
func (re *Regexp) reference(s string) (group int, rest string) {
	if s != "" && isDigit(rune(s[0])) {
		return groupNumber(s, re.groups)
	}
	if name, rest, ok := strings.Cut(s, "}"); ok && strings.HasPrefix(name, "{") && re.names[name[1:]] > 0 {
		return re.names[name[1:]], rest
	}
	return -1, s
}
