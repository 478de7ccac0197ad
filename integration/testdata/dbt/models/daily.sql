{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by='day', file_format='parquet') }}
select sum(amount) as amount, day from {{ ref('arrivals') }} group by day
