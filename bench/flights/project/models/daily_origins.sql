select
    flight_date,
    origin,
    count(*) as flights,
    count(*) filter (where is_cancelled) as cancelled,
    avg(dep_delay) as mean_delay,
    sum(distance) as miles,
    sum(seats * distance) as seat_miles
from {{ ref('fct_flights') }}
group by flight_date, origin
