{{ config(materialized='view') }}

select
    order_id,
    cast(ordered_at as date) as order_date,
    customer_id,
    store_id,
    status,
    channel,
    currency,
    discount_rate,
    shipping_fee
from {{ source('raw', 'orders') }}
