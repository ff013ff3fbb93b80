select *
from {{ ref('stg_orders') }}
where amount < 0 and amount > 10000
