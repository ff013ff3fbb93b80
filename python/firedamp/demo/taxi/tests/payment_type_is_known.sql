-- No one spelling of accepted_values suits both dbt 1.8 and dbt 2.
select * from {{ ref('stg_trips') }} where payment_type not in (1, 2, 3, 4)
