"""After an edit a hunt redoes only what the edit affects, and reports what a whole one would."""

import shutil
import signal
import subprocess
import time

import pytest
from harness import FIREDAMP, file_digests, firedamp, write_files, write_project

PROJECT = {
    "seeds/orders.csv": "id,amount\n1,10\n2,20\n3,30\n",
    "seeds/people.csv": "id\n1\n2\n",
    "models/paid.sql": "select id, amount from {{ ref('orders') }}",
    "models/known.sql": "select id from {{ ref('people') }}",
    "tests/amount_present.sql": "select * from {{ ref('paid') }} where amount is null",
    "tests/id_present.sql": "select * from {{ ref('known') }} where id is null",
}


def git(project, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=project, check=True, capture_output=True)


def findings(result):
    return {key: result.json[key] for key in ("tests", "corruptions", "scope", "dead_canaries")}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = write_project(tmp_path_factory.mktemp("edited"), PROJECT)
    for command in (["init"], ["add", "."], ["commit", "-m", "start"]):
        git(project, *command)
    return project


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_hunt_leaves_the_project_as_it_was(project, stop, code):
    before = file_digests(project)
    shutil.rmtree(project / ".firedamp", ignore_errors=True)
    with subprocess.Popen([*FIREDAMP, "hunt", project], stderr=subprocess.DEVNULL) as hunt:
        while not any(project.rglob("shop.duckdb")):  # Until dbt is writing, wherever that is.
            assert hunt.poll() is None
            time.sleep(0.01)
        hunt.send_signal(stop)
        assert hunt.wait() == code
    assert file_digests(project) == before


def test_after_an_edit_the_incremental_hunt_equals_a_whole_one(project, tmp_path):
    clean = firedamp("hunt", project, "--verbose")
    assert (clean.code, "That does not make the data safe" in clean.out) == (0, True)

    (project / "models/paid.sql").write_text(
        "select id, coalesce(amount, 0) as amount from {{ ref('orders') }}"
    )
    partial = firedamp("hunt", project, "--changed-since", "HEAD", "--json")
    assert "Rebuilding what changed" in partial.err
    assert 0 < partial.json["timings"]["corruptions_reused"] < partial.json["mutations_planned"]
    whole = firedamp("hunt", project, "--state-dir", tmp_path / "state", "--json")
    assert findings(partial) == findings(whole)
    assert (partial.code, partial.json["dead_canaries"]) == (1, ["test.shop.amount_present"])

    (project / ".firedamp/hunt-results.log").unlink()
    narrow = firedamp("hunt", project, "--changed-since", "HEAD", "--json")
    assert (narrow.code, narrow.json["scope"], narrow.json["tables_corrupted"]) == (
        1,
        "changed",
        ["orders"],
    )


def test_what_a_corruption_did_elsewhere_outlasts_an_edit(tmp_path):
    def verdict_after(edits):
        write_files(project, edits)
        report = firedamp("hunt", project, "--json")
        assert findings(report) == findings(firedamp("hunt", project, "--no-prune", "--json"))
        (blank,) = (
            each
            for each in report.json["corruptions"]
            if each["id"] == "blank_required:orders.amount"
        )
        return blank["verdict"], [id.split(".")[2] for id in blank["caught_by"]]

    def owed(amount):
        return {"models/owed.sql": f"select id, {amount} as amount from {{{{ ref('paid') }}}}"}

    project = write_project(tmp_path, PROJECT | owed("amount"))
    assert verdict_after({}) == ("KILLED", ["amount_present"])
    test = {"tests/owed_present.sql": "select * from {{ ref('owed') }} where amount is null"}
    assert verdict_after(test) == ("KILLED", ["amount_present", "owed_present"])
    assert verdict_after(owed("coalesce(amount, 0)")) == ("KILLED", ["amount_present"])
    loosened = {"tests/amount_present.sql": "select * from {{ ref('paid') }} where amount < 0"}
    assert verdict_after(loosened) == ("SURVIVED", [])
    assert verdict_after(owed("coalesce(amount, error('blank'))")) == ("BROKE-THE-RUN", [])
    assert verdict_after({"models/other.sql": "select amount from {{ ref('paid') }}"}) == (
        "BROKE-THE-RUN",
        [],
    )


def test_an_unknown_revision_is_refused(project):
    result = firedamp("hunt", project, "--changed-since", "no-such-branch")
    assert (result.code, "git cannot tell what changed" in result.err) == (2, True)
