select id as order_id, customer_id, status, amount
from {{ ref('raw_orders') }}
where customer_id is not null
