package types

import (
	"maps"
	"slices"
)

// A Selection is the parts of a nested value that something reads, by their indexes in the type's Fields.
// Nil selects the whole value, and an empty Selection nothing but an array's length.
// Only structs and arrays have parts, and a struct of which parts are selected need not keep whether it is NULL.
type Selection map[int]Selection

// Of returns what is selected of one part.
func (s Selection) Of(index int) Selection {
	if part, ok := s[index]; ok || s == nil {
		return part
	}
	return Selection{}
}

// Union returns what either selects.
func (s Selection) Union(other Selection) Selection {
	if s == nil || other == nil {
		return nil
	}
	union := maps.Clone(s)
	for index, part := range other {
		union[index] = s.Of(index).Union(part)
	}
	return union
}

// Kept returns the indexes of the fields of t that its narrowed type has. A struct keeps at least one.
func (s Selection) Kept(t T) []int {
	if t.Kind == KindStruct && len(s) > 0 {
		return slices.Sorted(maps.Keys(s))
	}
	var kept []int
	for index := range t.Fields {
		if index == 0 || s == nil || t.Kind != KindStruct {
			kept = append(kept, index)
		}
	}
	return kept
}

// Narrow returns t without the struct fields that are not selected.
func (s Selection) Narrow(t T) T {
	if s == nil || t.Kind != KindStruct && t.Kind != KindArray {
		return t
	}
	narrow := t
	narrow.Fields = nil
	for _, index := range s.Kept(t) {
		narrow.Fields = append(narrow.Fields, Field{Name: t.Fields[index].Name, Type: s.Of(index).Narrow(t.Fields[index].Type)})
	}
	return narrow
}

// Drops reports whether narrowing takes anything from t.
func (s Selection) Drops(t T) bool { return s != nil && !s.Narrow(t).Equal(t) }
