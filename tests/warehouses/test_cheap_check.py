"""`check` scans only what can have changed, and keeps to a budget."""

import pytest
import stall
from harness import dbt, firedamp
from projects import write_project
from relays import http_relay, through

SOURCES = {"models/a.yml": "sources: [{name: meters, tables: [{name: readings}]}]"}
DAYS = 70


def readings(first, last, factor=1):
    """Generated: 40 for each day from 1 January."""
    return f"""
        select id, cast((10 + pmod(hash(id), 50)) * {factor} as double) as volume,
               date_add(date '2026-01-01', cast(id div 40 as int)) as read_on
        from range({first * 40}, {(last + 1) * 40})"""


def check(root, day, *arguments):
    result, sent = stall.logged(
        root, "check", root, "--json", "--as-of", f"2026-03-{day}T06:00", *arguments
    )
    return result, [sql for sql in sent if sql.startswith("select col,\n")]


@pytest.mark.parametrize("layout", ["parquet", "delta"])
def test_only_what_changed_is_scanned_and_a_rewrite_is_still_found(spark, tmp_path, layout):
    spark.run("drop schema if exists meters cascade")
    spark.run("create schema meters")
    table = f"meters.readings using {layout} partitioned by (read_on)"
    spark.run(f"create table {table} as {readings(0, DAYS - 1)}")
    root = write_project(tmp_path, spark, "meters", SOURCES)
    dbt(root, "parse")
    plan = check(root, 12, "--dry-run")[0].json["nodes"][0]["cost"]
    assert plan["estimated_bytes"] > sum(
        file.stat().st_size for file in spark.files_of("meters.readings")
    )

    refused, scans = check(root, 12, "--max-bytes", "1KB")
    assert (refused.code, scans) == (2, []) and "nothing was scanned" in refused.err
    first, scans = check(root, 12, "--max-bytes", "1GB")
    assert (first.code, len(scans)) == (0, 1)

    again, scans = check(root, 12, "--max-bytes", "1KB")
    assert (again.code, again.json["signals"], scans) == (0, [], [])
    assert (
        again.json["nodes"][0]["cost"]["unchanged"] and again.json["nodes"][0]["rows"] == DAYS * 40
    )

    spark.run(f"insert into meters.readings {readings(DAYS, DAYS)}")
    grown, scans = check(root, 13)
    assert (grown.code, grown.json["signals"]) == (0, []) and "2026-02-12" in scans[0]

    old_day = "partition (read_on = date '2026-01-20')"
    in_other_units = f"select id, volume from ({readings(19, 19, 100)})"
    spark.run(f"insert overwrite meters.readings {old_day} {in_other_units}")
    rewritten, scans = check(root, 13)
    assert [(each["columns"], each["since"]) for each in rewritten.json["incidents"]] == [
        (["volume"], "2026-01-20")
    ]
    assert "2026-01-19" in scans[0]

    # A table that is skipped keeps its incident, and can still be late.
    later, scans = check(root, 20)
    assert scans == [] and {"mean_value", "freshness"} <= {
        each["metric"] for each in later.json["signals"]
    }
    assert len(check(root, 20, "--scan-all")[1]) == 1


def test_a_budget_of_seconds_stops_the_queries(postgres, tmp_path):
    postgres.sql(
        "create schema meters; create view meters.readings as select 1 as id from pg_sleep(3600)"
    )
    root = write_project(tmp_path, postgres, "meters", SOURCES)
    dbt(root, "parse")
    result = firedamp("check", root, "--max-seconds", "0.5")
    assert result.code == 2 and "budget of 0.5 seconds ran out" in result.err
    result = firedamp("check", root, "--max-bytes", "1GB")
    assert result.code == 2 and "cannot estimate" in result.err


@pytest.mark.short
def test_bigquerys_metadata_and_estimates_are_heeded(bigquery, tmp_path):
    """The emulator gives every size as 0, so a relay fills them in."""
    bigquery.run("create schema meters")
    bigquery.run(
        "create table meters.readings partition by read_on "
        "options (require_partition_filter = true) "
        "as select id, date_add(date '2026-02-20', interval div(id, 40) day) as read_on "
        "from unnest(generate_array(0, 799)) as id"
    )
    table = {"numBytes": "7000"}
    jobs = []

    def with_sizes(path, body, forward):
        status, reply = forward()
        if "/tables/" in path:
            reply |= table
        if "statistics" in reply:
            reply["statistics"].setdefault("query", {}).update(
                totalBytesProcessed="7000", totalBytesBilled="10485760"
            )
        if '"query"' in body:
            jobs.append(body)
        return status, reply

    with http_relay(bigquery.port, with_sizes) as port:
        root = write_project(tmp_path, bigquery, "meters", SOURCES, **through(bigquery, port))
        dbt(root, "parse")
        assert check(root, 12, "--max-bytes", "10KB")[0].code == 2
        first, scans = check(root, 12)
        assert first.code == 0 and first.json["nodes"][0]["cost"]["billed_bytes"] >= 10485760
        assert "where `read_on` >= '0001-01-01' or `read_on` is null" in scans[0]
        assert check(root, 12)[1] == []
        table["streamingBuffer"] = {"estimatedRows": "1"}
        assert len(check(root, 12)[1]) == 1
    assert all('"labels": {"tool": "firedamp"}' in job for job in jobs)


@pytest.mark.gap("snowflake", "has no EXPLAIN, and neither times nor sizes for its tables")
def test_snowflakes_metadata_and_estimates_are_heeded(snowflake, tmp_path):
    root = stall.write(tmp_path, snowflake, "metered")
    result = firedamp("doctor", root, "--json")
    assert {each["status"] for each in result.json["checks"]} == {"works"}
