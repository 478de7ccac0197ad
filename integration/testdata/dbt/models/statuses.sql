{{ config(materialized='materialized_view', persist_docs={'relation': false, 'columns': false}) }}
select status, count(*) as n from {{ ref('orders') }} group by status
