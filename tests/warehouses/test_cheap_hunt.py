"""On a server a hunt samples first, writes little, and can replay in DuckDB."""

import shutil

import pytest
import stall
from harness import by_name, dbt, firedamp, write_files
from projects import PATIENT, scratch_schemas


@pytest.fixture(scope="module")
def project(server, tmp_path_factory):
    return stall.write(tmp_path_factory.mktemp("stall"), server, "stall")


@pytest.fixture(scope="module")
def whole(project):
    return stall.hunt(project)


@pytest.mark.short
def test_a_hunt_takes_few_statements_and_writes_only_in_scratch(server, whole):
    report, sent = whole
    assert (stall.statuses(report), report["scope"]) == (stall.STATUSES, "project")
    assert len(report["corruptions"]) > 25 and report["timings"]["statements"] <= len(sent) <= 100
    writes = [sql for sql in sent if not sql.startswith(("select", "with", "describe"))]
    assert 0 < len(writes) < 25
    assert all("firedamp_scratch_" in sql.lower().split(" as")[0] for sql in writes)
    assert server.sql("select count(*) from stall.sales") == [[stall.SALES]]
    assert scratch_schemas(server) == []
    if server.name == "snowflake":  # Its emulator creates the schema that a login names.
        assert server.run("show objects in schema analytics.stall_marts") == []
    else:
        assert "stall_marts" not in server.schemas()


def test_a_local_replay_gives_the_same_verdicts(project, whole):
    report, sent = stall.hunt(project, "--local")
    assert stall.verdicts(report) == stall.verdicts(whole[0])
    assert stall.statuses(report) == stall.STATUSES
    assert "replayed in DuckDB" in report["notes"][-1] and "left to" not in report["notes"][-1]
    assert sum(map(len, sent)) < sum(map(len, whole[1])) / 2


def test_what_duckdb_computes_otherwise_is_left_to_the_server(postgres, tmp_path):
    root = stall.write(tmp_path, postgres, "ordered")
    # The server's collation puts "fig" before "Plum", and DuckDB's does not.
    first = "select label, label < 'Plum' as is_early from {{ ref('sold') }}"
    write_files(root, {"models/totals.sql": first})
    report, _ = stall.hunt(root, "--local")
    assert report["notes"][-1].endswith("left to the warehouse: totals.")
    assert stall.statuses(report) == stall.STATUSES


def test_dbt_never_reads_more_than_the_sample(server, tmp_path):
    root = stall.write(tmp_path, server, "sampled")
    few = "select 1 as one from (select count(*) as n from {{ ref('sold') }}) counted where n "
    write_files(root, {"tests/few.sql": few + "> 20", "tests/many.sql": few + "< 50"})
    report, _ = stall.hunt(root, "--sample-rows", "10", "--verify", "1")
    assert report["sample"]["tables"] == [{"table": "sales", "rows": 10, "whole_rows": stall.SALES}]
    # On all the rows the first would be red, and the second green.
    assert stall.statuses(report) == stall.STATUSES | {"few": "alive", "many": "unmeasured"}
    assert "sampled" in by_name(report)["id_unique"]["witness"]["sql"]
    assert scratch_schemas(server) == []


def test_deferred_parents_are_read_and_not_built(server, tmp_path):
    root = stall.write(tmp_path / "stall", server, "deferred")
    dbt(root, "run")
    shutil.copytree(root / "target", tmp_path / "state")
    write_files(
        root, {"models/sold.sql": "select no_such_column from {{ source('raw', 'sales') }}"}
    )
    selection = ("--select", "totals", "--defer", "--state", tmp_path / "state")
    result = firedamp("hunt", root, "--json", *selection, "--verify", "1", *PATIENT)
    assert result.code == 0, result.out + result.err
    assert stall.statuses(result.json) == {"label_present": "alive"}
    assert result.json["tables_corrupted"] == ["sold"] and result.json["scope"] != "project"
    assert any(note.startswith("Deferred") for note in result.json["notes"])
    assert server.sql("select count(*) from deferred_marts.sold") == [[stall.SALES]]
