package datepattern

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Piece describes one part of a pattern, for an engine that must print and read times by its own means.
type Piece struct {
	Field Field
	Text  string // of a Literal
	// A number is taken modulo Modulus unless that is 0, and padded to Width. With Plus, a longer one has a sign.
	Width   int
	Modulus int64
	Plus    bool
	// Names stand for the values from First on.
	Names []string
	First int64
	// Offset prints a ZoneOffset, which counts seconds.
	Offset func(seconds int64) string
	// Syntax is a Java regular expression for the text that parsing takes, or is empty if none describes it.
	Syntax string
}

// A Field is what a Piece shows.
type Field = field

// The fields that a Piece may show. A Fraction has the first Width digits of the second's.
const (
	Literal            = noField
	Era                = era
	Year               = year
	YearOfEra          = yearOfEra
	Quarter            = quarter
	Month              = month
	DayOfMonth         = dayOfMonth
	DayOfYear          = dayOfYear
	ISOWeekday         = isoWeekday
	USWeekday          = usWeekday
	WeekYear           = weekYear
	WeekOfYear         = weekOfYear
	ISOWeekYear        = isoWeekYear
	ISOWeek            = isoWeek
	WeekOfMonth        = weekOfMonth
	AlignedWeekOfYear  = alignedWeekOfYear
	AlignedWeekOfMonth = alignedWeekOfMonth
	HalfDay            = halfDay
	Hour               = hour
	HourFrom1          = hourFrom1
	HourOfHalfDay      = hourOfHalfDay
	HourOfHalfDayFrom1 = hourOfHalfDayFrom1
	Minute             = minute
	Second             = second
	SecondOfDay        = secondOfDay
	Milli              = milli
	Fraction           = nano
	ZoneOffset         = zoneOffset
)

func literalPiece(text string) Piece {
	return Piece{Text: text, Syntax: "(?iu:" + regexp.QuoteMeta(text) + ")"}
}

func namedPiece(f field, n names) Piece {
	words := slices.Clone(n.words)
	slices.Reverse(words)
	return Piece{Field: f, Names: n.words, First: n.first, Syntax: "(?i:" + strings.Join(words, "|") + ")"}
}

func offsetPiece(f offsetForm) Piece {
	piece := Piece{Field: zoneOffset, Offset: func(seconds int64) string { return string(f.append(nil, seconds)) }}
	if f.prefix == "" && f.most == 2 {
		minutes := `[0-5]\d`
		if f.colons {
			minutes = ":" + minutes
		}
		if piece.Syntax = `[+-](?:[01]\d|2[0-3])(?:` + minutes + `)`; f.least < 2 {
			piece.Syntax += "?"
		}
		if f.zero != "" {
			piece.Syntax += "|" + literalPiece(f.zero).Syntax
		}
	}
	return piece
}

// Pieces reports false for a pattern that has an optional section, padding or a zone's name.
func (p *Modern) Pieces() ([]Piece, bool) {
	pieces := make([]Piece, len(p.elements))
	for i, e := range p.elements {
		number := Piece{Field: e.field, Width: e.least, Syntax: fmt.Sprintf(`\d{%d,%d}(?=\d{%d})|\d{%[1]d}`, e.least, e.most, e.reserved)}
		switch {
		case e.kind == literalElement:
			pieces[i] = literalPiece(e.text)
		case e.kind == nameElement:
			pieces[i] = namedPiece(e.field, e.names)
		case e.kind == offsetElement:
			pieces[i] = offsetPiece(e.offset)
		case e.kind == twoDigitYear:
			number.Modulus = 100
			pieces[i] = number
		case e.kind == fractionElement, e.kind == numberElement && e.field != nano:
			number.Plus = e.sign == plusWhenLong
			pieces[i] = number
		default:
			return nil, false
		}
	}
	return pieces, true
}

// Pieces reports false for a pattern that has a zone's name. None has a Syntax.
func (p *Legacy) Pieces() ([]Piece, bool) {
	pieces := make([]Piece, len(p.pieces))
	for i, piece := range p.pieces {
		switch {
		case piece.letter == 0:
			pieces[i] = literalPiece(piece.text)
		case piece.count == 2 && piece.letter|0x20 == 'y':
			pieces[i] = Piece{Field: piece.field, Width: 2, Modulus: 100}
		case piece.isNumber():
			pieces[i] = Piece{Field: piece.field, Width: piece.count}
		case piece.letter == 'z':
			return nil, false
		case piece.letter == 'Z':
			pieces[i] = offsetPiece(rfc822Form)
		case piece.letter == 'X':
			pieces[i] = offsetPiece(isoForm(piece.count))
		case piece.count >= 4:
			pieces[i] = namedPiece(piece.field, piece.long)
		default:
			pieces[i] = namedPiece(piece.field, piece.short)
		}
		pieces[i].Syntax = ""
	}
	return pieces, true
}

// Pieces reports false for a pattern that has FX, RR, FF without a width, TZH or TZM.
func (p *SQL) Pieces() ([]Piece, bool) {
	pieces := make([]Piece, len(p.tokens))
	for i, token := range p.tokens {
		switch {
		case token.separator:
			pieces[i] = Piece{Text: token.text, Syntax: "[" + separators + "]+"}
		case token.field == noField:
			pieces[i] = literalPiece(token.text)
		case token.field == offsetHours, token.field == offsetMinutes, token.text[0]|0x20 == 'r', strings.EqualFold(token.text, "ff"):
			return nil, false
		case token.field == halfDay || token.names.words != nil:
			pieces[i] = token.namedPiece()
		case token.field == nano:
			pieces[i] = Piece{Field: nano, Width: token.width, Syntax: fmt.Sprintf(`\d{0,%d}`, token.width)}
		default:
			pieces[i] = Piece{Field: token.field, Width: token.width, Modulus: pow10(token.width), Syntax: fmt.Sprintf(`\d{1,%d}`, token.width)}
			if token.compact {
				pieces[i].Width = 1
			}
		}
	}
	return pieces, !p.exact
}

func (t *sqlToken) namedPiece() Piece {
	piece := namedPiece(t.field, t.names)
	if t.field == halfDay {
		piece = namedPiece(halfDay, halfDayNames)
		piece.Syntax = `(?i:[AP]M|[AP]\.M\.)`
	}
	printed := make([]string, len(piece.Names))
	for i := range printed {
		printed[i] = string(t.appendName(nil, piece.First+int64(i)))
	}
	piece.Names = printed
	return piece
}
