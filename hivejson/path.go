package hivejson

import (
	"regexp"
	"strconv"
	"strings"
)

// A Path is a compiled argument of get_json_object. The zero Path finds nothing.
type Path struct {
	valid bool
	steps []step
}

// A step reads a key, if it has one, and then each of its indexes.
type step struct {
	key     string
	indexes []int
}

const everyIndex = -1

// Hive takes from each step what fits these, and ignores the rest.
var (
	keySyntax   = regexp.MustCompile(`^[a-zA-Z0-9_\-:\s]+`)
	indexSyntax = regexp.MustCompile(`\[([0-9]+|\*)\]`)
)

// ParsePath compiles a path such as $.a[0].b or $[*].c.
func ParsePath(text string) Path {
	if text == "$" {
		return Path{valid: true}
	}
	if !strings.HasPrefix(text, "$.") && !strings.HasPrefix(text, "$[") {
		return Path{}
	}
	p := Path{valid: true}
	for i, part := range strings.Split(strings.TrimPrefix(text[1:], "."), ".") {
		s := step{key: keySyntax.FindString(part)}
		if s.key == "" && (i > 0 || !strings.HasPrefix(part, "[")) {
			return Path{}
		}
		for _, match := range indexSyntax.FindAllStringSubmatch(part, -1) {
			index := everyIndex
			if match[1] != "*" {
				index, _ = strconv.Atoi(match[1]) // Too large a number gives the largest, which no array has.
			}
			s.indexes = append(s.indexes, index)
		}
		p.steps = append(p.steps, s)
	}
	return p
}

// Find returns what the path leads to in a document. Several values come as an array.
func (p Path) Find(document string) Value {
	var v Value
	if len(p.steps) > 0 && p.steps[0].key != "" {
		var found [1]Value
		Lookup(document, []string{p.steps[0].key}, found[:])
		v = found[0]
	} else if v = (scanner{text: document}).first(); !p.valid || !v.isContainer() || len(p.steps) > 0 && !v.startsWith('[') {
		return ""
	}
	for i, s := range p.steps {
		if i > 0 {
			v = v.child(s.key)
		}
		if len(s.indexes) > 0 {
			v = v.items(s.indexes)
		}
	}
	return v
}

// Lookup sets found to the value of each key in a document, which must be a well-formed object for any to be found.
func Lookup(document string, keys []string, found []Value) {
	clear(found)
	s := scanner{text: document}
	start := s.space(0)
	if s.at(start) != '{' || s.container(start, 0, func(key, value Value) {
		for i, wanted := range keys {
			if key.spells(wanted) {
				found[i] = value
			}
		}
	}) < 0 {
		clear(found)
	}
}

// child reads a key of an object, or gathers it from the objects of an array.
func (v Value) child(key string) Value {
	keys := []string{key}
	var found [1]Value
	if !v.startsWith('[') {
		Lookup(string(v), keys, found[:])
		return found[0]
	}
	var gathered []Value
	v.each(func(_, item Value) {
		if Lookup(string(item), keys, found[:]); found[0].startsWith('[') {
			found[0].each(func(_, inner Value) { gathered = append(gathered, inner) })
		} else if !found[0].IsNull() {
			gathered = append(gathered, found[0])
		}
	})
	return arrayOf(gathered)
}

func (v Value) items(indexes []int) Value {
	list := append(make([]Value, 0, 8), v)
	for _, index := range indexes {
		arrays := len(list)
		for _, array := range list {
			if !array.startsWith('[') {
				continue
			}
			place := 0
			array.each(func(_, item Value) {
				if index == place || index == everyIndex {
					list = append(list, item)
				}
				place++
			})
		}
		list = list[arrays:]
	}
	if len(list) == 1 {
		return list[0]
	}
	return arrayOf(list)
}

// arrayOf gives no value for no items.
func arrayOf(items []Value) Value {
	if len(items) == 0 {
		return ""
	}
	text := []byte{'['}
	for _, item := range items {
		text = append(append(text, item...), ',')
	}
	return Value(closed(text, ']'))
}
