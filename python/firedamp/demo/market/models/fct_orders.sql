with lines as (
    select order_id, count(*) as line_count, sum(revenue) as revenue
    from {{ ref('fct_order_lines') }}
    group by order_id
)

select
    orders.order_id,
    orders.order_date,
    orders.customer_id,
    customers.segment,
    stores.region,
    orders.status,
    orders.channel,
    lines.line_count,
    lines.revenue,
    orders.shipping_fee,
    coalesce(payments.paid, 0) as paid
from {{ ref('stg_orders') }} as orders
join {{ source('raw', 'stores') }} as stores on stores.store_id = orders.store_id
left join {{ ref('dim_customers') }} as customers on customers.customer_id = orders.customer_id
left join lines on lines.order_id = orders.order_id
left join {{ ref('int_payments_by_order') }} as payments on payments.order_id = orders.order_id
