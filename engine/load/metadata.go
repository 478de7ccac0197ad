package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/metastore"
)

// An export is a folder with a file that describes the table, and its data: that of a partition under the
// partition's name, and else in dataFolder.
const (
	metadataFile    = "_metadata"
	dataFolder      = "data"
	metadataVersion = "0.2"
)

// metadata is the file's content. The table and partitions are the Metastore API's structs, each as a text.
type metadata struct {
	Version    string   `json:"version"`
	Table      string   `json:"table"`
	Partitions []string `json:"partitions"`
}

func encodeMetadata(ctx context.Context, t *metastore.Table, partitions []*metastore.Partition) ([]byte, error) {
	table, err := record{
		1: t.Name, 2: t.Database, 3: t.Owner, 4: int32(t.CreateTime), 5: int32(t.LastAccessTime), 6: t.Retention,
		7: storageRecord(t.Storage, t.Location), 8: columnList(t.PartitionKeys), 9: t.Parameters, 12: string(t.Type),
	}.encode(ctx)
	m := metadata{Version: metadataVersion, Table: table, Partitions: make([]string, len(partitions))}
	for i := 0; i < len(partitions) && err == nil; i++ {
		p := partitions[i]
		m.Partitions[i], err = record{
			1: textList(p.Values), 2: t.Database, 3: t.Name, 4: int32(p.CreateTime), 5: int32(p.LastAccessTime),
			6: storageRecord(p.Storage, p.Location), 7: p.Parameters,
		}.encode(ctx)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(m)
}

func decodeMetadata(ctx context.Context, content []byte) (*metastore.Table, []*metastore.Partition, error) {
	var m metadata
	if err := json.Unmarshal(content, &m); err != nil {
		return nil, nil, err
	}
	if !strings.HasPrefix(m.Version, "0.") {
		return nil, nil, fmt.Errorf("its version is %q, and not %s", m.Version, metadataVersion)
	}
	r, err := decodeRecord(ctx, m.Table)
	if err != nil {
		return nil, nil, err
	}
	t := &metastore.Table{
		Name: field[string](r, 1), Storage: readStorage(field[record](r, 7)),
		PartitionKeys: items(r[8], readColumn), Parameters: field[map[string]string](r, 9),
	}
	if t.Storage.InputFormat == "" {
		return nil, nil, errors.New("it describes no table with files")
	}
	partitions := make([]*metastore.Partition, len(m.Partitions))
	for i, text := range m.Partitions {
		if r, err = decodeRecord(ctx, text); err != nil {
			return nil, nil, err
		}
		partitions[i] = &metastore.Partition{Values: texts(r[1]), Storage: readStorage(field[record](r, 6)), Parameters: field[map[string]string](r, 7)}
		if len(partitions[i].Values) != len(t.PartitionKeys) || len(t.PartitionKeys) == 0 {
			return nil, nil, fmt.Errorf("partition %v does not fit the table's keys", partitions[i].Values)
		}
	}
	return t.Clone(), partitions, nil
}

func columnList(columns []metastore.Column) list {
	return listOf(thrift.STRUCT, columns, func(c metastore.Column) any {
		if c.Comment == "" {
			return record{1: c.Name, 2: c.Type}
		}
		return record{1: c.Name, 2: c.Type, 3: c.Comment}
	})
}

func readColumn(value any) metastore.Column {
	r := as[record](value)
	return metastore.Column{Name: field[string](r, 1), Type: field[string](r, 2), Comment: field[string](r, 3)}
}

func storageRecord(s *metastore.Storage, location string) record {
	var skew metastore.Skew
	if s.Skew != nil {
		skew = *s.Skew
	}
	order := listOf(thrift.STRUCT, s.SortColumns, func(c metastore.SortColumn) any {
		if c.Descending {
			return record{1: c.Name, 2: int32(0)}
		}
		return record{1: c.Name, 2: int32(1)}
	})
	frequent := listOf(thrift.LIST, skew.Values, func(values []string) any { return textList(values) })
	return record{
		1: columnList(s.Columns), 2: location, 3: s.InputFormat, 4: s.OutputFormat, 5: s.Compressed, 6: s.Buckets,
		7: record{2: s.SerDe, 3: s.SerDeParameters}, 8: textList(s.BucketColumns), 9: order, 10: s.Parameters,
		11: record{1: textList(skew.Columns), 2: frequent, 3: noLocations{}}, 12: s.StoredAsSubDirectories,
	}
}

func readStorage(r record) *metastore.Storage {
	serDe, skew := field[record](r, 7), field[record](r, 11)
	s := &metastore.Storage{
		Columns: items(r[1], readColumn), InputFormat: field[string](r, 3), OutputFormat: field[string](r, 4),
		Compressed: field[bool](r, 5), Buckets: field[int32](r, 6), BucketColumns: texts(r[8]),
		SerDe: field[string](serDe, 2), SerDeParameters: field[map[string]string](serDe, 3),
		Parameters: field[map[string]string](r, 10), StoredAsSubDirectories: field[bool](r, 12),
		SortColumns: items(r[9], func(value any) metastore.SortColumn {
			order := as[record](value)
			return metastore.SortColumn{Name: field[string](order, 1), Descending: field[int32](order, 2) == 0}
		}),
	}
	if columns := texts(skew[1]); len(columns) > 0 {
		s.Skew = &metastore.Skew{Columns: columns, Values: items(skew[2], texts)}
	}
	return s
}
