{{ config(materialized='table', grants={'select': ['bob']}) }}
select c.name, sum(o.amount) as total
from {{ ref('orders') }} o join {{ ref('active_customers') }} c on c.id = o.customer_id
group by c.name
