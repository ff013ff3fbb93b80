select
    items.item_id,
    items.order_id,
    orders.order_date,
    products.category,
    items.quantity,
    items.quantity * items.unit_price * (1 - orders.discount_rate) * rates.usd_rate as revenue,
    items.quantity * products.unit_cost as cost,
    items.quantity * products.weight_kg as weight_kg
from {{ source('raw', 'order_items') }} as items
join {{ ref('stg_orders') }} as orders on orders.order_id = items.order_id
join {{ ref('dim_products') }} as products on products.product_id = items.product_id
join {{ source('raw', 'fx_rates') }} as rates
    on rates.rate_date = orders.order_date and rates.currency = orders.currency
