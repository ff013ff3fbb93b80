select id, status, {{ dollars('cents') }} as amount
from {{ ref('raw_orders') }}
