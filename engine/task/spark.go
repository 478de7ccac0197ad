package task

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse/formats"
)

const sparkProvider, sparkSchema = "spark.sql.sources.provider", "spark.sql.sources.schema"

// isSparkSource reports whether Spark reads a table by its own code, and so all of its partitions alike.
func isSparkSource(t *metastore.Table) bool {
	return t.Type != metastore.View && !strings.EqualFold(cmp.Or(t.Parameters[sparkProvider], "hive"), "hive") && foreignKind(t.Parameters) == ""
}

// asSparkReads returns a data-source table with its real storage. Where Spark does not expect Hive to read one, it
// stores a stand-in, and keeps the columns in a parameter. Such a table cannot be written here.
func asSparkReads(t *metastore.Table) (*metastore.Table, error) {
	if t.Storage.InputFormat != formats.SequenceInput {
		return t, nil
	}
	read := *t
	read.Storage = &metastore.Storage{Buckets: -1, OutputFormat: "of Spark's data source"}
	var err error
	switch s, provider := read.Storage, strings.ToLower(t.Parameters[sparkProvider]); provider {
	case "parquet":
		s.InputFormat, s.SerDe = formats.ParquetInput, formats.ParquetSerDe
	case "orc":
		s.InputFormat, s.SerDe = formats.ORCInput, formats.ORCSerDe
	case "csv":
		s.InputFormat, s.SerDe = formats.TextInput, formats.CSVSerDe
		s.SerDeParameters, err = sparkCSVProperties(t)
	default:
		err = hiveerr.Unsupported("The table %s, of Spark's data source %s,", t.QualifiedName(), provider)
	}
	if err != nil {
		return nil, err
	}
	text := t.Parameters[sparkSchema]
	for i := 0; t.Parameters[sparkSchema+".part."+strconv.Itoa(i)] != ""; i++ {
		text += t.Parameters[sparkSchema+".part."+strconv.Itoa(i)]
	}
	var schema sparkType
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return nil, fmt.Errorf("%s of %s: %w", sparkSchema, t.QualifiedName(), err)
	}
	for _, f := range schema.Fields {
		if name := strings.ToLower(f.Name); !slices.Contains(metastore.ColumnNames(t.PartitionKeys), name) {
			read.Storage.Columns = append(read.Storage.Columns, metastore.Column{Name: name, Type: f.Type.String()})
		}
	}
	return &read, nil
}

func sparkCSVProperties(t *metastore.Table) (map[string]string, error) {
	properties := map[string]string{"skep.csv.empty.is.null": "true"}
	names := map[string]string{"sep": "separatorChar", "delimiter": "separatorChar", "quote": "quoteChar", "escape": "escapeChar"}
	for option, value := range t.Storage.SerDeParameters {
		option, value = strings.ToLower(option), strings.ReplaceAll(value, `\t`, "\t")
		switch {
		case slices.Contains([]string{"path", "serialization.format", "compression", "inferschema"}, option):
		case option == "header":
			if strings.EqualFold(value, "true") {
				properties["skip.header.line.count"] = "1"
			}
		case names[option] != "" && len([]rune(value)) == 1 && (option != "escape" || value == `\`):
			properties[names[option]] = value
		default:
			return nil, hiveerr.Unsupported("The option %s=%s of Spark's CSV table %s", option, value, t.QualifiedName())
		}
	}
	return properties, nil
}

// A sparkType is a type in Spark's JSON: a name, or an object for one that has parts.
type sparkType struct {
	Type                            string
	ElementType, KeyType, ValueType *sparkType
	Fields                          []struct {
		Name string
		Type *sparkType
	}
}

func (t *sparkType) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &t.Type)
	}
	type object sparkType
	return json.Unmarshal(text, (*object)(t))
}

var sparkNames = map[string]string{"byte": "tinyint", "short": "smallint", "integer": "int", "long": "bigint", "timestamp_ntz": "timestamp"}

// String returns the type as Hive spells it.
func (t *sparkType) String() string {
	switch {
	case t == nil:
		return "void"
	case t.Type == "array":
		return "array<" + t.ElementType.String() + ">"
	case t.Type == "map":
		return "map<" + t.KeyType.String() + "," + t.ValueType.String() + ">"
	case t.Type == "struct":
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = strings.ToLower(f.Name) + ":" + f.Type.String()
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	}
	return cmp.Or(sparkNames[t.Type], t.Type)
}
