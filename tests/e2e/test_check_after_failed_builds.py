"""Mornings on which a test stops dbt, and the one on which the missing rows arrive."""

from contextlib import nullcontext

import pytest
from harness import dbt, firedamp, write_project
from watched_shop import execute

FILES = {
    "models/stg_trips.sql": "select * from {{ source('raw', 'trips') }} where trip_id >= 0",
    "models/stg_payments.sql": "select * from {{ source('raw', 'payments') }}",
    "models/fct_trips.sql": """
        {{ config(materialized='table') }}
        select t.trip_id, t.started_on, t.distance_km, p.amount
        from {{ ref('stg_trips') }} t left join {{ ref('stg_payments') }} p using (trip_id)
        where t.trip_id % 20 > 0
        """,
    "tests/trips_are_paid.sql": """
        from {{ ref('stg_trips') }} anti join {{ ref('stg_payments') }} using (trip_id)
        """,
    "models/sources.yml": "sources: [{name: raw, tables: [{name: trips}, {name: payments}]}]",
}


def morning_after(project, day, metres_from=99, unpaid_from=99):
    """The incidents by root, after January's first `day` days are loaded and built."""
    rows = f"from (select i, (1 + i // 300)::int as n from range({day} * 300) t(i))"
    execute(
        project,
        f"""create schema if not exists raw;
        create or replace table raw.trips as
        select i as trip_id, date '2023-12-31' + n as started_on,
          (1 + hash(i) % 500 / 100) * if(n >= {metres_from}, 1000, 1) as distance_km {rows};
        create or replace table raw.payments as
        select i as trip_id, date '2023-12-31' + n as paid_on,
          2 + hash(i, 1) % 900 / 100 as amount {rows} where n < {unpaid_from} or i % 5 > 1""",
    )
    with pytest.raises(AssertionError, match="SKIP=1") if unpaid_from <= day else nullcontext():
        dbt(project, "build")
    result = firedamp("check", project, "--json", "--as-of", f"2024-01-{day + 1}T06:00")
    return {incident["root"]: incident for incident in result.json["incidents"]}


@pytest.fixture
def project(tmp_path):
    write_project(tmp_path, FILES)
    assert morning_after(tmp_path, 26) == {}
    return tmp_path


def test_a_skipped_model_names_the_test_and_a_backfill_ends_it_all(project):
    incidents = morning_after(project, 27, unpaid_from=27)
    assert incidents.keys() == {"payments", "fct_trips"}
    assert "skipped it, as the test trips_are_paid failed" in str(
        incidents["fct_trips"]["diagnosis"]
    )
    assert [morning_after(project, day) for day in (28, 29)] == [{}, {}]


def test_an_old_fault_in_a_skipped_model_stays_with_its_own_incident(project):
    assert morning_after(project, 27, metres_from=27).keys() == {"trips"}
    incidents = morning_after(project, 28, metres_from=27, unpaid_from=28)
    assert "distance_km" not in str(incidents["payments"]["evidence"])
    assert "fct_trips" in str(incidents["trips"]["evidence"])
