package avro

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A kind is the word by which a schema names a type.
type kind string

const (
	nullKind    kind = "null"
	booleanKind kind = "boolean"
	intKind     kind = "int"
	longKind    kind = "long"
	floatKind   kind = "float"
	doubleKind  kind = "double"
	bytesKind   kind = "bytes"
	stringKind  kind = "string"
	fixedKind   kind = "fixed"
	enumKind    kind = "enum"
	arrayKind   kind = "array"
	mapKind     kind = "map"
	recordKind  kind = "record"
	unionKind   kind = "union"
)

var primitiveKinds = []kind{nullKind, booleanKind, intKind, longKind, floatKind, doubleKind, bytesKind, stringKind}

// A schema is a type. A named one is shared by all its uses, which may lie within it.
type schema struct {
	kind       kind
	name       string // in full
	attributes object
	fields     []field
	parts      []*schema // an array's or map's items, or a union's branches
	symbols    []string
}

type field struct {
	name       string
	schema     *schema
	attributes object
}

type object map[string]any

func (o object) text(name string) string {
	s, _ := o[name].(string)
	return s
}

// number returns an attribute that is a whole number, in quotes or not, or else 0.
func (o object) number(name string) int {
	n, _ := strconv.ParseInt(fmt.Sprint(o[name]), 10, 32)
	return int(n)
}

func (o object) texts(name string) (texts []string) {
	list, _ := o[name].([]any)
	for _, item := range list {
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}

func (s *schema) logicalType() string { return strings.ToLower(s.attributes.text("logicalType")) }

func (s *schema) shortName() string { return s.name[strings.LastIndexByte(s.name, '.')+1:] }

// stringOrComment finds the comments that Java's parser allows, and the strings in which they are none.
var stringOrComment = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|/\*.*?\*/|//[^\n]*`)

// parseSchema reads the schema of a table or file. Like Hive, and unlike Avro's libraries today, it takes defaults
// that do not suit their fields: files with such schemas are common.
func parseSchema(text string) (*schema, error) {
	decoder := json.NewDecoder(strings.NewReader(stringOrComment.ReplaceAllStringFunc(strings.TrimPrefix(text, "\uFEFF"), func(s string) string {
		if s[0] == '/' {
			return " "
		}
		return s
	})))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return nil, fmt.Errorf("the Avro schema is not JSON: %v", err) //nolint:errorlint // An io.EOF here is no end of rows.
	}
	s, err := names{}.parse(tree, "")
	if err != nil {
		return nil, fmt.Errorf("invalid Avro schema: %w", err)
	}
	return s, nil
}

// names holds the named types that a schema has defined so far.
type names map[string]*schema

func (n names) parse(tree any, namespace string) (*schema, error) {
	switch tree := tree.(type) {
	case string:
		if slices.Contains(primitiveKinds, kind(tree)) {
			return &schema{kind: kind(tree)}, nil
		}
		if s := cmp.Or(n[namespace+"."+tree], n[tree]); s != nil {
			return s, nil
		}
		return nil, fmt.Errorf("%q is not a type", tree)
	case []any:
		s := &schema{kind: unionKind}
		return s, n.addParts(s, namespace, tree...)
	case map[string]any:
		return n.parseObject(tree, namespace)
	}
	return nil, errors.New("a type is missing")
}

func (n names) addParts(s *schema, namespace string, trees ...any) error {
	for _, tree := range trees {
		part, err := n.parse(tree, namespace)
		if err != nil {
			return err
		}
		if s.kind == unionKind && part.kind == unionKind {
			return errors.New("a union holds a union")
		}
		s.parts = append(s.parts, part)
	}
	return nil
}

func (n names) parseObject(o object, namespace string) (*schema, error) {
	s := &schema{kind: kind(o.text("type")), attributes: o, symbols: o.texts("symbols")}
	switch s.kind {
	case arrayKind:
		return s, n.addParts(s, namespace, o["items"])
	case mapKind:
		return s, n.addParts(s, namespace, o["values"])
	case "error":
		s.kind = recordKind
	case recordKind, enumKind, fixedKind:
	case nullKind, booleanKind, intKind, longKind, floatKind, doubleKind, bytesKind, stringKind:
		return s, nil
	default:
		return n.parse(o["type"], namespace)
	}
	if own, ok := o["namespace"].(string); ok {
		namespace = own
	}
	if s.name = o.text("name"); s.name == "" {
		return nil, fmt.Errorf("a %s has no name", s.kind)
	}
	if !strings.Contains(s.name, ".") && namespace != "" {
		s.name = namespace + "." + s.name
	}
	n[s.name] = s
	if s.kind == recordKind {
		return s, n.addFields(s, s.name[:max(strings.LastIndexByte(s.name, '.'), 0)])
	}
	return s, nil
}

func (n names) addFields(record *schema, namespace string) error {
	list, ok := record.attributes["fields"].([]any)
	if !ok {
		return fmt.Errorf("the record %s has no fields", record.name)
	}
	for _, item := range list {
		attributes, _ := item.(map[string]any)
		f := field{name: object(attributes).text("name"), attributes: attributes}
		if f.name == "" {
			return fmt.Errorf("a field of %s has no name", record.name)
		}
		var err error
		if f.schema, err = n.parse(attributes["type"], namespace); err != nil {
			return err
		}
		record.fields = append(record.fields, f)
	}
	return nil
}

// choices returns the types other than null that a value may have.
func (s *schema) choices() []*schema {
	if s.kind != unionKind {
		return []*schema{s}
	}
	return slices.DeleteFunc(slices.Clone(s.parts), func(branch *schema) bool { return branch.kind == nullKind })
}

// isHiveUnion reports whether Hive gives a uniontype. It takes a union of null and one other type for that type.
func (s *schema) isHiveUnion() bool {
	return s.kind == unionKind && (len(s.parts) != 2 || len(s.choices()) != 1)
}
