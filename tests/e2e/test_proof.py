"""--attest, --recheck and the gate, from the command line and from Python."""

import json
import shutil

import firedamp as api
import pytest
from harness import PROJECTS, copy_project, dbt, file_digests, firedamp, write_files

from schemas import validated

PROOF = "firedamp-proof.json"
FORMAT_1_PROOF = PROJECTS.parent / "fixtures" / "proof-format-1.json"
CLAIM = "Adds orders.\n\nAll dbt tests\npass."


def edit(project, name, old, new):
    file = project / name
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def clone(project, parent):
    """What git would check out."""
    ignored = shutil.ignore_patterns(".firedamp", "target", "logs", "*.duckdb")
    return shutil.copytree(project, parent / "a clöne", ignore=ignored)


def changes(result):
    return [change["text"] for change in validated("recheck", result.json)["changes"]]


@pytest.fixture(scope="module")
def attested(tmp_path_factory):
    project = copy_project("proved", tmp_path_factory.mktemp("attested"))
    result = api.attest(project)
    assert result.ok and result.complete and result.proof_file == project / PROOF
    return project


@pytest.fixture
def project(attested, tmp_path):
    return clone(attested, tmp_path)


def test_the_proof_is_small_and_names_no_place_or_time(attested):
    text = (attested / PROOF).read_text()
    assert set(validated("proof", json.loads(text))["tests"].values()) == {"alive"}
    assert len(text) < 3000
    assert str(attested) not in text


def test_it_holds_in_a_fresh_clone_however_that_is_saved_and_writes_nothing(project):
    edit(
        project, "models/schema.yml", "One row for each order.", "Orders.\n    config: {tags: [a]}"
    )
    edit(project, "models/schema.yml", 'severity: error, error_if: ">0"', 'error_if: ">0"')
    edit(project, "models/untested.sql", "count(*)", "sum(1)")
    for file in filter(lambda path: path.is_file(), project.rglob("*")):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    before = file_digests(project)
    result = firedamp("hunt", project, "--recheck", "--target", "ci")
    assert (result.code, result.out) == (0, "The proof holds: 5 of 5 tests can fail.\n")
    assert file_digests(project) == before
    assert not (project / ".firedamp").exists()


def test_it_holds_after_a_rebuild_and_sees_an_edit_that_dbt_has_not(project):
    dbt(project, "build")
    assert api.recheck(project).holds
    edit(project, "models/orders.sql", "id, status", "coalesce(id, 0) as id, status")
    result = api.recheck(project)
    assert [change.text for change in result.changes] == ["model orders: its SQL changed"]
    with pytest.raises(api.FindingsError, match="out of date"):
        result.raise_for_findings()


SCHEMA = "models/schema.yml"
EDITS = {
    "test not_null_orders_id is new": (SCHEMA, "- unique:", "- not_null\n          - unique:"),
    "test amount_in_range: its SQL changed": ("tests/amount_in_range.sql", "where", "where 0 and"),
    "test status_known: its arguments changed": (SCHEMA, "shipped]", "shipped, lost]"),
    "test not_null_orders_amount: its configuration changed": (SCHEMA, "1 = 1", "1=0"),
    "test unique_orders_id: its configuration changed": (SCHEMA, "y: error", "y: warn"),
    "source files.fees is new": (SCHEMA, "tables:", "tables:\n      - name: fees"),
}


def test_each_edit_reopens_it_and_is_named(project):
    for change in EDITS.values():
        edit(project, *change)
    result = firedamp("hunt", project, "--recheck", "--json")
    assert (result.code, sorted(changes(result))) == (1, sorted(EDITS))


def test_it_reopens_on_what_lies_behind_the_sql(project):
    edit(project, "macros/dollars.sql", "100", "10")
    edit(project, "seeds/raw_orders.csv", "9900", "9901")
    edit(project, SCHEMA, "data/rates.csv", "data/other.csv")
    edit(project, SCHEMA, "name: status_known", "name: status_known\n              enabled: false")
    result = firedamp("hunt", project, "--recheck", "--json", "--vars", "most_amount: 9999")
    assert changes(result) == [
        "macro dollars: its code changed",
        "seed raw_orders: its rows changed",
        "source files.rates: its location changed",
        "test status_known is gone or disabled",
        "variable most_amount: its value changed",
    ]


def test_digests_mean_what_they_did_in_format_1(attested):
    then, now = (json.loads(file.read_text()) for file in (FORMAT_1_PROOF, attested / PROOF))
    assert now["fingerprint"].keys() == then["fingerprint"].keys()
    for node, digests in then["fingerprint"].items():
        assert set(digests.split()) < set(now["fingerprint"][node].split())


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (PROOF, '"alive"', '"dead"', "was edited"),
        (PROOF, "{", "", "not valid JSON"),
        ("dbt_project.yml", "name: proved", "name: other", "is about the project 'proved'"),
        ("models/orders.sql", "raw_orders", "nowhere", "dbt cannot parse"),
    ],
)
def test_recheck_cannot_tell(project, name, old, new, message):
    edit(project, name, old, new)
    result = firedamp("hunt", project, "--recheck", "--json")
    assert result.code == 2
    assert message in validated("error", result.json)["error"]


def test_no_proof_is_an_error_and_backs_no_claim(project):
    (project / PROOF).unlink()
    with pytest.raises(api.FiredampError, match="--attest"):
        api.recheck(project)
    result = firedamp("gate", project, stdin=CLAIM)
    assert result.code == 1
    assert "Refused, line 3: All dbt tests pass." in result.out
    assert "no hunt has shown" in result.out
    assert firedamp("gate", project, "--text", "All unit tests pass.").code == 0


def test_the_baseline_file_fits_its_schema(attested, tmp_path):
    file = tmp_path / "baseline.json"
    result = api.hunt(attested, baseline=file, write_baseline=True)
    assert len(validated("baseline", json.loads(file.read_text()))["missed"]) == len(result.misses)
    assert [test.status for test in result.tests] == ["alive"] * 5


def test_a_partial_hunt_is_not_attested_and_does_not_undo_the_proof(attested):
    before = (attested / PROOF).read_bytes()
    result = firedamp("hunt", attested, "--attest", "--limit", 1)
    assert result.code == 2
    assert "partial" in result.err
    assert (attested / PROOF).read_bytes() == before
    assert api.GreenTestsUnproven(project=attested).inspect(CLAIM) == []


def test_a_stale_proof_backs_no_claim(project):
    edit(project, "models/orders.sql", "select", "select distinct")
    [finding] = api.GreenTestsUnproven(project=project).inspect(CLAIM)
    assert finding.line == 3
    assert "model orders: its SQL changed" in finding.why


def test_a_dead_test_is_recorded_and_blocks_the_claim_until_it_is_known_or_waived(project):
    edit(project, SCHEMA, "1 = 1", "1 = 0")
    result = firedamp("hunt", project, "--attest", "--json")
    assert result.code == 1
    [dead] = json.loads((project / PROOF).read_text())["dead_canaries"]
    assert result.json["dead_canaries"] == [dead]

    (project / PROOF).unlink()  # The hunt itself is evidence, for as long as no file changes.
    refused = firedamp("gate", project, "--text", CLAIM, "--json")
    assert refused.code == 1
    [finding] = validated("gate", refused.json)["findings"]
    assert "cannot fail: not_null_orders_amount" in finding["why"]
    known = {"format": 1, "dead": [dead], "missed": []}
    write_files(project, {"known.json": json.dumps(known)})
    assert api.GreenTestsUnproven(project, baseline=project / "known.json").inspect(CLAIM) == []
    for listed, code in (([dead], 0), (["test.proved.another"], 1)):
        write_files(project, {"firedamp-baseline.json": json.dumps(known | {"dead": listed})})
        assert firedamp("gate", project, "--text", CLAIM).code == code
    waiver = "waivers: [{test: not_null_orders_amount, reason: Off until March.}]"
    write_files(project, {"firedamp.yml": waiver})
    assert firedamp("gate", project, "--text", CLAIM).code == 0
    edit(project, "seeds/raw_orders.csv", "9900", "9901")
    assert "has changed since the last hunt" in firedamp("gate", project, "--text", CLAIM).out


def test_a_project_that_cannot_be_read_backs_no_claim(tmp_path):
    assert firedamp("gate", tmp_path, "--text", CLAIM).code == 2
    [finding] = api.GreenTestsUnproven(project=tmp_path).inspect(CLAIM)
    assert "no dbt_project.yml" in finding.why
