package datepattern

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
)

// A Modern is a pattern of java.time.format.DateTimeFormatter.
type Modern struct{ elements []element }

// An element is one piece of a Modern.
type element struct {
	kind  elementKind
	field field
	// least and most bound the digits of a number or fraction; least is also the width of a padding.
	least, most int
	sign        signStyle
	reserved    int // digits that a number leaves for the fixed-width ones that follow it
	text        string
	names       names
	offset      offsetForm
	inner       []element
}

type elementKind uint8

const (
	literalElement elementKind = iota
	numberElement
	twoDigitYear
	fractionElement
	nameElement
	offsetElement
	zoneIDElement
	shortZoneElement
	longZoneElement
	optionalElement
	paddedElement
)

type signStyle uint8

const (
	unsigned     signStyle = iota
	minusOnly              // a sign only when negative
	plusWhenLong           // also a plus when there are more digits than the least
)

const (
	maxDigits  = 18
	maxNesting = 100
)

// CompileModern reads a DateTimeFormatter pattern.
func CompileModern(pattern string) (*Modern, error) {
	runs, err := splitRuns(pattern, "[]{}#")
	if err != nil {
		return nil, err
	}
	elements, _, err := compileSection(runs, 0)
	if err != nil {
		return nil, fmt.Errorf("date pattern %q: %w", pattern, err)
	}
	return &Modern{elements}, nil
}

// compileSection compiles runs up to the bracket that closes an optional section, and returns those after it.
func compileSection(runs []run, depth int) (elements []element, rest []run, err error) {
	for len(runs) > 0 && err == nil {
		r, e := runs[0], element{}
		switch runs = runs[1:]; {
		case r.letter == ']' && depth > 0:
			return reserveDigits(elements), runs, nil
		case r.letter == '[' && depth < maxNesting:
			e.kind = optionalElement
			e.inner, runs, err = compileSection(runs, depth+1)
		case r.letter == 'p' && len(runs) > 0 && runs[0].letter != 0:
			e, err = compileRun(runs[0])
			e, runs = element{kind: paddedElement, least: r.count, inner: []element{e}}, runs[1:]
		default:
			e, err = compileRun(r)
		}
		elements = append(elements, e)
	}
	return reserveDigits(elements), nil, err
}

// reserveDigits lets yyyyMMdd be parsed: a number gives up as many digits as the fixed-width ones after it need.
func reserveDigits(elements []element) []element {
	following := 0
	for i, e := range slices.Backward(elements) {
		elements[i].reserved = following
		if e.kind >= numberElement && e.kind <= fractionElement && e.least == e.most {
			following += e.most
		} else {
			following = 0
		}
	}
	return elements
}

// mostLetters says how often each letter may be repeated.
var mostLetters = map[byte]int{
	'G': 5, 'u': 19, 'y': 19, 'Y': 19, 'g': 19, 'Q': 5, 'q': 5, 'M': 5, 'L': 5, 'w': 2, 'W': 1, 'd': 2, 'D': 3, 'F': 1,
	'E': 5, 'e': 5, 'c': 5, 'a': 1, 'H': 2, 'k': 2, 'K': 2, 'h': 2, 'm': 2, 's': 2, 'S': 9, 'A': 19, 'n': 19, 'N': 19,
	'V': 2, 'z': 4, 'O': 4, 'X': 5, 'x': 5, 'Z': 5,
}

var modernLetters = map[byte]field{
	'u': year, 'g': modifiedJulianDay, 'Q': quarter, 'q': quarter, 'F': alignedWeekday, 'e': usWeekday, 'c': usWeekday,
	'A': milliOfDay, 'n': nano, 'N': nanoOfDay,
}

func compileRun(r run) (element, error) {
	letter, count := r.letter, r.count
	switch {
	case letter == 0:
		return element{text: r.text}, nil
	case count > mostLetters[letter], letter == 'V' && count == 1, letter == 'c' && count == 2, letter == 'O' && count%3 != 1:
		return element{}, fmt.Errorf("%s has no meaning", strings.Repeat(string(letter), count))
	case letter == 'S':
		return element{kind: fractionElement, field: nano, least: count, most: count}, nil
	case strings.IndexByte("VzOXxZ", letter) >= 0:
		return zoneElement(letter, count), nil
	case strings.IndexByte("GEaB", letter) >= 0, count >= 3 && strings.IndexByte("QqMLec", letter) >= 0:
		return namedElement(letter, count), nil
	}
	e := element{kind: numberElement, field: max(sharedLetters[letter], modernLetters[letter]), least: count, most: maxDigits}
	switch isYear := strings.IndexByte("uyY", letter) >= 0; {
	case isYear && count == 2:
		e.kind, e.most = twoDigitYear, 2
	case isYear && count >= 4:
		e.sign = plusWhenLong
	case isYear || letter == 'g' || count == 1:
		e.sign = minusOnly
	case strings.IndexByte("AnN", letter) < 0:
		e.most = min(mostLetters[letter], 2)
		if letter == 'D' {
			e.most = 3
		}
	}
	return e, nil
}

func namedElement(letter byte, count int) element {
	pick := func(f field, short, long, narrow names) element {
		return element{kind: nameElement, field: f, names: []names{short, long, narrow}[max(count-3, 0)]}
	}
	switch letter {
	case 'G':
		return pick(era, eraNames, names{0, []string{"Before Christ", "Anno Domini"}}, eraNames.cut(1))
	case 'Q', 'q':
		long := names{1, []string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}}
		return pick(quarter, names{1, []string{"Q1", "Q2", "Q3", "Q4"}}, long, long.cut(1))
	case 'M', 'L':
		return pick(month, monthNames.cut(3), monthNames, monthNames.cut(1))
	case 'a':
		return pick(halfDay, halfDayNames, halfDayNames, halfDayNames)
	default:
		return pick(isoWeekday, weekdayNames.cut(3), weekdayNames, weekdayNames.cut(1))
	}
}

func zoneElement(letter byte, count int) element {
	form := offsetForm{colons: count%2 == 1 && count > 1, least: min(count, 2), most: 2 + count/4}
	switch {
	case letter == 'V':
		return element{kind: zoneIDElement}
	case letter == 'z' && count < 4:
		return element{kind: shortZoneElement}
	case letter == 'z':
		return element{kind: longZoneElement}
	case letter == 'O' && count == 1:
		form = gmtForm
		form.shortHour, form.least = true, 1
	case letter == 'O', letter == 'Z' && count == 4:
		form = gmtForm
	case letter == 'Z' && count < 4:
		form = offsetForm{least: 2, most: 2}
	case letter != 'x':
		form.zero = "Z"
	}
	return element{kind: offsetElement, field: zoneOffset, offset: form}
}

// Append appends an instant as the zone's clocks show it. It reports false for a value that the pattern has no room for.
func (p *Modern) Append(dst []byte, instant batch.Time, zone *time.Location) ([]byte, bool) {
	m := momentOf(instant, zone, false)
	return appendElements(dst, p.elements, &m)
}

func appendElements(dst []byte, elements []element, m *moment) ([]byte, bool) {
	ok := true
	for i := 0; i < len(elements) && ok; i++ {
		switch e := &elements[i]; e.kind {
		case literalElement:
			dst = append(dst, e.text...)
		case numberElement:
			value := m.get(e.field)
			if e.sign == plusWhenLong && value >= pow10(min(e.least, maxDigits)) {
				dst = append(dst, '+')
			}
			dst = appendSigned(dst, value, e.least)
		case twoDigitYear:
			value := m.get(e.field)
			dst = convert.AppendPadded(dst, max(value, -value)%100, 2)
		case fractionElement:
			dst = convert.AppendPadded(dst, m.nanos/pow10(9-e.most), e.most)
		case nameElement:
			dst = append(dst, e.names.of(m.get(e.field))...)
		case offsetElement:
			dst = e.offset.append(dst, m.offset)
		case zoneIDElement:
			dst = append(dst, m.zone.String()...)
		case shortZoneElement, longZoneElement:
			dst = m.appendZoneName(dst, e.kind == longZoneElement)
		case optionalElement:
			dst, ok = appendElements(dst, e.inner, m)
		case paddedElement:
			start := len(dst)
			dst, _ = appendElements(dst, e.inner, m)
			spaces := e.least - (len(dst) - start)
			dst, ok = slices.Insert(dst, start, []byte(strings.Repeat(" ", max(spaces, 0)))...), spaces >= 0
		}
	}
	return dst, ok
}
