"""What release 0.1 stored opens whole.

That release wrote the files in the fixture, which must never be written again. It ran
`hunt --attest --write-baseline`, a hunt in two shards, and a clean `check`. After FAULT it ran a
`check` whose alerts reached Slack and not the webhook, and then accepted the incident on `tips`.
"""

import json
import re
import shutil
from pathlib import Path

import duckdb
import pytest
from harness import dbt, firedamp
from receivers import server  # noqa: F401

STORED = Path(__file__).parent.parent / "fixtures" / "release-0.1"
FAULT = "update raw.sales set amount = amount * 100; update raw.tips set tip = tip * 100"
LATER = ("--as-of", "2024-01-04T08:00")


def stored(name):
    return json.loads((STORED / name).read_text())


def execute(root, sql):
    with duckdb.connect(root / "shop.duckdb") as warehouse:
        warehouse.execute(sql)


def kept(now, then):
    """`now` without the keys that were added since `then`, which format 1 allows."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: kept(now[key], then[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return [kept(*pair) for pair in zip(now, then, strict=True)]
    return now


def verdicts(report):
    return {each["id"]: each["verdict"] for each in report["corruptions"]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = shutil.copytree(STORED / "project", tmp_path_factory.mktemp("built") / "shop")
    shutil.copytree(STORED / "state", root / ".firedamp")
    execute(root, (root / "warehouse.sql").read_text())
    dbt(root, "run")
    return root


@pytest.fixture
def shop(built, tmp_path):
    return shutil.copytree(built, tmp_path / "shop")


def test_every_run_and_incident_of_the_history_is_read(shop):
    then = stored("output/history.json")["runs"]
    now = firedamp("history", shop, "-m", "sales", "-c", "amount", "--json").json["runs"]
    assert len(then) == 2
    assert kept(now, then) == then
    then = stored("state/check.json")["incidents"]
    assert [incident["root"] for incident in then] == ["sales"]
    assert kept(firedamp("rca", shop, "--json").json["incidents"], then) == then


def test_the_next_check_carries_on_with_its_incidents_and_alerts(shop, server):  # noqa: F811
    [incident] = stored("state/check.json")["incidents"]
    waiting = stored("state/alerts.json")["targets"]["dev"]["webhook"]["pending"]
    check = ("check", shop, "--json", *LATER, "--slack-on", "high", "--webhook-on", "high")
    execute(shop, FAULT)
    ongoing = firedamp(*check, env=server.env).json
    assert [(each["id"], each["state"]) for each in ongoing["incidents"]] == [
        (incident["id"], "ongoing")
    ]
    assert len(waiting) == 2
    assert server.take() == waiting

    execute(shop, "update raw.sales set amount = amount / 100")
    repaired = firedamp(*check, env=server.env)
    assert (repaired.code, repaired.json["run"], repaired.json["signals"]) == (0, 4, [])
    assert [each["id"] for each in repaired.json["resolved"]] == [incident["id"]]
    assert len(server.take()) == 2


def test_the_proof_holds_and_with_the_baseline_backs_a_claim(shop):
    result = firedamp("hunt", shop, "--recheck", "--json")
    assert (result.code, result.json["changes"]) == (0, [])
    statuses = {test["id"]: test["status"] for test in result.json["tests"]}
    assert statuses == stored("project/firedamp-proof.json")["tests"]
    assert firedamp("gate", shop, "--text", "All dbt tests pass.").code == 0


def test_the_stored_hunt_is_reported_and_its_shards_merge(shop, tmp_path):
    then = stored("state/hunt.json")
    assert firedamp("report", shop, "-o", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text()
    [incident] = stored("state/check.json")["incidents"]
    assert incident["id"] in page
    assert all(re.search(rf"\b{test['name']}\b", page) for test in then["tests"])
    merged = firedamp("merge", *sorted(STORED.glob("output/shard-*")), "--json", cwd=shop)
    assert (merged.code, verdicts(merged.json)) == (0, verdicts(then))


def test_the_next_hunt_agrees_and_keeps_the_baseline_and_the_scores(shop):
    then = stored("state/hunt.json")
    now = firedamp("hunt", shop, "--json").json
    assert verdicts(then).items() <= verdicts(now).items()
    baseline = stored("project/firedamp-baseline.json")
    known = [each["id"] for each in now["tests"] + now["corruptions"] if each["in_baseline"]]
    assert sorted(known) == sorted(baseline["dead"] + baseline["missed"])
    scores = (shop / ".firedamp/scores.jsonl").read_text().splitlines()
    assert scores[:-1] == (STORED / "state/scores.jsonl").read_text().splitlines()
