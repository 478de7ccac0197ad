package main

import (
	_ "embed"
	"strings"
)

// functionCalls has lines of "names: select list", in which @ stands for each name. "a OF b" selects a from the rows of b.
//
//go:embed functions.txt
var functionCalls string

func init() {
	register(suite{
		name: "functions", doc: "each built-in function over a million rows; -detail lists them", optional: true,
		peers: []string{skep, hive}, run: timeFunctions,
	})
}

// Each column has NULLs, which keeps an engine from answering out of a file's statistics.
var arguments = dataset{name: "arguments", unanalyzed: true, generate: rangeTable("arguments", 1e6, `
	nullif(hash(i) % 100000, 7)::INT AS n, nullif(hash(i, 1) % 12, 0)::INT AS k, nullif(hash(i, 2) >> 24, hash(9, 2) >> 24)::BIGINT AS big,
	nullif(hash(i, 3) % 100000, 7) / 100000 AS x, (nullif(hash(i, 4) % 1000000, 7) / 100)::DECIMAL(12,2) AS price,
	' Item ' || nullif(hash(i, 5) % 100000, 7) || ',' || md5(i::VARCHAR)[:8] || ' of Set' AS s, 'w' || nullif(hash(i, 6) % 50, 7) AS word,
	DATE '2000-01-01' + nullif(hash(i, 7) % 9000, 7)::INT AS d, TIMESTAMP '2000-01-01' + to_seconds(nullif(hash(i, 8) % 800000000, hash(9, 8) % 800000000)) AS ts,
	strftime(ts, '%Y-%m-%d %H:%M:%S') AS at_text, n::VARCHAR AS digits, n % 2 = 0 AS flag,
	'{"a":{"b":' || n || '},"c":"' || word || '"}' AS doc, '<a><b>' || n || '</b></a>' AS xml,
	'https://host' || k || '.example/p/' || n || '?q=' || word AS url,
	[n, k, 3, k] AS nums, MAP {'a': n, 'b': k} AS pairs`)}

func timeFunctions(p *peer) error {
	if err := p.use(arguments, parquet); err != nil {
		return err
	}
	for line := range strings.Lines(functionCalls) {
		names, call, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for name := range strings.FieldsSeq(names) {
			sql := "SELECT " + call + " FROM arguments"
			if outer, inner, nested := strings.Cut(call, " OF "); nested {
				sql = "SELECT " + outer + " FROM (SELECT " + inner + " FROM arguments) t"
			}
			p.total("Every function over a million rows", statement{
				name: strings.ReplaceAll(call, "@", name), sql: strings.ReplaceAll(sql, "@", name),
			})
		}
	}
	return nil
}
