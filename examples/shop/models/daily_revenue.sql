select ordered_on, sum(amount) as revenue
from {{ ref('stg_orders') }}
where status <> 'returned'
group by ordered_on
