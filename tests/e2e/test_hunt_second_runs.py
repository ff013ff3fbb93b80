"""Changes that arrive between two runs: replay takes the second as dbt does, and reports on it."""

import duckdb
import pytest
import second_runs
from harness import by_name, firedamp, write_project
from second_runs import fired


def write(root, tables, files):
    with duckdb.connect(root / "shop.duckdb") as warehouse:
        warehouse.execute("set TimeZone = 'UTC'; " + tables)
    return write_project(root, files)


@pytest.fixture(scope="module")
def strategies(tmp_path_factory):
    root = tmp_path_factory.mktemp("strategies")
    project = write(root, second_runs.RAW_TABLES, second_runs.project_files("duckdb"))
    return project, second_runs.replayed(project)


def test_each_strategy_takes_its_second_run(strategies):
    second_runs.assert_each_strategy_is_told_apart(strategies[1], "duckdb")


def test_real_dbt_agrees(strategies):
    project, corruptions = strategies
    second_runs.assert_dbt_agrees(project, corruptions["updated_row:sales"])


def test_a_change_that_the_raw_table_would_refuse_is_not_made(strategies):
    second_runs.assert_constraints_refuse_changes(strategies[1])


TABLES = """
    create schema landing;
    create macro days() as table
    select n::integer as n, timestamp '2025-05-01 09:30' + to_days(n::integer) as moment
    from range(1, 7) numbers (n);
    create table landing.boardings as select n as ticket_id, moment as loaded_at from days();
    create table landing.sales as select n as sale_id, 7 * n as fare, moment as sold_at from days();
    create table landing.calls as select n as call_id, moment as updated_at from days();
    create table landing.orders as
    select n as order_id, 9 * n as fee, moment as updated_at from days();
    create table landing.vessels as select n as imo, ['MT', 'GB'][n % 2 + 1] as flag from days();
    create table landing.fares as
    select 'F' || n as code, 5 * n as price, moment as priced_at from days();
    create table landing.ports as select n as port_id from days();
"""


def model(config, select, newer, rest=""):
    return f"""
        {{{{ config(materialized='incremental', {config}) }}}}
        {select.replace("from ", "from {{ source('landing', '")}') }}}}
        {{% if is_incremental() %}} where {newer} {{% endif %}} {rest}
    """


def snapshot(name, config, table):
    return f"""
        {{% snapshot {name} %}} {{{{ config(strategy='check', {config}) }}}}
        select * from {{{{ source('landing', '{table}') }}}} {{% endsnapshot %}}
    """


def unique(name, column):
    return f"select {column} from {{{{ ref('{name}') }}}} group by 1 having count(*) > 1"


APPEND = "incremental_strategy='append'"
LATEST = "qualify row_number() over (partition by {} order by {} desc) = 1"
FILES = {
    "models/sources.yml": """
        sources:
          - name: landing
            tables: [{name: boardings}, {name: sales}, {name: calls}, {name: orders},
                     {name: vessels}, {name: fares}, {name: ports}]
    """,
    "models/ports.sql": "select * from {{ source('landing', 'ports') }}",
    "models/boarding_log.sql": model(
        APPEND,
        "select * from boardings",
        "loaded_at > (select max(loaded_at) from {{ this }})",
        LATEST.format("ticket_id", "loaded_at"),
    ),
    "models/daily_sales.sql": model(
        APPEND,
        "select sold_at::date as day, sum(fare) as fares, max(sold_at) as last_sold_at from sales",
        "sold_at > (select max(last_sold_at) from {{ this }})",
        "group by 1",
    ),
    "models/call_log.sql": model(
        APPEND,
        "select * from calls",
        "updated_at >= (select max(updated_at) from {{ this }})",
        LATEST.format("call_id", "updated_at"),
    ),
    # This one is right.
    "models/orders.sql": model(
        "unique_key='order_id'",
        "select *, now() as built_at, '{{ invocation_id }}' as built_by from orders",
        "updated_at > (select max(updated_at) - interval 3 day from {{ this }})",
        LATEST.format("order_id", "updated_at"),
    ),
    "snapshots/flags.sql": snapshot("flags", "unique_key='imo', check_cols=['flag']", "vessels"),
    "snapshots/prices.sql": snapshot(
        "prices", "unique_key='code', check_cols=['price'], updated_at='priced_at'", "fares"
    ),
    "tests/boarded_once.sql": unique("boarding_log", "ticket_id"),
    "tests/day_unique.sql": unique("daily_sales", "day"),
    "tests/called_once.sql": unique("call_log", "call_id"),
    "tests/ordered_once.sql": unique("orders", "order_id"),
    "tests/never_reflagged.sql": "select * from {{ ref('flags') }} where dbt_valid_to is not null",
    "tests/forwards.sql": "select * from {{ ref('prices') }} where dbt_valid_to < dbt_valid_from",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write(tmp_path_factory.mktemp("harbour"), TABLES, FILES)


@pytest.fixture(scope="module")
def report(project):
    return firedamp("hunt", project, "--json").json


def second(report, table=None):
    return {
        each["id"]: each
        for each in report["corruptions"]
        if each["second_run"] and table in (None, each["table"])
    }


@pytest.mark.parametrize(
    ("id", "test"),
    [
        ("second_run:calls", "called_once"),
        ("repeated_batch:boardings", "boarded_once"),
        ("new_row:sales", "day_unique"),
        ("updated_row:vessels", "never_reflagged"),
        ("backdated_update:fares", "forwards"),
    ],
)
def test_a_test_that_only_a_second_run_fires_is_alive(report, id, test):
    assert fired(second(report)[id]) == [test]
    assert by_name(report)[test]["status"] == "alive"
    assert not [e for e in report["corruptions"] if test in fired(e) and not e["second_run"]]


def test_rows_that_the_model_never_takes_in_are_missed(report):
    late, updated = second(report)["late_row:boardings"], second(report)["updated_row:sales"]
    assert (late["verdict"], updated["verdict"]) == ("SURVIVED", "SURVIVED")
    assert late["unlike_full_refresh"] == [
        {"model": "boarding_log", "rows": 6, "full_refresh_rows": 7}
    ]
    assert updated["detail"] == "daily_sales then differs from a full refresh"


def test_a_sound_model_raises_no_alarm(report):
    assert {
        each["name"]: (each["verdict"], each["unlike_full_refresh"])
        for each in second(report, "orders").values()
    } == {
        "second_run": ("NO-OP", []),
        "new_row": ("UNDONE-BY-REBUILD", []),
        "repeated_batch": ("UNDONE-BY-REBUILD", []),
        "late_row": ("UNDONE-BY-REBUILD", []),
        "updated_row": ("UNDONE-BY-REBUILD", []),
    }


def test_they_are_planned_only_where_rows_are_kept_and_not_by_classic(project, report):
    assert not second(report, "ports")
    assert not second(firedamp("hunt", project, "--json", "--catalogue", "classic").json)


def test_the_text_and_the_page_name_each_model_that_differs(project, report, tmp_path):
    text = firedamp("hunt", project, "--verbose").out
    assert "Which incremental models can differ from a full refresh? 3 models." in text
    assert "late_row:boardings: it has 6 rows, and a full refresh 7\n" in text
    assert "second_run:calls: it has 7 rows, and a full refresh 6 (a test fires)\n" in text
    firedamp("report", project, "-o", tmp_path / "report.html")
    assert "it has 6 rows, and a full refresh 7" in (tmp_path / "report.html").read_text()
