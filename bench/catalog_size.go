package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/skepdb/skep/metastore"
)

func init() {
	register(suite{
		name: "catalog-size", doc: "the catalog's size and speed at 10,000 and 100,000 tables, with ten times as many partitions",
		peers: []string{skep}, optional: true, run: catalogSize,
	})
}

const (
	tablesInDatabase  = 1000
	partitionsInTable = 1000
)

// catalogSize fills a catalog with copies of a table of 20 columns and of one of its partitions, as an INSERT left them.
func catalogSize(p *peer) error {
	defer p.stop()
	for _, tables := range []int{int(10_000 * p.scale), int(100_000 * p.scale)} {
		dir := filepath.Join(p.scratch, fmt.Sprint("catalog-", tables))
		p.stop()
		if err := p.start(dir); err != nil {
			return err
		}
		columns := make([]string, 20)
		for i := range columns {
			columns[i] = fmt.Sprintf("column_%d STRING", i)
		}
		err := p.exec("CREATE TABLE model ("+strings.Join(columns, ", ")+") PARTITIONED BY (day STRING, hour INT) STORED AS ORC",
			"INSERT INTO model (column_0, day, hour) VALUES ('x', '2000-01-01', 0)", "ANALYZE TABLE model COMPUTE STATISTICS FOR COLUMNS")
		p.stop()
		if err != nil {
			return err
		}
		size := fmt.Sprintf(" (%d tables, %d partitions)", tables, 10*tables)
		if err := p.fillCatalog(filepath.Join(dir, "catalog.db"), tables, size); err != nil {
			return err
		}
		began := time.Now()
		if err := p.start(dir); err != nil {
			return err
		}
		p.record("Launch to first answer"+size, seconds, time.Since(began).Seconds())
		p.timeCatalog(tables, size)
		if err := p.recordMemory("Peak memory"+size, residentPeak); err != nil {
			return err
		}
	}
	return nil
}

func (p *peer) timeCatalog(tables int, size string) {
	table := func(run, among int) string {
		i := run * 7919 % among
		return fmt.Sprintf("d%d.t%d", i/tablesInDatabase, i)
	}
	partitioned := 10 * tables / partitionsInTable
	for _, job := range [][2]string{
		{"DESCRIBE", "DESCRIBE @"}, {"SHOW TABLES of 1,000", "SHOW TABLES IN d0"},
		{"Query of one partition", "SELECT * FROM @ WHERE day = '2000-01-02' AND hour = 3"}, {"SHOW PARTITIONS of 1,000", "SHOW PARTITIONS @"},
		{"ADD PARTITION", "ALTER TABLE @ ADD PARTITION (day = 'new', hour = #)"},
		{"CREATE TABLE", "CREATE TABLE d0.new# (a INT)"},
	} {
		p.latency(job[0]+size, func(run int) string {
			return strings.NewReplacer("@", table(run, partitioned), "#", fmt.Sprint(run)).Replace(job[1])
		})
	}
	p.latency("DROP TABLE"+size, func(run int) string { return "DROP TABLE " + table(tables-1-run, tables) })
}

func (p *peer) fillCatalog(path string, tables int, size string) error {
	var made []*metastore.Table
	var partitions []*metastore.Partition
	err := p.growth(path, "1,000 tables"+size, tables, func(store *metastore.Store) error {
		model, err := store.Table(p.ctx, "default", "model")
		if err != nil {
			return err
		}
		if partitions, err = modelPartitions(p, store, model); err != nil {
			return err
		}
		return store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) {
			for i := range tables {
				t := model.Clone()
				t.ID, t.Database, t.Name = 0, fmt.Sprint("d", i/tablesInDatabase), fmt.Sprint("t", i)
				home := filepath.Dir(model.Location) + "/" + t.Database + ".db"
				if t.Location = home + "/" + t.Name; i%tablesInDatabase == 0 {
					tx.PutDatabase(&metastore.Database{Name: t.Database, Location: home})
				}
				if tx.InsertTable(t); i < 10*tables/partitionsInTable {
					made = append(made, t)
				}
			}
		})
	})
	if err != nil {
		return err
	}
	err = p.growth(path, "1,000 partitions"+size, 10*tables, func(store *metastore.Store) error {
		return store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) {
			for _, t := range made {
				for _, partition := range partitions {
					partition.Location = t.PartitionLocation(partition.Name)
				}
				tx.PutPartitions(t, partitions)
			}
		})
	})
	if err != nil {
		return err
	}
	return p.growth(path, "the column statistics of 1,000 partitions"+size, len(partitions), func(store *metastore.Store) error {
		model, err := store.Table(p.ctx, "default", "model")
		if err != nil {
			return err
		}
		statistics, err := store.ColumnStatistics(p.ctx, model, partitions[0].Name)
		return errors.Join(err, store.Update(metastore.SurviveCrash, func(tx *metastore.Tx) {
			for _, partition := range partitions {
				tx.PutColumnStatistics(made[0], partition.Name, statistics)
			}
		}))
	})
}

// modelPartitions returns copies of the model's partition, one for each hour from its own on.
func modelPartitions(p *peer, store *metastore.Store, model *metastore.Table) ([]*metastore.Partition, error) {
	first, err := store.Partitions(p.ctx, model, []string{"day=2000-01-01/hour=0"})
	if err != nil {
		return nil, err
	}
	partitions := make([]*metastore.Partition, partitionsInTable)
	for i := range partitions {
		partition := first[0].WithOwnParameters()
		partition.Parameters["COLUMN_STATS_ACCURATE"] = `{"BASIC_STATS":"true"}` // as before ANALYZE
		partition.Values = []string{time.Date(2000, 1, 1+i/24, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), fmt.Sprint(i % 24)}
		partition.Name, partitions[i] = model.PartitionName(partition.Values), partition
	}
	return partitions, nil
}

// growth records what each thousand of some objects adds to a catalog's file.
func (p *peer) growth(path, what string, count int, add func(*metastore.Store) error) error {
	before, err := os.Stat(path)
	if err != nil {
		return err
	}
	store, err := metastore.Open(p.ctx, path)
	if err != nil {
		return err
	}
	if err := errors.Join(add(store), store.Close()); err != nil {
		return err
	}
	after, err := os.Stat(path)
	if err == nil {
		p.record("Disk for "+what, megabytes, float64(after.Size()-before.Size())/float64(count)/1000)
	}
	return err
}
