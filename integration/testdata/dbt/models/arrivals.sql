-- Each run sees one batch of orders.
select id, customer_id, status, amount, changed_at, day from {{ ref('raw_orders') }} where batch = {{ env_var('BATCH') }}
