-- No one spelling of accepted_values suits both dbt 1.8 and dbt 2.
select * from {{ ref('orders') }} where status not in ('placed', 'shipped', 'returned')
