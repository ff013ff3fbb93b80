select * from {{ ref('fct_trips') }} where distance_miles not between 0 and 100
