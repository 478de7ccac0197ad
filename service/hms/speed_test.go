package hms

import (
	"strconv"
	"testing"

	"github.com/skepdb/skep/service/hms/wire"
)

func BenchmarkListPartitions(b *testing.B) {
	root := start(b, "1m").as("root")
	storage := sales.Storage
	storage.Columns = append(storage.Columns, storage.Columns[0], storage.Columns[0])
	partitions := make([]wire.Partition, 10_000)
	for i := range partitions {
		partitions[i] = wire.Partition{Database: "shop", Table: "sales", Values: []string{strconv.Itoa(i)}, Storage: &storage}
	}
	root.do("add_partitions", partitions)
	for b.Loop() {
		root.do("get_partitions", "shop", "sales")
	}
}
