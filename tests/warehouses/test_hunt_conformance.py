"""A hunt finds the same dead and live tests on every engine, and real dbt agrees."""

import json

import pytest
from harness import firedamp
from projects import PATIENT, write_traps


@pytest.fixture(scope="module")
def traps(warehouse, tmp_path_factory):
    return write_traps(tmp_path_factory.mktemp("traps"), warehouse)


@pytest.fixture(scope="module")
def hunt(traps):
    result = firedamp("hunt", traps, "--json", "--verify", "2", "--threads", "2", *PATIENT)
    assert result.code == 1, result.out + result.err
    return result.json


def test_each_test_gets_its_expected_status_and_reason(traps, hunt):
    expected = json.loads((traps / "expected.json").read_text())
    dead = {test["name"]: test["reason"]["kind"] for test in hunt["tests"] if test["reason"]}
    assert dead == {name: why.split(":")[0] for name, why in expected["dead"].items()}
    alive = {test["name"] for test in hunt["tests"] if test["status"] == "alive"}
    assert alive == set(expected["alive"])


def test_real_dbt_agrees_with_replay(hunt):
    assert (hunt["verified"], hunt["not_measured"], hunt["coverage_complete"]) == (2, [], True)


def test_the_engine_takes_every_corruption_and_replays_every_model(hunt):
    harmful = [e for e in hunt["corruptions"] if not e["handled"] and e["name"] != "second_run"]
    assert {each["verdict"] for each in harmful} == {"KILLED", "SURVIVED"}
    assert not any(each["through_dbt"] for each in hunt["corruptions"])


def test_nothing_is_left_and_nothing_was_built_in_the_projects_schemas(warehouse, hunt):
    schemas = set(warehouse.schemas())
    assert not schemas & {"traps", "history", "traps_dbt_test__audit"}
    assert not [schema for schema in schemas if schema.startswith("firedamp_")]
