select
    order_date,
    avg(sum(revenue)) over (order by order_date rows 6 preceding) as weekly_average
from {{ ref('daily_sales') }}
group by order_date
