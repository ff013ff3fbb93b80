select
    order_date,
    category,
    sum(quantity) as units,
    sum(weight_kg) as weight_kg,
    sum(revenue) as revenue,
    sum(revenue - cost) as margin
from {{ ref('fct_order_lines') }}
group by order_date, category
