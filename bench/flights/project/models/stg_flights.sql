select
    cast(time_hour as date) as flight_date,
    time_hour as scheduled_hour,
    carrier,
    flight,
    tailnum,
    origin,
    dest,
    dep_delay,
    arr_delay,
    air_time,
    distance,
    dep_time is null as is_cancelled
from {{ source('raw', 'flights') }}
