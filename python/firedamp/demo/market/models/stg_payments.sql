{{ config(materialized='view') }}

select payment_id, order_id, paid_at, method, amount_cents / 100 as amount
from {{ source('raw', 'payments') }}
