select
    pickup_date,
    count(*) as trips,
    count(*) filter (where has_no_distance) as no_distance,
    count(*) filter (where has_no_passenger_count) as no_passenger_count,
    count(*) filter (where has_unknown_payment) as unknown_payment,
    count(*) filter (where has_total_below_fare) as total_below_fare,
    count(*) filter (where is_clean) as clean
from {{ ref('fct_trips') }}
group by pickup_date
