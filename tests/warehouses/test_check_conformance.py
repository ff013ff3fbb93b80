"""`profile` and `check` give the same answers on every engine."""

import json
import math
import shutil
import sqlite3
from contextlib import closing

import pytest
from harness import dbt, firedamp
from projects import (
    LAB,
    TRIP_COLUMNS,
    TRIPS,
    create_specimens,
    create_table,
    generated_trips,
    write_project,
)

AS_OF = ("--as-of", "2026-01-31T06:00")


def measurements(root, warehouse):
    """Every stored metric of the specimens, by table, column, bucket and name."""
    create_specimens(warehouse)
    write_project(root, warehouse, "lab", LAB)
    dbt(root, "parse")
    result = firedamp("profile", root, "--as-of", "2026-03-13")
    assert result.code == 0, result.out + result.err
    with closing(sqlite3.connect(root / ".firedamp" / "history-dev.sqlite")) as history:
        history.row_factory = sqlite3.Row
        rows = history.execute(
            "select nodes.name as of_node, columns.name as of_column, measurements.* "
            "from measurements join nodes using (node) left join columns using (col)"
        )
        return {
            (row["of_node"], (row["of_column"] or "").lower(), row["bucket"], metric): value
            for row in rows
            for metric, value in dict(row).items()
            if metric not in ("node", "col", "fingerprint", "pairing", "of_column")
        }


@pytest.fixture(scope="module")
def streamed(engines, tmp_path_factory):
    return measurements(tmp_path_factory.mktemp("lab"), engines("duckdb"))


def agree(a, b):
    both_real = isinstance(a, float) and isinstance(b, float)
    return math.isclose(a, b, rel_tol=1e-11) if both_real else a == b


@pytest.mark.short("snowflake")
def test_a_server_gives_the_numbers_that_streaming_does(server, streamed, tmp_path):
    pushed_down = measurements(tmp_path, server)
    assert len(streamed) > 5000
    lacking = getattr(server, "lacking_specimens", set())
    streamed, pushed_down = (
        {key: value for key, value in numbers.items() if not {key[1], key[:2]} & lacking}
        for numbers in (streamed, pushed_down)
    )
    assert pushed_down.keys() == streamed.keys()
    assert [key for key in streamed if not agree(pushed_down[key], streamed[key])] == []


class Taxi:
    def __init__(self, root, warehouse):
        self.root, self.warehouse = root, warehouse
        create_table(warehouse, "taxi.loaded", TRIP_COLUMNS, generated_trips())
        self.load()
        write_project(root, warehouse, "rides", TRIPS)
        dbt(root, "run")
        self.first = firedamp("check", root, "--json", *AS_OF)

    def load(self, rest="", **changed):
        """Replaces what the source holds. The models are views, and follow."""
        values = [
            f"cast({changed.get(name, name)} as {kind}) as {name}"
            for name, kind in TRIP_COLUMNS.items()
        ]
        self.warehouse.sql(
            f"create or replace view taxi.trips as select {', '.join(values)} "
            f"from taxi.loaded {rest}"
        )

    def check(self, state, *arguments):
        """Against the first run's history, which it leaves as it was."""
        shutil.copytree(self.root / ".firedamp", state / "state")
        return firedamp(
            "check", self.root, "--json", "--state-dir", state / "state", *AS_OF, *arguments
        )


@pytest.fixture(scope="module")
def taxi(warehouse, tmp_path_factory):
    return Taxi(tmp_path_factory.mktemp("taxi"), warehouse)


def roots(result):
    return [
        (each["root"], [name.lower() for name in each["columns"]], each["cause"])
        for each in result.json["incidents"]
    ]


def lately(bad, good):
    return f"case when started_on >= date '2026-01-25' then {bad} else {good} end"


@pytest.mark.parametrize(
    ("fault", "columns"),
    [
        ({"distance": lately("distance * 1.609", "distance")}, ["distance"]),
        ({"payment": lately("null", "payment")}, ["payment"]),
        ({"rest": "where started_on <> date '2026-01-20' or trip_id % 10 = 0"}, []),
    ],
    ids=["unit", "nulls", "lost rows"],
)
def test_a_planted_fault_is_traced_to_the_source(taxi, tmp_path, fault, columns):
    taxi.load(**fault)
    result = taxi.check(tmp_path)
    assert (result.code, roots(result)) == (1, [("trips", columns, "data")])


def test_the_same_rows_in_another_order_are_silent(taxi, tmp_path):
    assert (taxi.first.code, taxi.first.json["signals"]) == (0, [])
    taxi.warehouse.sql("create table taxi.shuffled as select * from taxi.loaded order by fare")
    taxi.warehouse.sql("create or replace view taxi.trips as select * from taxi.shuffled")
    result = taxi.check(tmp_path, "--threads", "1")
    assert (result.code, result.json["signals"], result.json["not_measured"]) == (0, [], [])


def test_a_dry_run_prints_sql_that_the_engine_runs(taxi, tmp_path):
    result = taxi.check(tmp_path, "--dry-run", "--lookback-days", "3")
    statements = [query["sql"] for query in result.json["queries"]]
    assert statements and all("2026-01-28" in sql for sql in statements)
    assert taxi.warehouse.run(statements[0])


def test_an_edited_model_is_the_root_though_dbt_left_no_sql(taxi, tmp_path):
    taxi.load()
    model = taxi.root / "models" / "stg_trips.sql"
    model.write_text(model.read_text().replace("fare * 1 ", "fare * 100 "))
    dbt(taxi.root, "run")
    manifest = taxi.root / "target" / "manifest.json"
    document = json.loads(manifest.read_text())
    for node in document["nodes"].values():
        del node["compiled_code"]  # As after `dbt test`.
    manifest.write_text(json.dumps(document))
    result = taxi.check(tmp_path)
    assert (result.code, roots(result)) == (1, [("stg_trips", ["fare"], "code")])
    assert "Compiling a copy" in result.err and "without column lineage" not in result.err
