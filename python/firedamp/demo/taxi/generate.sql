-- Generates {rows} taxi trips over the 91 days from 2024-01-01. The same number always gives the
-- same trips: each draw is a few digits of the MD5 of the trip's number.
create temp macro draw(digest, nth) as
    (cast('0x' || substr(digest, 4 * nth - 3, 4) as integer) + 0.5) / 65536;

create schema raw;

create table raw.trips as
with days as (
    select
        date '2024-01-01' + cast(n as integer) as day,
        [90, 98, 103, 108, 110, 106, 85][n % 7 + 1] * (1 + 0.06 * draw(md5('day' || n), 1)) as weight
    from range(91) as numbers (n)
),

shares as (
    select day, (sum(weight) over (order by day) - weight) / sum(weight) over () * {rows} as first_trip
    from days
),

draws as (
    select n + 1 as trip_id, day, md5('a' || n) as a, md5('b' || n) as b
    from range({rows}) as numbers (n)
    asof join shares on n + 0.5 >= first_trip
),

rides as (
    select
        *,
        day + to_seconds(cast(floor(86400 * pow(draw(a, 1), 0.7)) as integer)) as pickup_at,
        draw(a, 2) < 0.05 as is_flat_fare,
        case
            when draw(a, 3) < 0.015 then 0
            when is_flat_fare then round(15 + 6 * draw(a, 3), 2)
            else round(1.8 * pow(draw(a, 3) / (1.02 - draw(a, 3)), 0.5), 2)
        end as trip_distance,
        case when draw(a, 4) < 0.74 then 1 when draw(a, 4) < 0.96 then 2 when draw(a, 4) < 0.98 then 3 else 4 end
            as payment_type,
        case when is_flat_fare then 70 else 3 + 0.7 * floor(5 * trip_distance + 8 * draw(a, 5)) end as fare,
        case when is_flat_fare and draw(a, 6) < 0.6 then 0 else [1, 2.5, 3.5, 5][cast(ceil(4 * draw(a, 6)) as integer)] end
            as extra,
        case when payment_type = 1 then round(fare * (0.1 + 0.2 * draw(a, 7)), 2) else 0 end as tip,
        case when trip_distance > 8 and draw(a, 8) < 0.3 then 6.94 else 0 end as tolls
    from draws
)

select
    trip_id,
    pickup_at,
    pickup_at + to_seconds(cast(120 + 200 * trip_distance + 400 * draw(b, 1) as integer)) as dropoff_at,
    case when draw(b, 2) < 0.3 then 1 else 2 end as vendor_id,
    cast(ceil(40 * pow(draw(b, 3), 2)) as integer) as pickup_zone_id,
    case when draw(b, 4) >= 0.03 then cast(ceil(6 * pow(draw(b, 5), 6)) as integer) end as passenger_count,
    cast(trip_distance as double) as trip_distance,
    case when is_flat_fare then 2 else 1 end as rate_code,
    case when draw(b, 6) < 0.01 then 'Y' else 'N' end as store_and_fwd_flag,
    payment_type,
    round(cast(fare as double), 2) as fare_amount,
    cast(extra as double) as extra,
    cast(tip as double) as tip_amount,
    cast(tolls as double) as tolls_amount,
    -- A few disputed trips are charged half.
    round((fare + extra + tip + tolls) * case when draw(b, 7) < 0.003 then 0.5 else 1 end, 2) as total_amount
from rides
order by trip_id;
