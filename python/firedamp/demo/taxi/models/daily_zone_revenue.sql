select
    pickup_date,
    pickup_zone_id,
    count(*) as trips,
    sum(passenger_count) as passengers,
    avg(distance_miles) as average_miles,
    sum(fare_amount) as fares,
    sum(extra_amount) as extras,
    sum(tip_amount) as tips,
    sum(total_amount) as revenue
from {{ ref('fct_trips') }}
where is_clean
group by pickup_date, pickup_zone_id
