select *
from {{ ref('orders') }}
where amount not between 0 and {{ var('most_amount') }}
