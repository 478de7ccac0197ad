-- The second batch has one, which shows that a test can find rows.
{{ config(severity='warn', store_failures=true) }}
select id from {{ ref('orders') }} where amount >= 100
