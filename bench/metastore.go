package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	hiveclient "github.com/skepdb/skep/client"
	"github.com/skepdb/skep/service/hms/wire"
	"github.com/skepdb/skep/warehouse/formats"
)

func init() {
	register(suite{name: "metastore", doc: "the Metastore API on a table of 10,000 partitions", peers: []string{skep, hive}, optional: true, run: metastoreCalls})
}

var announcedMetastore = regexp.MustCompile(`thrift://(127\.0\.0\.1:\d+)`)

// dialMetastore connects to Skep's port, or starts Hive's metastore alone in place of its server.
func (p *peer) dialMetastore() (_ wire.Client, hangUp func(), err error) {
	config, stop := hiveclient.Config{Address: p.address(), NoSASL: true}, func() {}
	if p.name == hive {
		p.stop()
		server := exec.Command("peers/hive", "metastore", filepath.Join(p.scratch, "hive-metastore"), strconv.Itoa(p.port))
		if err := server.Start(); err != nil {
			return wire.Client{}, nil, err
		}
		stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	} else if output, _ := os.ReadFile(p.logFile); announcedMetastore.Match(output) {
		config.Address = string(announcedMetastore.FindSubmatch(output)[1])
	}
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		protocol, hangUp, err := config.Dial(p.ctx)
		if err == nil {
			return wire.Client{Protocol: protocol}, func() { hangUp(); stop() }, nil
		} else if time.Since(start) > startTimeout || p.ctx.Err() != nil {
			stop()
			return wire.Client{}, nil, err
		}
	}
}

var benchStorage = wire.Storage{
	Columns:     []wire.Column{{Name: "id", Type: "bigint"}, {Name: "name", Type: "string"}, {Name: "price", Type: "decimal(9,2)"}},
	InputFormat: formats.ParquetInput, OutputFormat: formats.ParquetOutput, SerDe: wire.SerDe{Class: formats.ParquetSerDe}, Buckets: -1,
}

func (p *peer) createPartitioned(c wire.Client, name string) error {
	return c.Call(p.ctx, "create_table", nil, wire.Table{
		Name: name, Database: "default", Catalog: wire.Catalog, Owner: "bench", Type: "EXTERNAL_TABLE", Parameters: map[string]string{"EXTERNAL": "TRUE"},
		Storage: benchStorage, PartitionKeys: []wire.Column{{Name: "day", Type: "string"}, {Name: "hr", Type: "int"}},
	})
}

// addPartitions adds those numbered from one up to another, in batches. An empty location gives each a folder.
func (p *peer) addPartitions(c wire.Client, table string, from, to int, location string) (err error) {
	const batch = 1000
	storage := benchStorage
	storage.Location = location
	for ; from < to && err == nil; from += batch {
		var partitions []wire.Partition
		for i := from; i < min(from+batch, to); i++ {
			values := []string{fmt.Sprint("d", i/24), strconv.Itoa(i % 24)}
			partitions = append(partitions, wire.Partition{Values: values, Database: "default", Table: table, Storage: &storage, Catalog: wire.Catalog})
		}
		err = c.Call(p.ctx, "add_partitions", nil, partitions)
	}
	return err
}

func metastoreCalls(p *peer) error {
	if p.prepare {
		return nil
	}
	c, hangUp, err := p.dialMetastore()
	if err != nil {
		return err
	}
	defer hangUp()
	n := int(10_000 * p.scale)
	if err := errors.Join(p.createPartitioned(c, "warm"), p.addPartitions(c, "warm", 0, n/10, ""), p.createPartitioned(c, "parted")); err != nil {
		return err
	}
	took := p.clock(func() { err = p.addPartitions(c, "parted", 0, n, "") })
	if err != nil {
		return err
	}
	p.record(fmt.Sprintf("Metastore: add %d partitions", n), seconds, took)
	// A timed reply is read and not kept, so that the client does little.
	median := func(row, name string, arguments ...any) {
		var times []float64
		for start := time.Now(); err == nil && (len(times) < 7 || len(times) < 2000 && time.Since(start) < p.patience); {
			times = append(times, p.clock(func() { err = c.Call(p.ctx, name, nil, arguments...) }))
		}
		if err == nil {
			p.record("Metastore: "+row, seconds, percentile(times, 50))
		}
	}
	const selective = `day = "d1" and hr >= 12`
	median("get a table", "get_table_req", struct{ Database, Table string }{"default", "parted"})
	median(fmt.Sprintf("list %d partitions", n), "get_partitions", "default", "parted", int16(-1))
	median("filter 12 partitions", "get_partitions_by_filter", "default", "parted", selective, int16(-1))
	median("filter by a later key", "get_partitions_by_filter", "default", "parted", "hr = 7", int16(-1))
	median(fmt.Sprintf("list %d names", n), "get_partition_names", "default", "parted", int16(-1))
	var found []wire.Partition
	if err = errors.Join(err, c.Call(p.ctx, "get_partitions_by_filter", &found, "default", "parted", selective, int16(-1))); len(found) != 12 {
		return errors.Join(err, fmt.Errorf("the filter found %d partitions", len(found)))
	} else if err != nil || p.name != skep || !p.only.MatchString("long listing") {
		return err
	}
	return p.longListing(c, 60*n)
}

func (p *peer) longListing(c wire.Client, n int) error {
	if err := errors.Join(p.createPartitioned(c, "long"), p.addPartitions(c, "long", 0, n, p.cache), p.restart()); err != nil {
		return err
	}
	c, hangUp, err := p.dialMetastore()
	if err != nil {
		return err
	}
	defer hangUp()
	row := fmt.Sprintf("Metastore: list %d partitions", n)
	took := p.clock(func() { err = c.Call(p.ctx, "get_partitions", nil, "default", "long", int16(-1)) })
	if err != nil {
		return err
	}
	p.record(row, seconds, took)
	return p.recordMemory(row+", peak memory", residentPeak)
}
