{{ config(materialized='view') }}

select
    trip_id,
    pickup_at,
    dropoff_at,
    vendor_id,
    pickup_zone_id,
    passenger_count,
    trip_distance as distance_miles,
    rate_code = 2 as is_flat_fare,
    store_and_fwd_flag,
    payment_type,
    fare_amount,
    extra as extra_amount,
    tip_amount,
    tolls_amount,
    total_amount
from {{ source('raw', 'trips') }}
