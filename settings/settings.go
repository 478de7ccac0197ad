// Package settings declares each configuration key once, with its type, default and meaning.
package settings

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Definition describes a key that Skep honours.
type Definition struct {
	Name, Default, Doc string
	Type               string // as the docs name it
	Validate           func(text string) error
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
		if value, err := k.parse(text); err == nil { // With has validated it.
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

func text(name, fallback, doc string) Key[string] {
	return declare(name, "text", fallback, doc, func(s string) (string, error) { return s, nil })
}

func flag(name string, fallback bool, doc string) Key[bool] {
	return declare(name, "boolean", strconv.FormatBool(fallback), doc, func(s string) (bool, error) {
		word, err := oneOf(s, "true", "false")
		return word == "true", err
	})
}

func number(name string, fallback int64, doc string) Key[int64] {
	return declare(name, "integer", strconv.FormatInt(fallback, 10), doc, func(s string) (int64, error) {
		return strconv.ParseInt(strings.TrimSpace(s), 10, 64)
	})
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

// Values is an immutable set of settings. The zero Values has every default.
type Values struct{ set map[string]string }

// With returns the values with one key set. A key that is not declared is kept, and has no effect.
func (v Values) With(name, value string) (Values, error) {
	if d, ok := definitions[name]; ok {
		if err := d.Validate(value); err != nil {
			return v, fmt.Errorf("invalid value %q for %s: %w", value, name, err)
		}
	}
	set := make(map[string]string, len(v.set)+1)
	maps.Copy(set, v.set)
	set[name] = value
	return Values{set}, nil
}

// Lookup returns the text that a key was set to, or else its default.
func (v Values) Lookup(name string) (string, bool) {
	if value, ok := v.set[name]; ok {
		return value, true
	}
	d, ok := definitions[name]
	return d.Default, ok
}
