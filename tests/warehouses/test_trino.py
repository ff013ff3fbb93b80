"""What differs on Trino, which has no locks and no sessions."""

import socket
from datetime import datetime, timezone

import pytest
from harness import dbt, firedamp
from projects import create_table, scratch_schemas, write_project
from servers import LOOPBACK

SOURCES = {
    "models/sources.yml": "sources: [{name: sf1000, database: tpch, tables: [{name: orders}]}]"
}


@pytest.fixture(scope="module")
def project(trino, tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("tpch"), trino, "shop", SOURCES)
    dbt(root, "parse")
    return root


def test_clean_waits_a_day_for_another_machines_hunt(trino, project):
    mark = {"format": "integer", "run": "varchar", "started": "varchar"}
    for run, started in (
        ("a" * 12, "2020-01-01T00:00:00Z"),
        ("b" * 12, datetime.now(timezone.utc).isoformat()),
    ):
        create_table(trino, f"firedamp_scratch_{run}_0.firedamp_mark", mark, [(1, run, started)])
    assert firedamp("clean", project).code == 0
    assert scratch_schemas(trino) == [f"firedamp_scratch_{'b' * 12}_0"]
    assert firedamp("clean", project, "--older-than", "0").code == 0
    assert scratch_schemas(trino) == []


def test_a_query_that_the_server_stops_is_cannot_tell(trino, project, tmp_path):
    limit = {"query_max_cpu_time": "1s"}
    write_project(tmp_path, trino, "shop", {}, session_properties=limit)
    result = firedamp("check", project, "--profiles-dir", tmp_path, "--json")
    assert result.code == 2 and "Exceeded CPU limit" in result.json["error"]


def test_a_server_that_is_down_is_cannot_tell(trino, project, tmp_path):
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        write_project(tmp_path, trino, "shop", {}, port=deaf.getsockname()[1])
        result = firedamp("check", project, "--profiles-dir", tmp_path)
    assert result.code == 2 and "Cannot connect to Trino" in result.err
