// Package settings declares each configuration key once, with its type, default and meaning.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A Definition describes a key that Skep honours.
type Definition struct {
	Name, Default, Doc string
	Type               string // as the docs name it
	Validate           func(text string) error
	// Restricted marks a key that only the operator sets, at start-up.
	Restricted bool
}

var definitions = map[string]Definition{}

// Definitions returns every declared key, by name.
func Definitions() []Definition {
	return slices.SortedFunc(maps.Values(definitions), func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
}

// A Key reads one setting as a V.
type Key[V any] struct {
	Name     string
	fallback V
	parse    func(string) (V, error)
}

// Get returns the key's value in values, or its default.
func (k Key[V]) Get(values Values) V {
	if text, ok := values.set[k.Name]; ok {
		if value, err := k.parse(text); err == nil { // Only a boolean can be invalid here; Hive then takes the default too.
			return value
		}
	}
	return k.fallback
}

func declare[V any](name, typeName, fallback, doc string, parse func(string) (V, error)) Key[V] {
	value, err := parse(fallback)
	if _, taken := definitions[name]; taken || err != nil {
		panic("settings: " + name + " is declared twice or has an invalid default")
	}
	validate := func(text string) error { _, err := parse(text); return err }
	definitions[name] = Definition{Name: name, Default: fallback, Doc: doc, Type: typeName, Validate: validate}
	return Key[V]{Name: name, fallback: value, parse: parse}
}

// restricted keeps sessions from setting the key.
func restricted[V any](key Key[V]) Key[V] {
	d := definitions[key.Name]
	d.Restricted = true
	definitions[key.Name] = d
	return key
}

func text(name, fallback, doc string) Key[string] {
	return declare(name, "text", fallback, doc, func(s string) (string, error) { return s, nil })
}

// list declares a key that holds items with commas between.
func list(name, fallback, doc string) Key[[]string] {
	return declare(name, "list", fallback, doc, func(s string) ([]string, error) {
		return strings.FieldsFunc(s, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), nil
	})
}

const booleanType = "boolean"

func flag(name string, fallback bool, doc string) Key[bool] {
	return declare(name, booleanType, strconv.FormatBool(fallback), doc, func(s string) (bool, error) {
		word, err := oneOf(s, "true", "false")
		return word == "true", err
	})
}

func number(name string, fallback int64, doc string) Key[int64] {
	return declare(name, "integer", strconv.FormatInt(fallback, 10), doc, parseNumber)
}

func parseNumber(s string) (int64, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(s), 10, 64)
	if err != nil {
		return 0, errors.New("expected a whole number")
	}
	return n, nil
}

var timeUnits = map[string]time.Duration{
	"d": 24 * time.Hour, "day": 24 * time.Hour, "h": time.Hour, "hour": time.Hour, "m": time.Minute, "min": time.Minute,
	"minute": time.Minute, "s": time.Second, "sec": time.Second, "second": time.Second, "ms": time.Millisecond,
	"msec": time.Millisecond,
}

var sizeUnits = map[string]int64{"b": 1, "byte": 1, "kb": 1 << 10, "mb": 1 << 20, "gb": 1 << 30, "tb": 1 << 40}

// timeSpan declares a key that takes a number and a unit, such as 30s. A bare number counts the given unit.
func timeSpan(name, fallback string, bare time.Duration, doc string) Key[time.Duration] {
	return declare(name, "time", fallback, doc, func(s string) (time.Duration, error) { return measure(s, bare, timeUnits) })
}

// byteSize declares a key that takes a number of bytes, such as 1024 or 10Mb.
func byteSize(name, fallback, doc string) Key[int64] {
	return declare(name, "size", fallback, doc, func(s string) (int64, error) { return measure(s, 1, sizeUnits) })
}

func measure[N ~int64](s string, bare N, units map[string]N) (N, error) {
	s = strings.ToLower(strings.TrimSpace(s))
	digits := strings.TrimRightFunc(s, unicode.IsLetter)
	unit := bare
	if name := s[len(digits):]; name != "" {
		if unit = cmp.Or(units[name], units[strings.TrimSuffix(name, "s")]); unit == 0 {
			return 0, fmt.Errorf("unknown unit %q", name)
		}
	}
	n, err := parseNumber(digits)
	if limit := math.MaxInt64 / int64(unit); n > limit || n < -limit {
		return 0, errors.New("out of range")
	}
	return N(n) * unit, err
}

// choice declares a key that takes one of the words, the first by default. Get returns it as spelled here.
func choice(name, doc string, words ...string) Key[string] {
	return declare(name, strings.Join(words, ", "), words[0], doc, func(s string) (string, error) { return oneOf(s, words...) })
}

func oneOf(s string, words ...string) (string, error) {
	for _, word := range words {
		if strings.EqualFold(strings.TrimSpace(s), word) {
			return word, nil
		}
	}
	return "", fmt.Errorf("expected one of %s", strings.Join(words, ", "))
}
