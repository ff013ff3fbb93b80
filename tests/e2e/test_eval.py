"""The benchmark at its smallest size, and the monitor measured on a user's project."""

import duckdb
import pytest
from harness import file_digests, firedamp, write_files, write_project


@pytest.fixture(scope="module")
def suites():
    result = firedamp("eval", "--size", 20000, "--json")
    return {suite["name"]: suite for suite in result.json["suites"]} | {"code": result.code}


def test_benchmark_traces_every_fault_and_is_silent_on_every_control(suites):
    for name, faults, controls in [("taxi", 56, 4), ("market", 43, 14)]:
        suite = suites[name]
        assert {case["name"]: case["failure"] for case in suite["cases"] if case["failure"]} == {}
        assert (suite["faults_passed"], suite["controls_passed"]) == (faults, controls)
        for groups in suite["breakdown"].values():
            assert sum(group["faults"] for group in groups) == faults
    assert suites["code"] == 0


def test_benchmark_controls_change_rows_and_its_subtlest_fault_is_magnified(suites):
    cases = {case["name"]: case for case in suites["taxi"]["cases"]}
    controls = ["rebuild with no change", "tips +3%", "extras +2%", "tips +4.5%"]
    assert [cases[name]["changed_rows"] for name in controls] == [False, True, True, True]
    (incident,) = cases["fare x1.03 (day)"]["incidents"]
    assert (incident["root"], incident["columns"]) == ("trips", ["fare_amount"])


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--suite", "bus"], "Choose from: taxi, market"),
        (["--only", "no such case"], "matches no case"),
        (["--size", "5"], "--size"),
        (["--target", "prod"], "requires project"),
        ([".", "--size", "20000"], "excludes"),
    ],
)
def test_bad_usage(arguments, complaint):
    result = firedamp("eval", *arguments)
    assert result.code == 2
    assert complaint in result.err


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """60 days of 200 sales. Prices are steady, weights swing, and 2024-02-15 lost most rows."""
    root = write_project(
        tmp_path_factory.mktemp("shop"),
        {
            "models/schema.yml": """
                version: 2
                sources:
                  - {name: raw, schema: main, tables: [{name: sales}]}
                models:
                  - {name: daily, columns: [{name: weight, data_tests: [not_null]}]}
            """,
            "models/daily.sql": """
                select sold_on, sum(price) as revenue, sum(weight) as weight, max(kind) as kind
                from {{ source('raw', 'sales') }} group by sold_on
            """,
            "models/first_sale.sql": """
                {{ config(materialized='table') }}
                select sold_on, first(price) as price from {{ source('raw', 'sales') }} group by 1
            """,
        },
    )
    with duckdb.connect(root / "shop.duckdb") as warehouse:
        warehouse.execute("""
            create table sales as
            select
                date '2024-01-01' + day::integer as sold_on,
                (10.25 + n % 50)::double as price,
                (5.5 + n % 7) * (1 + 0.15 * sin(day * day))::double as weight,
                ['secret-a', 'secret-b'][n % 2 + 1] as kind
            from range(60) as days (day), range(200) as numbers (n)
            where day <> 45 or n < 50
        """)
    return root


@pytest.fixture(scope="module")
def evaluated(project):
    before = file_digests(project)
    result = firedamp("eval", project, "--exclude", "first_sale", "--json")
    assert file_digests(project) == before
    return result


def outcomes(document, route):
    faults = [fault for fault in document["faults"] if fault["route"] == route]
    return {(fault["column"], fault["name"]): fault["outcome"] for fault in faults}


def test_large_faults_are_found_both_in_history_and_in_a_new_day(evaluated):
    assert set(outcomes(evaluated.json, "rewritten").values()) == {"found"}
    new_day = outcomes(evaluated.json, "new_day")
    for fault in [
        ("price", "scale"),
        ("weight", "blank"),
        ("kind", "new_code"),
        (None, "lose_rows"),
    ]:
        assert new_day[fault] == "found"


def test_a_noisy_column_needs_a_larger_change_but_only_in_a_new_day(evaluated):
    smallest = {entry["column"]: entry for entry in evaluated.json["sensitivity"]}
    assert smallest["price"]["rewritten"]["size"] == smallest["weight"]["rewritten"]["size"] == 1.05
    assert smallest["price"]["new_day"]["size"] <= 1.1 < smallest["weight"]["new_day"]["size"]
    assert smallest["price"]["rewritten"]["severity"] == "warning"


def test_the_past_alarms_on_its_one_bad_day_alone(evaluated):
    past = evaluated.json["past"]
    assert past["judged"] > 30
    assert [(day["day"], day["incidents"][0]["root"]) for day in past["days"]] == [
        ("2024-02-15", "sales")
    ]


def test_a_model_that_depends_on_row_order_alarms_in_a_control(evaluated):
    rebuild, reordered = evaluated.json["controls"]
    assert rebuild["outcome"] == "silent"
    assert [incident["root"] for incident in reordered["incidents"]] == ["first_sale"]
    assert evaluated.code == 1


def test_follows_the_configuration(project, evaluated):
    settings = "exclude: [first_sale]\nmask: [kind]\nthresholds: {mean_value: 25%, range: 50%}\n"
    write_files(project, {"firedamp.yml": settings})
    result = firedamp("eval", project)
    (project / "firedamp.yml").unlink()
    assert result.code == 0, result.out + result.err
    assert ["sales.price", "+25%", "+25%"] in [line.split() for line in result.out.splitlines()]
    assert "secret" not in result.out + (project / ".firedamp/eval.json").read_text()


def test_hunt_sorts_corruptions_by_who_would_notice(project, evaluated):
    report = firedamp("hunt", project, "--with-monitor", "--json").json
    noticed = {each["id"]: each["noticed_by"] for each in report["corruptions"]}
    assert noticed["null_row:sales"] == "test"
    assert noticed["times_100:sales.price"] == "monitor"
    assert noticed["blank_required:sales.kind"] == "nothing"
    totals = report["monitor"]
    assert totals["caught_by_test"] == report["mutations_caught"]
    assert (
        totals["caught_only_by_monitor"] + totals["caught_by_nothing"] == report["mutations_missed"]
    )
