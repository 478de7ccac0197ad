package types

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// MaxNesting is how deep complex types may nest.
const MaxNesting = 100

// Parse reads a type name as the metastore spells it, such as map<string,decimal(10,2)>.
func Parse(text string) (T, error) {
	p := typeParser{rest: text}
	t, err := p.parse(0)
	if err == nil && strings.TrimSpace(p.rest) != "" {
		err = fmt.Errorf("unexpected %q", p.rest)
	}
	if err != nil {
		return T{}, fmt.Errorf("invalid type %q: %w", text, err)
	}
	return t, nil
}

// Validate checks the parameters of a decimal, char or varchar type against Hive's bounds.
func (t T) Validate() error {
	switch {
	case t.Kind == KindDecimal && (t.Precision < 1 || t.Precision > MaxPrecision):
		return fmt.Errorf("Decimal precision out of allowed range [1,%d]", MaxPrecision)
	case t.Kind == KindDecimal && (t.Scale < 0 || t.Scale > t.Precision):
		return errors.New("Decimal scale must be less than or equal to precision")
	case t.Kind == KindChar && (t.Length < 1 || t.Length > MaxCharLength):
		return fmt.Errorf("Char length %d out of allowed range [1, %d]", t.Length, MaxCharLength)
	case t.Kind == KindVarchar && (t.Length < 1 || t.Length > MaxVarcharLength):
		return fmt.Errorf("Varchar length %d out of allowed range [1, %d]", t.Length, MaxVarcharLength)
	}
	return nil
}

type typeParser struct{ rest string }

var kindSynonyms = map[string]string{"integer": "int", "double precision": "double", "numeric": "decimal"}

func (p *typeParser) parse(depth int) (T, error) {
	if depth > MaxNesting {
		return T{}, fmt.Errorf("nested more than %d deep", MaxNesting)
	}
	name := strings.ToLower(p.upTo("<>(),"))
	if synonym, ok := kindSynonyms[name]; ok {
		name = synonym
	}
	kind := slices.Index(kindNames[:], name)
	if kind < 0 {
		return T{}, fmt.Errorf("unknown type name %q", name)
	}
	t := T{Kind: Kind(kind)}
	if t.IsPrimitive() {
		return p.parameters(t)
	}
	return p.fields(t, depth)
}

func (p *typeParser) parameters(t T) (T, error) {
	var numbers []int
	if p.accept("(") {
		list := p.upTo(")")
		if !p.accept(")") {
			return T{}, errors.New("missing )")
		}
		if t.Kind == KindTimestampTZ { // Hive may note a zone here; values follow the session's.
			return t, nil
		}
		for item := range strings.SplitSeq(list, ",") {
			n, err := strconv.Atoi(strings.TrimSpace(item))
			if err != nil {
				return T{}, fmt.Errorf("%q is not a number", item)
			}
			numbers = append(numbers, n)
		}
	}
	switch {
	case t.Kind == KindDecimal && len(numbers) <= 2:
		defaults := []int{10, 0}
		copy(defaults, numbers)
		t.Precision, t.Scale = defaults[0], defaults[1]
	case (t.Kind == KindChar || t.Kind == KindVarchar) && len(numbers) == 1:
		t.Length = numbers[0]
	case len(numbers) > 0:
		return T{}, fmt.Errorf("too many parameters for %s", t.Kind)
	}
	return t, t.Validate()
}

func (p *typeParser) fields(t T, depth int) (T, error) {
	if !p.accept("<") {
		return T{}, fmt.Errorf("missing < after %s", t.Kind)
	}
	for !p.accept(">") {
		if len(t.Fields) > 0 && !p.accept(",") {
			return T{}, errors.New("missing >")
		}
		var field Field
		if t.Kind == KindStruct {
			field.Name = strings.TrimFunc(p.upTo(":<>,"), func(r rune) bool { return r == '`' || unicode.IsSpace(r) })
			if !p.accept(":") {
				return T{}, fmt.Errorf("missing : after field %q", field.Name)
			}
		}
		var err error
		if field.Type, err = p.parse(depth + 1); err != nil {
			return T{}, err
		}
		t.Fields = append(t.Fields, field)
	}
	if n := len(t.Fields); t.Kind == KindArray && n != 1 || t.Kind == KindMap && n != 2 {
		return T{}, fmt.Errorf("%s cannot have %d parts", t.Kind, n)
	}
	return t, nil
}

func (p *typeParser) upTo(stops string) string {
	end := strings.IndexAny(p.rest, stops)
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return strings.TrimSpace(word)
}

func (p *typeParser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), token)
	return found
}
