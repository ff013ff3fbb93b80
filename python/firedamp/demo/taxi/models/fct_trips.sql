with flagged as (
    select
        *,
        distance_miles = 0 as has_no_distance,
        passenger_count is null as has_no_passenger_count,
        payment_type not between 1 and 4 as has_unknown_payment,
        total_amount < fare_amount as has_total_below_fare
    from {{ ref('stg_trips') }}
)

select
    trip_id,
    cast(pickup_at as date) as pickup_date,
    pickup_zone_id,
    date_diff('second', pickup_at, dropoff_at) as duration_seconds,
    passenger_count,
    distance_miles,
    payment_type,
    store_and_fwd_flag = 'Y' as was_stored,
    fare_amount,
    extra_amount,
    tip_amount,
    total_amount,
    has_no_distance,
    has_no_passenger_count,
    has_unknown_payment,
    has_total_below_fare,
    not (has_no_distance or has_unknown_payment or has_total_below_fare) as is_clean
from flagged
