package javaregex

import (
	"strings"
	"unicode"
)

var (
	everything      = setOf(0, unicode.MaxRune)
	lineTerminators = setOf('\n', '\n', '\r', '\r', 0x85, 0x85, 0x2028, 0x2029)
	horizontalSpace = setOfTables(unicode.Zs).union(setOf('\t', '\t', 0x180e, 0x180e))
	verticalSpace   = lineTerminators.union(setOf('\n', '\r'))
)

// asciiClasses are the POSIX classes, and \w.
var asciiClasses = map[string]set{
	"Lower": setOf('a', 'z'), "Upper": setOf('A', 'Z'), "Alpha": setOf('a', 'z', 'A', 'Z'), "Digit": setOf('0', '9'),
	"Alnum": setOf('a', 'z', 'A', 'Z', '0', '9'), "Word": setOf('a', 'z', 'A', 'Z', '0', '9', '_', '_'),
	"Punct": setOf('!', '/', ':', '@', '[', '`', '{', '~'), "Graph": setOf('!', '~'), "Print": setOf(' ', '~'),
	"Blank": setOf(' ', ' ', '\t', '\t'), "Space": setOf(' ', ' ', '\t', '\r'), "Cntrl": setOf(0, 0x1f, 0x7f, 0x7f),
	"XDigit": setOf('0', '9', 'a', 'f', 'A', 'F'), "ASCII": setOf(0, 0x7f), "L1": setOf(0, 0xff), "all": everything,
}

var (
	alphabetic = []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_Alphabetic}
	lowercase  = []*unicode.RangeTable{unicode.Ll, unicode.Other_Lowercase}
	uppercase  = []*unicode.RangeTable{unicode.Lu, unicode.Other_Uppercase}
)

// unicodeClasses are named by \p{IsName} and \p{javaName}, and replace the POSIX classes under the U flag.
var unicodeClasses = map[string][]*unicode.RangeTable{
	"ALPHA": alphabetic, "ALPHABETIC": alphabetic, "LOWER": lowercase, "LOWERCASE": lowercase,
	"UPPER": uppercase, "UPPERCASE": uppercase, "TITLECASE": {unicode.Lt}, "LETTER": {unicode.L}, "DIGIT": {unicode.Nd},
	"LETTERORDIGIT": {unicode.L, unicode.Nd}, "IDEOGRAPHIC": {unicode.Ideographic}, "SPACECHAR": {unicode.Z},
	"PUNCT": {unicode.P}, "PUNCTUATION": {unicode.P}, "CNTRL": {unicode.Cc}, "CONTROL": {unicode.Cc}, "ISOCONTROL": {unicode.Cc},
	"SPACE": {unicode.White_Space}, "WHITESPACE": {unicode.White_Space}, "JOINCONTROL": {unicode.Join_Control},
	"XDIGIT": {unicode.Nd, unicode.Hex_Digit}, "HEXDIGIT": {unicode.Nd, unicode.Hex_Digit},
	"ALNUM": append([]*unicode.RangeTable{unicode.Nd}, alphabetic...),
	"WORD":  append([]*unicode.RangeTable{unicode.Nd, unicode.M, unicode.Pc, unicode.Join_Control}, alphabetic...),
}

// blocks are the Unicode blocks that \p{InName} can name. Go has no table of them all.
var blocks = map[string]interval{
	"BASICLATIN": {0, 0x7f}, "LATIN1SUPPLEMENT": {0x80, 0xff}, "LATINEXTENDEDA": {0x100, 0x17f}, "LATINEXTENDEDB": {0x180, 0x24f},
	"COMBININGDIACRITICALMARKS": {0x300, 0x36f}, "GREEK": {0x370, 0x3ff}, "CYRILLIC": {0x400, 0x4ff}, "HEBREW": {0x590, 0x5ff},
	"ARABIC": {0x600, 0x6ff}, "DEVANAGARI": {0x900, 0x97f}, "THAI": {0xe00, 0xe7f}, "GENERALPUNCTUATION": {0x2000, 0x206f},
	"CURRENCYSYMBOLS": {0x20a0, 0x20cf}, "CJKSYMBOLSANDPUNCTUATION": {0x3000, 0x303f}, "HIRAGANA": {0x3040, 0x309f},
	"KATAKANA": {0x30a0, 0x30ff}, "CJKUNIFIEDIDEOGRAPHSEXTENSIONA": {0x3400, 0x4dbf}, "CJKUNIFIEDIDEOGRAPHS": {0x4e00, 0x9fff},
	"HANGULSYLLABLES": {0xac00, 0xd7af}, "CJKCOMPATIBILITYIDEOGRAPHS": {0xf900, 0xfaff},
	"HALFWIDTHANDFULLWIDTHFORMS": {0xff00, 0xffef}, "EMOTICONS": {0x1f600, 0x1f64f},
}

var withoutSeparators = strings.NewReplacer("_", "", " ", "", "-", "")

func looseName(name string) string { return strings.ToUpper(withoutSeparators.Replace(name)) }

// property returns the characters that \p{name} stands for, or nil.
func property(name string, unicodeWide bool) set {
	if key, value, ok := strings.Cut(name, "="); ok {
		switch strings.ToLower(key) {
		case "sc", "script":
			return script(value)
		case "blk", "block":
			return property("In"+value, false)
		case "gc", "general_category":
			return property(value, false)
		}
		return nil
	}
	wide := unicodeClasses[looseName(strings.TrimPrefix(strings.TrimPrefix(name, "Is"), "java"))]
	switch {
	case name == "javaWhitespace":
		return setOfTables(unicode.Z).union(setOf('\t', '\r', 0x1c, 0x1f)).minus(setOf(0xa0, 0xa0, 0x2007, 0x2007, 0x202f, 0x202f))
	case wide != nil && (unicodeWide || strings.HasPrefix(name, "Is") || strings.HasPrefix(name, "java")):
		return setOfTables(wide...)
	case strings.HasPrefix(name, "In"):
		if block, ok := blocks[looseName(name[2:])]; ok {
			return set{block}
		}
	case strings.HasPrefix(name, "Is"):
		if s := script(name[2:]); s != nil {
			return s
		}
		return property(name[2:], false)
	case unicode.Categories[name] != nil:
		return setOfTables(unicode.Categories[name])
	}
	return asciiClasses[name]
}

func script(name string) set {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) {
			return setOfTables(table)
		}
	}
	return nil
}
