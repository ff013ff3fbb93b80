"""Two branches that each attest, merged by git."""

import subprocess

import pytest
from bakery import committed
from harness import firedamp, write_files, write_project


def git(project, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.run(
        ["git", *identity, *arguments], cwd=project, capture_output=True
    ).returncode


def attest_on(project, branch, files):
    assert git(project, "checkout", "-b", branch, "base") == 0
    write_files(project, files)
    assert firedamp("hunt", project, "--attest", "--fail-on", "never").code == 0
    assert git(project, "add", "-A") == git(project, "commit", "-m", branch) == 0


def below_zero(model):
    return f"select * from {{{{ ref('{model}') }}}} where amount < 0"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {"seeds/raw.csv": "id,amount\n1,5\n2,7\n", ".gitignore": "target\nlogs\n*.duckdb\n"}
    for model in "ab":
        files[f"models/{model}.sql"] = "select id, amount from {{ ref('raw') }}"
        files[f"tests/{model}_positive.sql"] = below_zero(model)
    project = write_project(tmp_path_factory.mktemp("merges"), files)
    assert firedamp("hunt", project, "--attest").code == 0
    assert git(committed(project), "tag", "base") == 0
    attest_on(project, "edit", {"models/a.sql": "select id, 1 as amount from {{ ref('raw') }}"})
    return project


def test_edits_to_neighbouring_entries_merge_into_a_proof_that_holds(project):
    edit = "select id, amount + 1 as amount from {{ ref('raw') }}"
    attest_on(project, "other", {"models/b.sql": edit, "tests/c_last.sql": below_zero("b")})
    assert git(project, "merge", "edit") == 0
    result = firedamp("hunt", project, "--recheck", "--json")
    assert (result.code, result.json["dead_canaries"]) == (0, ["test.shop.a_positive"])


def test_a_test_that_was_measured_on_the_other_branchs_old_model_is_not_trusted(project):
    attest_on(project, "new_test", {"tests/d_positive.sql": below_zero("a")})
    assert git(project, "merge", "edit") == 0
    result = firedamp("hunt", project, "--recheck")
    assert result.code == 1
    assert "test d_positive: what it reads changed on another branch" in result.out
