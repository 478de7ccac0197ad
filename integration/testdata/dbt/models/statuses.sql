{{ config(materialized='materialized_view', persist_docs={'relation': false, 'columns': false},
          post_hook='alter materialized view {{ this }} rebuild') }}
select status, count(*) as n from {{ ref('orders') }} group by status
