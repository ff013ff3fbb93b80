select id as customer_id, tier
from {{ ref('raw_customers') }}
