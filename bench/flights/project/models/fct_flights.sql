select
    flights.flight_date,
    flights.carrier,
    airlines.name as airline,
    flights.origin,
    flights.dest,
    flights.dep_delay,
    flights.arr_delay,
    flights.distance,
    flights.distance / flights.air_time * 60 as speed,
    flights.is_cancelled,
    planes.seats,
    weather.temp,
    weather.visib
from {{ ref('stg_flights') }} as flights
left join {{ source('raw', 'airlines') }} as airlines on airlines.carrier = flights.carrier
left join {{ source('raw', 'planes') }} as planes on planes.tailnum = flights.tailnum
left join {{ ref('stg_weather') }} as weather
    on weather.origin = flights.origin and weather.observed_hour = flights.scheduled_hour
