"""The projects of the conformance suite, written for whichever engine is given."""

import json
import random
import shutil
from datetime import date, timedelta

from harness import PROJECTS, write_files

DOUBLE = "double precision"
PATIENT = ("--timeout", "600")  # So that a busy machine changes no verdict.


def write_project(root, warehouse, schema, files, **target):
    outputs = {"dev": warehouse.target(schema, **target)}
    defaults = {
        "dbt_project.yml": "name: shop\nversion: '1.0'\nprofile: shop\n",
        "profiles.yml": json.dumps({"shop": {"target": "dev", "outputs": outputs}}),
    }
    return write_files(root, defaults | files)


def create_table(warehouse, name, columns, rows):
    """`columns` maps names to types, and each row holds text to be cast to them, or None."""

    def literal(value):
        return "null" if value is None else "'" + str(value).replace("'", "''") + "'"

    kinds = [getattr(warehouse, "types", {}).get(kind, kind) for kind in columns.values()]
    casts = [f'cast(c{at} as {kinds[at]}) as "{name}"' for at, name in enumerate(columns)]
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
    names = ", ".join(f"c{at}" for at in range(len(columns)))
    warehouse.sql(f"create schema if not exists {name.split('.')[0]}")
    warehouse.sql(
        f"create table {name} as select {', '.join(casts)} from (values {values}) v ({names})"
    )


SEED_TYPES = {
    "snowflake": {"uuid": "varchar"},
    "spark": {"uuid": "string", "varchar": "string"},
    "bigquery": {"uuid": "string", "varchar": "string", '"decimal(10,2)"': "numeric"},
}


def write_traps(root, warehouse, **target):
    """The traps project without DuckDB's QUALIFY, and with tables in place of its files."""
    shutil.copytree(PROJECTS / "traps", root, dirs_exist_ok=True)
    rates = [("EUR", 1.0), ("USD", 1.08), ("GBP", 0.85), ("CHF", 0.94)]
    depots = [(1, "Zürich"), (2, "Lyon"), (3, "Porto"), (4, "Graz")]
    create_table(warehouse, "files.rates", {"currency": "varchar", "rate": DOUBLE}, rates)
    create_table(warehouse, "files.depots", {"depot_id": "integer", "city": "varchar"}, depots)

    def edited(name, *replacements):
        text = (root / name).read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        return {name: text}

    files = {
        **edited("dbt_project.yml", ("profile: traps", "profile: shop")),
        **edited("models/schema.yml", ("external_location", "once")),
        "models/customers.sql": """
            {{ config(materialized='table', alias='dim_customer') }}
            select customer_key, email from (
                select *, row_number() over (partition by customer_key order by email) as place
                from {{ ref('raw_customers') }}
            ) ranked where place = 1
            """,
    }
    if warehouse.name in SEED_TYPES:
        settings = files["dbt_project.yml"]
        for old, new in SEED_TYPES[warehouse.name].items():
            settings = settings.replace(old, new)
        files["dbt_project.yml"] = settings
    if warehouse.name == "spark":  # Only Delta and its like can take a snapshot.
        files["dbt_project.yml"] += "snapshots: {+file_format: delta}\n"
    return write_project(root, warehouse, "traps", files, **target)


FIRST_DAY = date(2026, 1, 1)
DAYS = 30
TRIP_COLUMNS = {
    "trip_id": "bigint",
    "started_on": "date",
    "distance": DOUBLE,
    "fare": "decimal(10, 2)",
    "payment": "varchar",
}

TRIPS = {
    "models/sources.yml": "sources: [{name: taxi, tables: [{name: trips}]}]",
    "models/stg_trips.sql": """
        select trip_id, started_on, distance, fare * 1 as fare, payment
        from {{ source('taxi', 'trips') }}
        """,
    "models/daily_trips.sql": """
        select started_on, count(*) as trips, sum(distance) as distance, sum(fare) as fares
        from {{ ref('stg_trips') }} group by 1
        """,
}


def generated_trips():
    chance = random.Random(7)
    return [
        (
            day * 1000 + trip,
            FIRST_DAY + timedelta(day),
            round(chance.uniform(1, 6), 3),
            round(chance.uniform(8, 20), 2),
            chance.choice(["card", "cash", "app"]),
        )
        for day in range(DAYS)
        for trip in range(50)
    ]


# Awkward values of every kind. Each column's list repeats down the table.
SPECIMENS = {
    "happened_at": (
        "timestamp with time zone",
        [f"2026-03-{day:02} {hour:02}:30:00+00:00" for day in range(1, 13) for hour in (2, 14, 23)]
        + [None],
    ),
    "local_time": ("timestamp(6)", ["1969-12-31 23:59:59.5", "2026-03-09 00:00:00.000001", None]),
    "born_on": ("date", ["1900-01-01", "2026-03-01", "2026-03-08", "2026-03-09", None]),
    "text_day": ("varchar", ["2026-03-01", "2026-03-09T10:00:00", "2026-02-30", "soon", None]),
    "values": ("integer", [0, -3, 7, 7, 2147483647, None]),
    "wide id": ("bigint", [2**53, 2**53 + 1, 2**53 + 2, -(2**62)]),
    "uuid-part1": ("smallint", list(range(200))),
    "price": ("decimal(12, 2)", ["0.00", "-1.25", "19.99", "20.00", None, "1234567.89"]),
    "balance": ("decimal(30, 4)", ["100000000000000000001", "100000000000000000002", "0"]),
    "reading": (DOUBLE, [123, "NaN", "Infinity", "-Infinity", "-0.0", 0, 1e-9, -2.5, None]),
    "extreme": (DOUBLE, [1e150, -1e150, 5e-324, 1e-200, 3]),
    "constant": (DOUBLE, [82311.48]),
    "single": ("real", [0.5, 1.25, -3]),
    "flag": ("boolean", ["true", "false", "true", None]),
    "label": (
        "varchar",
        ["", " padded", "Zebra", "apple", "é", "it's\\", "tab\t", "x" * 150, None],
    ),
    "remark": ("varchar", [f"note {number}" for number in range(150)]),
    "nothing": ("varchar", [None]),
    "token": ("uuid", [f"00000000-0000-4000-8000-{number:012}" for number in range(3)] + [None]),
}


def create_specimens(warehouse):
    rows = [[values[at % len(values)] for _, values in SPECIMENS.values()] for at in range(222)]
    types = {name: kind for name, (kind, _) in SPECIMENS.items()}
    create_table(warehouse, "lab.written", types, rows)
    nested = 'case when flag then array["values", 1] end'
    if warehouse.name == "snowflake":  # Its emulator has no ARRAY, but a VARIANT can hold a list.
        nested = f"cast({nested} as json)"
    warehouse.sql(f"create table lab.specimens as select *, {nested} as nested from lab.written")
    warehouse.sql("create table lab.vacant as select * from lab.specimens where false")
    for name in VIEWS_OF_SPECIMENS:
        warehouse.sql(
            f"create view lab.{name} as select {VIEWS_OF_SPECIMENS[name]} from lab.written"
        )


VIEWS_OF_SPECIMENS = {
    "by_week": "born_on, price",
    "by_text": "text_day, price",
    "by_hour": "local_time, label",
    "recent": "happened_at, price, label",
    "undated": "price, label",
}

LAB = {
    "models/sources.yml": json.dumps(
        {
            "sources": [
                {
                    "name": "lab",
                    "tables": [{"name": n} for n in ("specimens", "vacant", *VIEWS_OF_SPECIMENS)],
                }
            ]
        }
    ),
    "firedamp.yml": """
        time_zone: Australia/Sydney
        nodes:
          by_week: {day_column: born_on, bucket: week}
          by_text: {day_column: text_day}
          by_hour: {bucket: hour}
          recent: {lookback_days: 4}
        """,
}


def scratch_schemas(server):
    return sorted(name for name in server.schemas() if name.startswith("firedamp_"))
