package load

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/skepdb/skep/metastore"
)

func exampleMetadata(t testing.TB) (*metastore.Table, []*metastore.Partition, []byte) {
	storage := &metastore.Storage{
		Columns:     []metastore.Column{{Name: "n", Type: "int", Comment: "\"é\"\n\x01\\"}, {Name: "s", Type: "array<string>"}},
		InputFormat: "in", OutputFormat: "out", SerDe: "serde", SerDeParameters: map[string]string{"field.delim": "\t"},
		Buckets: 2, BucketColumns: []string{"n"}, SortColumns: []metastore.SortColumn{{Name: "n", Descending: true}, {Name: "s"}},
		Skew: &metastore.Skew{Columns: []string{"n"}, Values: [][]string{{"1"}, {"2"}}}, Parameters: map[string]string{},
	}
	table := &metastore.Table{Name: "t", Storage: storage, PartitionKeys: []metastore.Column{{Name: "p", Type: "string"}}, Parameters: map[string]string{"a": "b"}}
	partitions := []*metastore.Partition{{Values: []string{"x/y"}, Storage: storage, Parameters: map[string]string{"c": ""}}}
	content, err := encodeMetadata(t.Context(), table, partitions)
	if err != nil {
		t.Fatal(err)
	}
	return table, partitions, content
}

func TestMetadataReadsBack(t *testing.T) {
	table, partitions, content := exampleMetadata(t)
	gotTable, gotPartitions, err := decodeMetadata(t.Context(), content)
	if err != nil || !reflect.DeepEqual(gotTable, table) || !reflect.DeepEqual(gotPartitions, partitions) {
		t.Errorf("got %+v, %+v, %v from %s", gotTable, gotPartitions, err, content)
	}
}

func FuzzMetadata(f *testing.F) {
	_, _, content := exampleMetadata(f)
	f.Add(content)
	f.Add([]byte(`{"version":"0.2","table":"{\"7\":{\"rec\":{\"3\":{\"str\":\"in\"},\"11\":{\"rec\":{\"3\":{\"map\":[\"lst\",\"str\",1,{[\"str\",1,\"a\"]:\"b\"}]}}}}}}"}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		if table, partitions, err := decodeMetadata(t.Context(), content); err == nil {
			if _, err := encodeMetadata(t.Context(), table, partitions); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestAListCannotClaimMoreThanItHolds(t *testing.T) {
	for _, of := range []string{"i32", "i64", "dbl", "tf", "str", "rec", "lst", "map"} {
		for _, text := range []string{`{"1":{"lst":["%s",20000000`, `{"1":{"lst":["%s",20000000]}}`, `{"1":{"map":["%s","%[1]s",10000000,{`} {
			text = fmt.Sprintf(text, of)
			var err error
			if allocations := testing.AllocsPerRun(1, func() { _, err = decodeRecord(t.Context(), text) }); err == nil || allocations > 1000 {
				t.Errorf("%s gives %v after %g allocations", text, err, allocations)
			}
		}
	}
}
