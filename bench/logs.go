package main

import "fmt"

func init() {
	register(suite{name: "logs", doc: "JSON lines to a partitioned table, then a report by user", peers: servers, run: logJob})
}

// logs has a million events of ten days in a column of JSON text.
var logs = dataset{name: "logs", unanalyzed: true, generate: rangeTable("events", 1e6, `json_object(
		'id', i, 'at', strftime(TIMESTAMP '2024-03-01' + to_seconds(hash(i, 1) % 864000), '%Y-%m-%d %H:%M:%S'),
		'user', json_object('id', hash(i, 2) % 50000, 'agent', 'Mozilla/5.0 (build ' || hash(i, 3) % 400 || ')'),
		'url', 'https://shop.example/item/' || hash(i, 4) % 9000 || '?ref=' || md5(i::VARCHAR)[:12],
		'tags', 't' || hash(i, 5) % 20 || ',t' || hash(i, 6) % 50, 'ms', hash(i, 7) % 2000)::VARCHAR AS line`)}

const (
	cleanEvents = `INSERT INTO bench.visits PARTITION (dt)
		SELECT CAST(get_json_object(line, '$.id') AS BIGINT), CAST(get_json_object(line, '$.user.id') AS INT),
			regexp_replace(get_json_object(line, '$.url'), '^https?://[^/]+|\\?.*$', ''), tag,
			hour(get_json_object(line, '$.at')), CAST(get_json_object(line, '$.ms') AS INT),
			date_format(get_json_object(line, '$.at'), 'yyyyMMdd')
		FROM events LATERAL VIEW explode(split(get_json_object(line, '$.tags'), ',')) t AS tag`
	cleanEventsOnTrino = `INSERT INTO bench.visits
		SELECT CAST(json_extract_scalar(line, '$.id') AS BIGINT), CAST(json_extract_scalar(line, '$.user.id') AS INT),
			regexp_replace(json_extract_scalar(line, '$.url'), '^https?://[^/]+|\?.*$', ''), tag,
			CAST(hour(CAST(json_extract_scalar(line, '$.at') AS TIMESTAMP)) AS INT), CAST(json_extract_scalar(line, '$.ms') AS INT),
			date_format(CAST(json_extract_scalar(line, '$.at') AS TIMESTAMP), '%Y%m%d')
		FROM events CROSS JOIN UNNEST(split(json_extract_scalar(line, '$.tags'), ',')) t(tag)`
	// slowestVisits takes the expression for the number of different tags.
	slowestVisits = `SELECT dt, count(*), sum(tags), sum(total) FROM (
			SELECT dt, visitor, %s AS tags, sum(ms) AS total FROM (
				SELECT *, row_number() OVER (PARTITION BY dt, visitor ORDER BY ms DESC, id, tag) AS place FROM bench.visits
			) ranked WHERE place <= 3 GROUP BY dt, visitor
		) users GROUP BY dt ORDER BY dt`
)

func logJob(p *peer) error {
	if err := p.use(logs, textFile); err != nil || p.prepare {
		return err
	}
	create := p.dialect("CREATE TABLE bench.visits (id BIGINT, visitor INT, path STRING, tag STRING, hr INT, ms INT) PARTITIONED BY (dt STRING) STORED AS ORC",
		trino, "CREATE TABLE bench.visits (id BIGINT, visitor INT, path VARCHAR, tag VARCHAR, hr INT, ms INT, dt VARCHAR) WITH (partitioned_by = ARRAY['dt'])")
	if err := p.exec(p.dialect("SET hive.exec.dynamic.partition.mode=nonstrict", trino, "SELECT 1")); err != nil {
		return err
	}
	p.total("Log job: a million JSON lines to partitions, and a report",
		statement{
			name: "clean", before: []string{"DROP TABLE IF EXISTS bench.visits", create}, sql: p.dialect(cleanEvents, trino, cleanEventsOnTrino),
			check: "SELECT dt, count(*), sum(id), sum(visitor), max(path), min(tag), sum(hr) FROM bench.visits GROUP BY dt ORDER BY dt",
		},
		statement{name: "report", sql: fmt.Sprintf(slowestVisits, p.dialect("size(collect_set(tag))", trino, "cardinality(array_distinct(array_agg(tag)))"))},
	)
	return nil
}
