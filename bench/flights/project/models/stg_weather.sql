select time_hour as observed_hour, origin, temp, wind_speed, precip, pressure, visib
from {{ source('raw', 'weather') }}
-- The hour in which daylight saving ends comes twice.
qualify row_number() over (partition by origin, time_hour order by temp, humid) = 1
