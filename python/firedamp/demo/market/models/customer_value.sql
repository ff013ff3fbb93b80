select customer_id, segment, count(*) as orders, sum(revenue) as revenue
from {{ ref('fct_orders') }}
where status = 'delivered'
group by customer_id, segment
