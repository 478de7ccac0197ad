package main

import "fmt"

func init() {
	registerSizes(suite{name: "jobs", doc: "sorts, windows, lateral views, unequal joins and other shapes that TPC lacks", peers: servers}, jobs)
}

const fewClicks = 100_000

// clickTables are page views, and two small tables to join them with.
var clickTables = dataset{name: "clicks", unanalyzed: true, generate: func(scale float64) []string {
	views := rangeTable("clicks", fewClicks, fmt.Sprintf(`i AS id, (hash(i, 1) %% %d)::INT AS visitor, 'c' || hash(i, 2) %% 40 AS country,
		'/shop/' || hash(i, 3) %% 300 || '/' || md5((hash(i, 4) %% 50000)::VARCHAR)[:14] AS page,
		TIMESTAMP '2024-01-01' + to_seconds(hash(i, 5) %% 8640000) AS seen, nullif(hash(i, 6) %% 5000, 0)::INT AS ms,
		(hash(i, 7) %% 100000 / 100)::DECIMAL(9,2) AS amount, hash(i, 8) %% 1000000 / 1000 AS score,
		't' || hash(i, 9) %% 30 || ',t' || hash(i, 10) %% 200 || ',t' || hash(i, 11) %% 7 AS tags`, 1+int(fewClicks*scale/10)))
	return append(views(scale),
		"CREATE TABLE bands AS SELECT i::INT AS band, (i * 50)::INT AS low, (i * 50 + 49)::INT AS high FROM range(100) t(i)",
		"CREATE TABLE watched AS SELECT i::INT AS watch, (hash(i) % 10000)::INT AS visitor, (hash(i, 1) % 5000)::INT AS ms FROM range(100) t(i)")
}}

func clicks(at size) dataset { return clickTables.times(float64(at)) }

func (p *peer) clickRows(at size) string { return fmt.Sprint(at.of(p, fewClicks), " rows") }

func jobs(p *peer, at size) error {
	if err := p.use(clicks(at), parquet); err != nil {
		return err
	}
	const (
		ordered  = "PARTITION BY visitor ORDER BY seen, id"
		tagged   = "SELECT tag, count(*), sum(ms) FROM clicks %s GROUP BY tag ORDER BY tag"
		gathered = "SELECT sum(n), max(n) FROM (SELECT %s AS n FROM clicks GROUP BY visitor) t"
		middle   = "SELECT country, %s FROM clicks GROUP BY country ORDER BY country"
		sets     = "SELECT count(*) FROM (SELECT visitor, country FROM clicks WHERE ms < 2500 %s SELECT visitor, country FROM clicks WHERE ms > 2000) t"
	)
	window := func(name, call string) form {
		return as(name, "SELECT sum(v), count(v) FROM (SELECT "+call+" AS v FROM clicks) t")
	}
	p.totalAt(at, "Jobs' shapes", p.clickRows, p.statements(
		as("total order", "SELECT sum(CAST(place AS BIGINT) * ms), max(page) FROM (SELECT row_number() OVER (ORDER BY page, id) AS place, ms, page FROM clicks) t"),
		as("top 10,000", "SELECT id, page FROM clicks ORDER BY score DESC, id LIMIT 10000"),
		as("a group a row", "SELECT count(*), max(n), sum(total) FROM (SELECT count(*) AS n, sum(amount) AS total FROM clicks GROUP BY visitor, page) t"),
		as("timestamp keys", "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM clicks GROUP BY seen) t"),
		as("join on a timestamp", "SELECT count(*), sum(a.ms - b.ms) FROM clicks a JOIN clicks b ON a.seen = b.seen AND a.id < b.id"),
		as("several distinct counts", "SELECT country, count(DISTINCT visitor), count(DISTINCT page), count(DISTINCT ms), count(*) FROM clicks GROUP BY country ORDER BY country"),
		as("cube", "SELECT count(*), sum(total) FROM (SELECT sum(amount) AS total FROM clicks GROUP BY CUBE (country, ms, tags)) t"),
		window("running sum", "sum(amount) OVER ("+ordered+")"),
		window("moving maximum", "max(ms) OVER (PARTITION BY country ORDER BY id ROWS BETWEEN 100 PRECEDING AND 100 FOLLOWING)"),
		window("range frame", "count(*) OVER (PARTITION BY visitor ORDER BY ms RANGE BETWEEN 500 PRECEDING AND CURRENT ROW)"),
		window("share of a total", "score / sum(score + 1) OVER (PARTITION BY page)"),
		window("gap to the last row", "ms - lag(ms) OVER ("+ordered+")"),
		as("latest row of each", "SELECT count(*), max(page) FROM (SELECT page, row_number() OVER ("+ordered+") AS place FROM clicks) t WHERE place = 1"),
		as("lateral view", fmt.Sprintf(tagged, "LATERAL VIEW explode(split(tags, ',')) t AS tag"), trino, fmt.Sprintf(tagged, "CROSS JOIN UNNEST(split(tags, ',')) t(tag)")),
		as("join on a range", "SELECT band, count(*) FROM clicks JOIN bands ON ms >= low AND ms <= high GROUP BY band ORDER BY band"),
		as("join with OR", "SELECT count(*), sum(watch) FROM clicks c JOIN watched w ON c.visitor = w.visitor OR c.ms = w.ms"),
		as("left join with OR", "SELECT count(*), sum(watch) FROM clicks c LEFT JOIN watched w ON c.visitor = w.visitor OR c.ms = w.ms"),
		as("not in", "SELECT count(*) FROM clicks WHERE visitor NOT IN (SELECT visitor FROM clicks WHERE ms < 500)"),
		as("union", fmt.Sprintf(sets, "UNION")), as("intersect", fmt.Sprintf(sets, "INTERSECT")), as("except", fmt.Sprintf(sets, "EXCEPT")),
		as("percentiles", fmt.Sprintf(middle, "percentile(ms, 0.5), percentile(ms, 0.99)"), trino, ""),
		as("a percentile of each of many", fmt.Sprintf(gathered, "percentile(ms, 0.5)"), trino, ""),
		as("collect_list", fmt.Sprintf(gathered, "length(concat_ws(',', collect_list(page)))"), trino, fmt.Sprintf(gathered, "length(array_join(array_agg(page), ','))")),
		as("collect_set", fmt.Sprintf(gathered, "size(collect_set(country))"), trino, fmt.Sprintf(gathered, "cardinality(array_distinct(array_agg(country)))")),
	)...)
	return nil
}
