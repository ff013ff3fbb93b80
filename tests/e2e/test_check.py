"""`check` and its kin, from the command line, on a project built by real dbt."""

import json
import math
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from harness import dbt, file_digests
from watched import Watched, roots

from schemas import validated


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Watched.build(tmp_path_factory.mktemp("built"))
    project.json("profile")
    return project


@pytest.fixture
def shop(built, tmp_path):
    return built.copy(tmp_path)


def stored(shop, sql):
    with closing(sqlite3.connect(shop.history)) as history:
        return history.execute(sql).fetchall()


def test_an_incident_from_silence_to_repair(shop):
    before = file_digests(shop.root)
    assert shop.json("check", "--fail-on", "warning")["signals"] == []
    assert file_digests(shop.root) == before

    shop.sql("update raw.sales set amount = amount * 100 where sold_at >= '2024-01-20'")
    report = validated("check", shop.json("check", code=1))
    [incident] = report["incidents"]
    assert roots(report) == [("new", "sales", ["amount"])]
    assert (incident["cause"], incident["since"]) == ("data", "2024-01-20")
    assert incident["diagnosis"]["kind"] == "unit_change"
    assert incident["blast_radius"] == ["sales_view", "daily"]
    assert incident["exposures"] == ["takings"]
    assert json.loads((shop.root / ".firedamp/check.json").read_text()) == report
    assert shop.json("rca")["incidents"] == report["incidents"]
    assert shop.json("drift", "--fail-on", "critical", code=1)["signals"] == report["signals"]
    assert "sales.amount -> sales_view.total -> daily.revenue" in shop.run("rca").out
    assert roots(shop.json("check", code=1)) == [("ongoing", "sales", ["amount"])]

    shop.sql("update raw.sales set amount = amount / 100 where sold_at >= '2024-01-20'")
    repaired = shop.json("check")
    assert repaired["incidents"] == []
    assert [each["id"] for each in repaired["resolved"]] == [incident["id"]]


def test_a_new_day_is_judged_and_can_be_accepted(shop):
    shop.load(30, 31)
    assert shop.json("check")["signals"] == []
    shop.load(31, 32)
    shop.sql("update raw.sales set tip = null where sold_at >= '2024-02-01'")
    assert roots(shop.json("check", code=1))[0] == ("new", "sales", ["tip"])
    assert "These are open" in shop.json("accept", "--incident", "nothing", code=2)["error"]
    assert shop.json("accept", "--incident", "sales")["accepted"]
    assert shop.json("rca")["incidents"] == []
    shop.load(32, 33)
    shop.sql("update raw.sales set tip = null where sold_at >= '2024-02-01'")
    assert shop.json("check")["incidents"] == []


def test_an_edit_is_blamed_even_when_dbt_left_no_compiled_sql(shop):
    model = shop.root / "models/priced.sql"
    model.write_text(model.read_text().replace("amount + tip", "(amount + tip) * 1.5"))
    shop.sql("update raw.sales set tip = tip * 1.03")
    dbt(shop.root, "run")
    manifest = json.loads((shop.root / "target/manifest.json").read_text())
    for node in manifest["nodes"].values():
        node.pop("compiled_code")
    (shop.root / "target/manifest.json").write_text(json.dumps(manifest))
    first = shop.run("check", "--json")
    assert "Compiling a copy" in first.err
    assert roots(first.json) == [("new", "sales_view", ["total"])]
    assert first.json["incidents"][0]["cause"] == "code"
    assert "Compiling" not in shop.run("check").err


def test_a_first_check_that_can_judge_nothing_cannot_tell(shop, tmp_path):
    state = ["--state-dir", tmp_path / "state"]
    assert "firedamp profile" in shop.json("drift", *state, code=2)["error"]
    shop.sql("delete from raw.sales where sold_at >= '2024-01-05'")
    report = shop.json("check", *state, code=2)
    assert any("Too little history" in gap["why"] for gap in report["not_measured"])
    assert shop.json("check", *state)["incidents"] == []


def test_what_cannot_be_read_is_named_and_the_rest_is_judged(shop):
    shop.sql("alter table raw.sales drop column tip")
    report = shop.json("check", code=2)
    assert roots(report) == [("new", "sales", ["tip"])]
    assert {"sales_view", "daily"} <= {gap["node"] for gap in report["not_measured"]}
    assert shop.json("drift", code=2)["not_measured"] == report["not_measured"]


def test_a_locked_warehouse_is_a_clear_exit_2(shop):
    hold = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", hold, shop.root / "shop.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert "Another program is writing" in shop.json("check", code=2)["error"]
        writer.communicate(b"\n")
    assert stored(shop, "select count(*) from runs") == [(1,)]


def test_every_type_and_name_is_profiled(shop):
    shop.sql(
        """create or replace table raw.odd as select
            ['123', 'nan', 'inf', '-inf'][i + 1]::double as "Branch Id",
            170141183460469231731687303715884105727 - i as "values",
            (repeat('9', 37) || i)::decimal(38, 0) as "uuid-part1",
            ['1970-01-01', '9999-12-31', 'infinity', null][i + 1]::date as "on ""day",
            (340282366920938463463374607431768211455::uhugeint - i::uhugeint) as huge,
            json_object('a', i) as j, {'a': i} as s, if(i = 0, null, [i]) as l,
            'ab'::blob as b, uuid '00000000-0000-0000-0000-000000000001' as u,
            time '10:00' as t, to_days(i::int) as span, 'x'::enum('x', 'y') as e, null as n
        from range(4) t(i)"""
    )
    [odd] = [node for node in shop.json("profile")["nodes"] if node["node"] == "odd"]
    columns = {column["column"]: column for column in odd["columns"]}
    assert (odd["day_column"], odd["buckets"]) == ('on "day', 2)
    assert (columns["Branch Id"]["non_finite"], columns["Branch Id"]["mean_value"]) == (3, 123)
    for name, mean in [("values", 2.0**127), ("uuid-part1", 1e38), ("huge", 2.0**128)]:
        assert columns[name]["distinct_count"] == 4
        assert columns[name]["mean_value"] == pytest.approx(mean)
    assert (columns["l"]["null_rate"], columns["n"]["null_rate"]) == (0.25, 1)
    assert columns["e"]["values"] == {"x": 4}
    assert shop.json("check", "--fail-on", "warning")["signals"] == []
    shop.sql("update raw.odd set s = null")
    assert roots(shop.json("check", code=1)) == [("new", "odd", ["s"])]
    shop.json("accept")
    shop.sql("delete from raw.odd")
    assert roots(shop.json("check", code=1)) == [("new", "odd", [])]


@pytest.mark.parametrize("seed", range(3))
def test_profiles_equal_plain_sql_aggregates(shop, seed):
    choose = random.Random(seed)
    variety = [choose.choice([3, 100, 10**9]) for _ in range(4)]
    shop.sql(
        f"""create or replace table raw.odd as select
            date '2014-01-01' + (hash(i, {seed}) % {choose.choice([5, 3650])})::int as day,
            nullif((hash(i, 1) % {variety[0]})::bigint - 1, 1) as whole,
            ((hash(i, 2) % {variety[1]})::bigint / 100 - 0.01)::decimal(14, 2) as exact,
            (hash(i, 3) % {variety[2]}) * 1e-7 as inexact,
            nullif('é' || hash(i, 4) % {variety[3]}, 'é1') as text
        from range({choose.randrange(5000, 30000)}) t(i)"""
    )
    shop.json("profile", "--threads", seed + 1)
    for column in ["whole", "exact", "inexact", "text"]:
        x = "length(text)" if column == "text" else column
        expected = shop.sql(
            f"""select day::varchar, count(*), count(*) - count({x}), count(distinct {column}),
                min({x}), max({x}), avg({x}), stddev_pop({x}),
                count(*) filter ({x} = 0), count(*) filter ({x} < 0),
                {"null" if column == "text" else f"quantile_disc({x}, 0.25)"}
            from raw.odd group by rollup (day) order by day nulls first"""
        )
        measured = stored(
            shop,
            f"""select day, row_count, null_count, distinct_count, min, max, mean, deviation,
                zero_count, negative_count, p25 from profiles
            where node_name = 'odd' and column_name = '{column}' order by bucket""",
        )
        assert [row[0] for row in measured] == [row[0] for row in expected]
        for ours, theirs in zip(measured, expected, strict=True):
            for a, b in zip(ours[1:], theirs[1:], strict=True):
                assert a is b or math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-15), (ours, theirs)


def test_days_follow_the_configured_zone_on_any_host(shop):
    shop.sql(
        """create or replace table raw.odd as select
        timestamptz '2024-06-01 00:00:00+10' + to_hours(i) as seen_at from range(20 * 24) t(i)"""
    )
    shop.configure("nodes: {odd: {time_zone: Australia/Sydney}}")
    for host in ["America/Lima", "Asia/Tokyo"]:
        report = shop.json("profile", "--as-of", "2024-06-20T14:30Z", env={"TZ": host})
        assert [node["buckets"] for node in report["nodes"] if node["node"] == "odd"] == [20]
    days = "select distinct row_count from profiles where node_name = 'odd' and day is not null"
    assert stored(shop, days) == [(24,)]
    shop.configure("time_zone: Sydney")
    assert "Australia/Sydney" in shop.json("check", code=2)["error"]


def test_masked_values_reach_no_file_and_no_output(shop):
    assert b"@example.com" in shop.history.read_bytes()
    shop.configure("mask: [email]")
    shop.sql("update raw.sales set email = upper(email)")
    outputs = [
        shop.run("check", "--json").out,
        shop.run("profile", "--json").out,
        shop.run("history", "-m", "sales_view", "-c", "contact", "--json").out,
    ]
    assert roots(json.loads(outputs[0])) == [("new", "sales", ["email"])]
    files = [path.read_bytes() for path in (shop.root / ".firedamp").rglob("*") if path.is_file()]
    for content in files + [output.encode() for output in outputs]:
        assert b"@example.com" not in content.lower()


def test_a_lookback_scans_recent_days_and_keeps_the_rest(shop):
    recent = ["--lookback-days", "3", "--as-of", "2024-02-01"]
    assert "2024-01-29" in shop.run("check", "--dry-run", *recent).out
    assert stored(shop, "select count(*) from runs") == [(1,)]
    shop.load(30, 31)
    shop.sql("update raw.sales set amount = amount * 2 where sold_at::date = '2024-01-31'")
    report = shop.json("check", *recent, code=1)
    assert roots(report) == [("new", "sales", ["amount"])]
    [sales] = [node for node in report["nodes"] if node["node"] == "sales"]
    assert (sales["rows"], sales["buckets"]) == (600, 31)


def test_settings_choose_what_is_watched_and_how_closely(shop):
    (shop.root / "upstrace.yml").write_text(
        "profile: {exclude: [odd], partition_column: {daily: null}}\n"
        "thresholds: {overrides: {'*': {mean_value: 0.5}}}\n"
    )
    assert shop.json("init")["converted_from"].endswith("upstrace.yml")
    assert "--force" in shop.json("init", code=2)["error"]
    assert shop.json("config")["settings"]["exclude"] == ["odd"]
    listed = {n["node"]: (n["watched"], n["day_column"]) for n in shop.json("models")["nodes"]}
    assert listed == {
        "sales": (True, "sold_at"),
        "odd": (False, None),
        "priced": (False, None),
        "sales_view": (True, "sold_at"),
        "daily": (True, None),
    }
    shop.sql("update raw.sales set amount = amount * 1.08")
    assert shop.json("check", "--fail-on", "warning")["signals"] == []
    past = shop.json("history", "--model", "raw.sales", "--column", "amount")
    assert past["runs"][1]["mean_value"] == pytest.approx(past["runs"][0]["mean_value"] * 1.08)
    assert past["days"][-1]["expected"]["low"] < past["days"][-1]["mean_value"]
    (shop.root / "firedamp.yml").write_bytes(b"\xef\xbb\xbfthresholds:\r\n  row_cont: 5%\r\n")
    assert "Did you mean `row_count`?" in shop.json("check", code=2)["error"]
