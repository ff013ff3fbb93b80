select
    orders.order_id,
    orders.status,
    customers.tier,
    coalesce(orders.amount, 0) as amount
from {{ ref('stg_orders') }} as orders
left join {{ ref('stg_customers') }} as customers on customers.customer_id = orders.customer_id
