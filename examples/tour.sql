-- A small warehouse job: raw events in, a partitioned table and a report out.
-- Run it with:  skep sql --data :memory: -f examples/tour.sql

CREATE TABLE raw_events (line STRING);

INSERT INTO raw_events VALUES
  ('{"user":"ann","at":"2026-03-01 09:15:00","items":"tea,scone","total":7.50}'),
  ('{"user":"bo","at":"2026-03-01 12:40:00","items":"tea","total":3.00}'),
  ('{"user":"ann","at":"2026-03-02 08:05:00","items":"coffee,scone","total":8.25}');

CREATE TABLE orders (customer STRING, items ARRAY<STRING>, total DECIMAL(8,2))
PARTITIONED BY (day DATE)
STORED AS ORC;

INSERT OVERWRITE TABLE orders PARTITION (day)
SELECT get_json_object(line, '$.user'),
       split(get_json_object(line, '$.items'), ','),
       get_json_object(line, '$.total'),
       to_date(get_json_object(line, '$.at'))
FROM raw_events;

SHOW PARTITIONS orders;

SELECT item, count(*) AS orders, sort_array(collect_set(customer)) AS customers,
       rank() OVER (ORDER BY count(*) DESC) AS place
FROM orders LATERAL VIEW explode(items) ordered AS item
GROUP BY item
ORDER BY place, item;
