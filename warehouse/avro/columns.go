package avro

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// A table is the schema that a layout reads and writes with.
type table struct {
	text     string
	record   *schema
	columns  []types.Field
	external bool // whether a property gave it, rather than the columns
}

// Columns returns the columns of a layout's schema, and their comments if a literal or URL gives that schema.
func Columns(layout format.Layout) (columns []types.Field, comments []string, err error) {
	t, err := tableOf(layout)
	if err != nil {
		return nil, nil, err
	}
	for i := 0; t.external && i < len(t.columns); i++ {
		comments = append(comments, t.record.fields[i].attributes.text("doc"))
	}
	return t.columns, comments, nil
}

func tableOf(layout format.Layout) (t table, err error) {
	const none = "none"
	literal, url := layout.Property("avro.schema.literal", none), layout.Property("avro.schema.url", none)
	switch t.external = literal != none || url != none; {
	case literal != none:
		t.text = literal
	case url != none && layout.ReadURL == nil:
		return t, hiveerr.Unsupported("avro.schema.url in this statement")
	case url != none:
		content, err := layout.ReadURL(url)
		if err != nil {
			return t, fmt.Errorf("Unable to read schema from given path: %s: %w", url, err)
		}
		t.text = string(content)
	case len(layout.Columns) == 0:
		return t, hiveerr.Semantic("Neither avro.schema.literal nor avro.schema.url specified, can't determine table schema")
	default:
		if t.text, err = schemaOfColumns(layout); err != nil {
			return t, err
		}
	}
	if err := t.parse(); err != nil {
		return t, hiveerr.Semantic("%v", err)
	}
	return t, nil
}

func (t *table) parse() (err error) {
	if t.record, err = parseSchema(t.text); err != nil {
		return err
	}
	if t.record.kind != recordKind {
		return fmt.Errorf("Schema for table must be of type RECORD. Received type: %s", strings.ToUpper(string(t.record.kind)))
	}
	row, err := new(typeMapper).typeOf(t.record)
	t.columns = row.Fields
	return err
}

// A typeMapper gives Hive's types for Avro's.
type typeMapper struct {
	open  []*schema
	count int
}

// maxTypes bounds what a schema may expand to: a named type may be used many times in another.
const maxTypes = 100_000

var primitiveTypes = map[kind]types.T{
	nullKind: types.Void, booleanKind: types.Boolean, intKind: types.Int, longKind: types.BigInt, floatKind: types.Float,
	doubleKind: types.Double, bytesKind: types.Binary, fixedKind: types.Binary, stringKind: types.String, enumKind: types.String,
}

func primitiveType(s *schema) types.T {
	switch a := s.attributes; string(s.kind) + " " + s.logicalType() {
	case "bytes decimal":
		return types.Decimal(a.number("precision"), a.number("scale"))
	case "string char":
		return types.Char(a.number("maxLength"))
	case "string varchar":
		return types.Varchar(a.number("maxLength"))
	case "int date":
		return types.Date
	case "long timestamp-millis":
		return types.Timestamp
	}
	return primitiveTypes[s.kind]
}

func (m *typeMapper) typeOf(s *schema) (t types.T, err error) {
	if slices.Contains(m.open, s) {
		return t, errors.New("Recursive schemas are not supported. Recursive schema was " + s.name)
	}
	if m.count++; m.count > maxTypes || len(m.open) > 2*types.MaxNesting {
		return t, fmt.Errorf("the Avro schema has more than %d types, or nests more than %d deep", maxTypes, types.MaxNesting)
	}
	m.open = append(m.open, s)
	defer func() { m.open = m.open[:len(m.open)-1] }()
	add := func(name string, part *schema) {
		if err == nil {
			t.Fields = append(t.Fields, types.Field{Name: strings.ToLower(name)})
			t.Fields[len(t.Fields)-1].Type, err = m.typeOf(part)
		}
	}
	switch s.kind {
	case recordKind:
		t.Kind = types.KindStruct
		for _, f := range s.fields {
			if !validName.MatchString(f.name) {
				return t, fmt.Errorf("Illegal character in: %s (a name in Avro has only letters, digits and _)", f.name)
			}
			add(f.name, f.schema)
		}
	case arrayKind:
		t.Kind = types.KindArray
		add("", s.parts[0])
	case mapKind:
		t = types.T{Kind: types.KindMap, Fields: []types.Field{{Type: types.String}}}
		add("", s.parts[0])
	case unionKind:
		if !s.isHiveUnion() {
			return m.typeOf(s.choices()[0])
		}
		t.Kind = types.KindUnion
		for _, choice := range s.choices() {
			add("", choice)
		}
	default:
		t = primitiveType(s)
		err = t.Validate()
	}
	return t, err
}

var (
	validName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	notInName = regexp.MustCompile(`[^\pL\pN_.]|\b\d`)
)

// schemaOfColumns returns the schema that Hive derives from declared columns, in which any value may be null.
func schemaOfColumns(layout format.Layout) (string, error) {
	var b schemaBuilder
	record := b.record(layout.Columns)
	record["name"] = notInName.ReplaceAllString(cmp.Or(layout.Properties["avro.schema.name"], layout.Properties["name"], "baseRecord"), "_")
	for attribute, value := range map[string]string{
		"namespace": layout.Properties["avro.schema.namespace"], "doc": layout.Property("avro.schema.doc", layout.Properties["comment"]),
	} {
		if value != "" {
			record[attribute] = value
		}
	}
	text, err := json.Marshal(record)
	return string(text), cmp.Or(b.err, err)
}

type schemaBuilder struct {
	records int
	err     error
}

func (b *schemaBuilder) record(fields []types.Field) object {
	list := []any{}
	for _, f := range fields {
		list = append(list, object{"name": f.Name, "type": b.nullable(f.Type), "default": nil})
	}
	return object{"type": recordKind, "fields": list}
}

func (b *schemaBuilder) nullable(t types.T) any {
	switch t.Kind {
	case types.KindVoid:
		return nullKind
	case types.KindUnion:
		branches, seen := []any{nullKind}, map[any]bool{}
		for _, f := range t.Fields {
			branch := b.bare(f.Type)
			identity := branch
			if o, ok := branch.(object); ok {
				identity = cmp.Or(o["name"], o["type"])
			}
			if seen[identity] {
				b.err = hiveerr.Semantic("Duplicate in union:%s", identity)
			}
			branches, seen[identity] = append(branches, branch), true
		}
		return branches
	default:
		return []any{nullKind, b.bare(t)}
	}
}

var plainKinds = map[types.Kind]kind{
	types.KindBoolean: booleanKind, types.KindTinyInt: intKind, types.KindSmallInt: intKind, types.KindInt: intKind,
	types.KindBigInt: longKind, types.KindFloat: floatKind, types.KindDouble: doubleKind, types.KindString: stringKind,
	types.KindBinary: bytesKind,
}

func (b *schemaBuilder) bare(t types.T) any {
	switch t.Kind {
	case types.KindDecimal:
		return object{"type": bytesKind, "logicalType": "decimal", "precision": t.Precision, "scale": t.Scale}
	case types.KindChar, types.KindVarchar:
		return object{"type": stringKind, "logicalType": t.Kind.String(), "maxLength": t.Length}
	case types.KindDate:
		return object{"type": intKind, "logicalType": "date"}
	case types.KindTimestamp:
		return object{"type": longKind, "logicalType": "timestamp-millis"}
	case types.KindArray:
		return object{"type": arrayKind, "items": b.nullable(t.Elem())}
	case types.KindMap:
		if t.Key().Kind != types.KindString {
			b.err = hiveerr.Semantic("Key of Map can only be a String")
		}
		return object{"type": mapKind, "values": b.nullable(t.Value())}
	case types.KindStruct:
		record := b.record(t.Fields)
		record["name"], b.records = fmt.Sprint("record_", b.records), b.records+1
		return record
	default:
		if plainKinds[t.Kind] == "" {
			b.err = hiveerr.Unsupported("The type %s here in Avro", t)
		}
		return plainKinds[t.Kind]
	}
}
