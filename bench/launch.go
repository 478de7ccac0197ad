package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

func init() {
	register(
		suite{name: "launch", doc: "from launch with an empty catalog to the first answer; idle memory", peers: servers, run: launch},
		suite{name: "small", doc: "a constant SELECT, a one-row INSERT, a query of a tiny table, DESCRIBE", peers: servers, run: small},
	)
}

func launch(p *peer) error {
	if p.prepare {
		return nil
	}
	dir := filepath.Join(p.scratch, "launch-"+p.name)
	var times []float64
	for first := time.Now(); len(times) < p.runs && time.Since(first) < p.patience; {
		p.stop()
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		start := time.Now()
		if err := p.start(dir); err != nil {
			return err
		}
		times = append(times, time.Since(start).Seconds())
	}
	defer p.stop()
	p.record("Launch to first answer", seconds, percentile(times, 50))
	time.Sleep(time.Second)
	return p.recordMemory("Idle memory", residentNow)
}

func small(p *peer) error {
	if err := p.exec("CREATE TABLE tiny (id INT, name VARCHAR(20))", "CREATE TABLE growing (id INT, name VARCHAR(20))",
		"INSERT INTO tiny VALUES (1, 'a'), (2, 'b'), (3, 'b')"); err != nil {
		return err
	}
	p.latency("Constant SELECT", func(run int) string { return fmt.Sprintf("SELECT %d + 1", run) })
	p.latency("One-row INSERT", func(run int) string { return fmt.Sprintf("INSERT INTO growing VALUES (%d, 'x')", run) })
	p.latency("GROUP BY over three rows", func(run int) string {
		return fmt.Sprintf("SELECT name, count(*) FROM tiny WHERE id <> %d GROUP BY name", run)
	})
	p.latency("DESCRIBE", func(int) string { return "DESCRIBE tiny" })
	return nil
}
