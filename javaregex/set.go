package javaregex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type interval struct{ lo, hi rune }

// A set is characters as intervals that are sorted and do not touch.
type set []interval

// setOf takes the ends of each interval in turn.
func setOf(ends ...rune) set {
	var s set
	for pair := range slices.Chunk(ends, 2) {
		s = append(s, interval{pair[0], pair[1]})
	}
	return s.union(nil)
}

func setOfTables(tables ...*unicode.RangeTable) set {
	var s set
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			s = append(s, interval{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			s = append(s, interval{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return s.union(nil)
}

// union also takes intervals that are in no order.
func (s set) union(t set) set {
	all := slices.Concat(s, t)
	slices.SortFunc(all, func(a, b interval) int { return cmp.Compare(a.lo, b.lo) })
	merged := all[:0]
	for _, next := range all {
		if last := len(merged) - 1; last >= 0 && next.lo <= merged[last].hi+1 {
			merged[last].hi = max(merged[last].hi, next.hi)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (s set) complement() set {
	var gaps set
	var from rune
	for _, next := range s {
		if next.lo > from {
			gaps = append(gaps, interval{from, next.lo - 1})
		}
		from = next.hi + 1
	}
	if from <= unicode.MaxRune {
		gaps = append(gaps, interval{from, unicode.MaxRune})
	}
	return gaps
}

func (s set) minus(t set) set { return s.complement().union(t).complement() }

func (s set) contains(r rune) bool {
	i, _ := slices.BinarySearchFunc(s, r, func(in interval, r rune) int { return cmp.Compare(in.hi, r) })
	return i < len(s) && s[i].lo <= r
}

// lastCased is the highest character that has another case.
const lastCased = 0x1e943

// folded adds the other cases of the characters up to a limit.
func (s set) folded(limit rune) set {
	var others set
	for _, in := range s {
		for r := in.lo; r <= min(in.hi, limit); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				if other <= limit {
					others = append(others, interval{other, other})
				}
			}
		}
	}
	return s.union(others)
}

// String spells the set as Go, RE2 and regexp2 all read it, with no character that is special in SQL.
func (s set) String() string {
	switch {
	case len(s) == 0:
		return `[^\x00-\x{10ffff}]`
	case len(s) == 1 && s[0].lo == s[0].hi:
		return spell(s[0].lo)
	}
	var b strings.Builder
	b.WriteByte('[')
	if gaps := s.complement(); len(gaps) > 0 && len(gaps) < len(s) {
		s = gaps
		b.WriteByte('^')
	}
	for _, in := range s {
		b.WriteString(spell(in.lo))
		if in.hi > in.lo {
			b.WriteString("-" + spell(in.hi))
		}
	}
	return b.String() + "]"
}

func spell(r rune) string {
	if isASCIILetter(r) || isDigit(r) {
		return string(r)
	}
	return fmt.Sprintf(`\x{%x}`, r)
}

func isASCIILetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }
