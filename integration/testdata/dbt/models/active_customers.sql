{{ config(materialized='ephemeral') }}
with flagged as (select * from {{ ref('raw_customers') }} where active)
select id, name from flagged
