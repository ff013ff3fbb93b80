"""A project with the features of public ones that replay must get right.

Every input is one text column named v, so the classic catalogue plans the same five corruptions
for each, and one shard of five is one corruption of every input.
"""

import duckdb
from harness import write_files, write_project

ROWS = "v\na\nb\nc\nd\n"


def not_null(kind, names):
    return f"{kind}:\n" + "".join(
        f"  - {{name: {name}, columns: [{{name: v, data_tests: [not_null]}}]}}\n" for name in names
    )


def write(root):
    """Returns the project, which is in a folder of `root` with its data and exports beside it."""
    exports = root / "exports"
    write_files(root, {"beside/part1.csv": ROWS, "beside/part2.csv": "v\ne\n", "exports/keep": ""})
    project = write_project(
        root / "project",
        {
            "dbt_project.yml": f"""
                name: shop
                profile: shop
                target-path: build
                vars: {{exports: "{exports}", folder: data}}
                on-run-start: create or replace macro shout(x) as upper(x)
                """,
            "profiles.yml": """
                shop:
                  target: "{{ env_var('SHOP_TARGET', 'dev') }}"
                  outputs:
                    dev:
                      type: duckdb
                      path: shop.duckdb
                      threads: 2
                      settings: {default_null_order: nulls_first}
                      attach: [{path: ../other.duckdb, alias: other}]
                """,
            "seeds/seeded.csv": ROWS,
            "data/direct.json": "".join(f'{{"v": "{v}"}}\n' for v in "abcd"),
            "models/sources.yml": """
                sources:
                  - name: seeds
                    schema: main
                    tables: [{name: seeded}]
                  - name: files
                    meta: {external_location: "../beside/{name}*.csv"}
                    tables:
                      - {name: part, columns: [{name: v, data_tests: [not_null]}]}
                  - name: raw
                    tables: [{name: orders}]
                  - name: attached
                    database: other
                    schema: main
                    tables: [{name: far}]
                """,
            "models/from_seed.sql": "select shout(v) as v from {{ source('seeds', 'seeded') }}",
            "models/passing.sql": """
                {{ config(materialized='ephemeral') }}
                select v from {{ source('files', 'part') }} -- a closing comment
                """,
            "models/select.sql": """
                {{ config(materialized='table', schema='marts', alias='Odd Name') }}
                select v, v as "order" from {{ ref('passing') }}
                """,
            "models/direct.sql": "select v from read_json('{{ var(\"folder\") }}/direct.json')",
            "models/exported.sql": f"""
                {{{{ config(materialized='external', location='{exports}/exported.parquet') }}}}
                select v from {{{{ ref('direct') }}}}
                """,
            "models/templated.sql": """
                {{ config(materialized='external',
                          location="{{ var('exports') }}/{{ this.name }}.parquet") }}
                select v from {{ ref('direct') }}
                """,
            "models/orders.sql": """
                {{ config(materialized='incremental', full_refresh=false,
                          post_hook="copy {{ this }} to '{{ var('exports') }}/orders.csv'") }}
                select orders.v from {{ source('raw', 'orders') }}
                {% if is_incremental() %} where false {% endif %}
                """,
            "snapshots/history.sql": """
                {% snapshot history %}
                {{ config(target_schema='past', unique_key='v',
                          strategy='check', check_cols='all') }}
                select v from {{ ref('orders') }}
                {% endsnapshot %}
                """,
            "models/latest_v2.sql": "select v from {{ ref('history') }} where dbt_valid_to is null",
            "models/promised.sql": "select v from {{ source('attached', 'far') }}",
            "models/off.sql": "{{ config(enabled=false) }} select 1 as v",
            "models/schema.yml": not_null(
                "models",
                [
                    "from_seed",
                    "passing",
                    "select",
                    "direct",
                    "exported",
                    "templated",
                    "orders",
                    "off",
                ],
            ).replace("name: off", "name: 'off'")
            + """\
  - name: latest
    versions: [{v: 2}]
    columns: [{name: v, data_tests: [not_null]}]
  - name: promised
    config: {materialized: table, contract: {enforced: true}}
    columns:
      - {name: v, data_type: varchar, constraints: [{type: not_null}], data_tests: [not_null]}
""",
        },
    )
    values = "select * from (values ('a'), ('b'), ('c'), ('d')) t(v)"
    with duckdb.connect(project / "shop.duckdb") as database:
        database.execute(f"create schema raw; create view raw.orders as {values}")
        database.execute("create table main.orders as select 'stale' as v")
    with duckdb.connect(root / "other.duckdb") as database:
        database.execute(f"create table far as {values}")
    return project
