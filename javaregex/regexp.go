// Package javaregex matches the regular expressions of java.util.regex, over characters and not UTF-16 units.
//
// A pattern that is plain text or one class is searched for directly. Any other is translated for regexp2,
// which backtracks as Java does, within a time limit.
package javaregex

import (
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// matchTimeout bounds the search for one match, which some patterns make take exponential time.
const matchTimeout = 10 * time.Second

// A Regexp is a compiled pattern. Several goroutines may use it at once.
type Regexp struct {
	pattern string
	fragment
	groups  int
	names   map[string]int
	re2     string
	ascii   [utf8.RuneSelf]bool // the low part of chars
	general *regexp2.Regexp
}

// Compile returns a pattern that matches anywhere in a text, as Java's Matcher.find does.
func Compile(pattern string) (*Regexp, error) { return compile(pattern, false) }

// CompileWhole returns a pattern that matches only all of a text, as Java's Matcher.matches does.
func CompileWhole(pattern string) (*Regexp, error) { return compile(pattern, true) }

func compile(pattern string, whole bool) (*Regexp, error) {
	t := newTranslator(pattern)
	f := t.alternatives()
	if t.rest != "" {
		t.fail("unmatched closing )")
	}
	if whole {
		f = fragment{text: `\A(?:` + f.text + `)\z`}
	}
	re := &Regexp{pattern: pattern, fragment: f, groups: t.groups, names: t.names, re2: t.inRE2(f)}
	switch {
	case t.err != nil || f.literal != "":
	case f.chars != nil:
		for r := range re.ascii {
			re.ascii[r] = f.chars.contains(rune(r))
		}
	default:
		if re.general, t.err = regexp2.Compile(f.text); t.err == nil {
			re.general.MatchTimeout = matchTimeout
		}
	}
	if t.err != nil {
		return nil, fmt.Errorf("invalid regular expression %.200q: %.200s", pattern, t.err.Error())
	}
	return re, nil
}

// Groups returns the number of capturing groups.
func (re *Regexp) Groups() int { return re.groups }

// Literal returns the text that the pattern spells, or "" if it is more than plain text.
func (re *Regexp) Literal() string { return re.literal }

// RE2 returns a pattern in RE2's syntax that matches somewhere in the same texts, or "" if there is none.
// It holds no quote and no dollar sign.
func (re *Regexp) RE2() string { return re.re2 }

// Match reports whether s holds a match.
func (re *Regexp) Match(s string) (found bool, err error) {
	err = re.Each(s, func([]int) bool {
		found = true
		return false
	})
	return found, err
}

// Find returns the first match as Each describes it, or nil.
func (re *Regexp) Find(s string) (first []int, err error) {
	err = re.Each(s, func(match []int) bool {
		first = append(first, match...)
		return false
	})
	return first, err
}

type scratch struct {
	runes   []rune
	offsets []int // of each rune and of the end; empty for ASCII
	match   []int
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Each lends visit each match in turn, until it returns false. A match is the byte offsets of the start and end of
// group 0, which is all of it, and then of each capturing group; both are -1 for a group that took no part.
func (re *Regexp) Each(s string, visit func(match []int) bool) error {
	w := scratches.Get().(*scratch)
	defer scratches.Put(w)
	if re.general != nil {
		return re.backtrack(s, w, visit)
	}
	for from := 0; ; {
		start, end := re.search(s, from)
		if w.match = append(w.match[:0], start, end); start < 0 || !visit(w.match) {
			return nil
		}
		from = end
	}
}

// search finds a literal or a class.
func (re *Regexp) search(s string, from int) (start, end int) {
	if re.literal != "" {
		if i := strings.Index(s[from:], re.literal); i >= 0 {
			return from + i, from + i + len(re.literal)
		}
		return -1, -1
	}
	start = -1
	for i, r := range s[from:] {
		member := r < utf8.RuneSelf && re.ascii[r] || r >= utf8.RuneSelf && re.chars.contains(r)
		if start >= 0 && (!member || !re.run) {
			return start, from + i
		}
		if start < 0 && member {
			start = from + i
		}
	}
	return start, len(s)
}

func (re *Regexp) backtrack(s string, w *scratch, visit func([]int) bool) error {
	w.load(s)
	err := re.general.FindRunesMatches(w.runes, 0, func(view regexp2.MatchView) bool {
		w.match = w.match[:0]
		for group := range re.groups + 1 {
			switch start, length, ok := view.GroupRange(group); {
			case !ok:
				w.match = append(w.match, -1, -1)
			case len(w.offsets) == 0:
				w.match = append(w.match, start, start+length)
			default:
				w.match = append(w.match, w.offsets[start], w.offsets[start+length])
			}
		}
		return visit(w.match)
	})
	if err != nil { // The library's own error quotes the data.
		return fmt.Errorf("the regular expression %.200q backtracks too much on a value of %d bytes", re.pattern, len(s))
	}
	return nil
}

func (w *scratch) load(s string) {
	w.runes, w.offsets = w.runes[:0], w.offsets[:0]
	for _, r := range s {
		w.runes = append(w.runes, r)
	}
	if len(w.runes) < len(s) {
		for i := range s {
			w.offsets = append(w.offsets, i)
		}
		w.offsets = append(w.offsets, len(s))
	}
}
