"""A generated shop with 60 days of orders. Its models are views, so damage needs no rebuild."""

import shutil

import duckdb
from harness import dbt, firedamp, write_project

AS_OF = "2024-03-01"
HOSTILE = "</script><img src=x onerror=window.pwned=1>&amp;@data@"

RAW = f"""
create schema raw;
create table raw.customers as
  select i as customer_id, 'secret-' || i % 7 || '@example.com' as email from range(200) t(i);
create table raw.orders as
  select i as order_id,
    (hash(i, 'customer') % 200)::int as customer_id,
    date '2024-01-01' + (i // 400)::int as ordered_on,
    (20 + hash(i, 'amount') % 6000 / 100)::double as amount,
    ['placed', 'shipped', 'returned'][1 + (hash(i, 'status') % 3)::int] as status,
    ['secret-visa', 'secret-amex'][1 + (hash(i, 'card') % 2)::int] as card,
    ['web', 'shop'][1 + (hash(i, 'channel') % 2)::int] as "{HOSTILE}"
  from range(60 * 400) t(i)
"""

FILES = {
    "firedamp.yml": "mask: [email, card]\n",
    "models/stg_orders.sql": "select * from {{ source('raw', 'orders') }}",
    "models/paid_orders.sql": """
        select order_id, customer_id, ordered_on, coalesce(amount, 0) as amount
        from {{ ref('stg_orders') }}
        """,
    "models/daily_revenue.sql": """
        select ordered_on, sum(amount) as revenue from {{ ref('paid_orders') }} group by 1
        """,
    "models/customer_value.sql": """
        select c.customer_id, c.email, sum(o.amount) as spent
        from {{ source('raw', 'customers') }} c
        join {{ ref('paid_orders') }} o on o.customer_id = c.customer_id
        group by 1, 2
        """,
    "models/schema.yml": """
        sources:
          - {name: raw, tables: [{name: orders}, {name: customers}]}
        models:
          - name: stg_orders
            columns:
              - {name: order_id, data_tests: [{unique: {name: order_unique}}]}
          - name: paid_orders
            columns:
              - {name: amount, data_tests: [{not_null: {name: amount_present}}]}
        exposures:
          - name: finance_dashboard
            type: dashboard
            owner: {name: Finance}
            depends_on: ["ref('daily_revenue')"]
        """,
}

IN_CENTS = "update raw.orders set amount = amount * 100 where ordered_on >= '2024-02-20'"
IN_EUROS = "update raw.orders set amount = amount / 100 where ordered_on >= '2024-02-20'"


def execute(project, *statements):
    with duckdb.connect(str(project / "shop.duckdb")) as database:
        for statement in statements:
            database.execute(statement)


def check(project, *arguments, env=None):
    return firedamp("check", project, "--as-of", AS_OF, *arguments, env=env)


def build(root):
    """Built, and checked once with nothing wrong."""
    write_project(root, FILES)
    execute(root, RAW)
    dbt(root, "run")
    first = check(root)
    assert first.code == 0, first.out + first.err
    return root


def copy(project, parent):
    return shutil.copytree(project, parent / "shop")
