{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id', file_format='orc', tbl_properties={'transactional': 'true'}) }}
select * from {{ ref('arrivals') }}
