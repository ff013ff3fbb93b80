select
    order_date,
    region,
    count(*) as orders,
    sum(revenue) as revenue,
    sum(shipping_fee) as shipping,
    sum(paid) as paid
from {{ ref('fct_orders') }}
where status <> 'cancelled'
group by order_date, region
