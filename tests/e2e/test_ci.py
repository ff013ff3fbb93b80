"""The reports, the action's script, the hooks and the recipes in docs/ci.md."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import firedamp as api
import pytest
import yaml
from github_action import REPOSITORY, run_action
from harness import copy_project, dbt, firedamp, write_files, write_project

from schemas import validated

RECIPES = dict(
    re.findall(r"```yaml\n# (\S+)\n(.*?)```", (REPOSITORY / "docs/ci.md").read_text(), re.DOTALL)
)


def failed_cases(junit):
    suite = ElementTree.parse(junit).find("testsuite")
    cases = suite.findall("testcase")
    failed = [case for case in cases if case.find("failure") is not None]
    assert (int(suite.get("tests")), int(suite.get("failures"))) == (len(cases), len(failed))
    return [case.get("name") for case in failed]


def alerts(sarif):
    found = []
    for result in json.loads(sarif.read_text())["runs"][0]["results"]:
        place = result["locations"][0]["physicalLocation"]
        found.append(
            (result["ruleId"], place["artifactLocation"]["uri"], place["region"]["startLine"])
        )
    return found


def test_the_action_hunts_and_points_at_the_dead_tests_line(tmp_path):
    project = copy_project("proved", tmp_path / "repository")
    (project.parent / ".git").mkdir()
    schema = project / "models/schema.yml"
    schema.write_text(schema.read_text().replace("1 = 1", "1 = 0"))
    line = schema.read_text().splitlines().index("          - not_null:") + 1

    done = run_action(tmp_path, "hunt", project, "--vars 'most_amount: 400' --json")
    assert done.returncode == 1, done.stderr
    validated("hunt", json.loads("".join(done.stdout.splitlines()[1:-1])))
    (reports,) = tmp_path.glob("firedamp-*/reports")
    assert (tmp_path / "output").read_text() == f"exit-code=1\nreports={reports}\n"
    assert failed_cases(reports / "junit.xml") == ["not_null_orders_amount"]
    assert alerts(reports / "results.sarif") == [("dead-test", "proved/models/schema.yml", line)]
    assert "## Firedamp hunt: failed\n\nDead tests: 1 of 5." in (tmp_path / "summary").read_text()


def test_the_action_gates_a_description_as_text(tmp_path):
    project = write_project(tmp_path / "shop", {})
    assert run_action(tmp_path, "gate", project, body="It's $(not) `code`.").returncode == 0
    refused = run_action(tmp_path, "gate", project, body="It's $(not) `code`: dbt tests pass.")
    assert refused.returncode == 1
    assert "line 3: It's $(not) `code`: dbt tests pass." in refused.stdout


def test_two_projects_in_one_job_share_no_history_cache_or_report(tmp_path):
    days = "select date '2024-01-01' + (n % 30)::int as day from range(900) t(n)"
    shop = write_project(tmp_path / "repository/shop", {"models/days.sql": days})
    dbt(shop, "run")
    shop_eu = Path(shutil.copytree(shop, shop.with_name("shop-eu")))
    (shop.parent / ".git").mkdir()
    cache = {}

    def check(runner, project):
        """The action's steps, around a cache that restores the newest key with the prefix."""
        runner.mkdir(exist_ok=True)
        run_action(runner, "check", project, step=["before-restore"]).check_returncode()
        outputs = dict(line.split("=", 1) for line in (runner / "output").read_text().splitlines())
        for key in [key for key in cache if key.startswith(outputs["prefix"])][-1:]:
            shutil.copytree(cache[key], runner / "firedamp-state")
        done = run_action(runner, "check", project, "--json")
        run_action(runner, "check", project, step=["before-save"]).check_returncode()
        cache[outputs["key"]] = shutil.copytree(
            runner / "firedamp-state", tmp_path / outputs["key"]
        )
        return json.loads("".join(done.stdout.splitlines()[1:-1]))["run"]

    assert [check(tmp_path / "monday", each) for each in (shop_eu, shop_eu, shop)] == [1, 2, 1]
    assert [check(tmp_path / "tuesday", each) for each in (shop, shop_eu)] == [2, 3]
    shutil.rmtree(shop / "target")  # A run that fails reports on its own project too.
    assert run_action(tmp_path / "tuesday", "check", shop).returncode == 2
    logs = [json.loads(file.read_text()) for file in tmp_path.glob("tuesday/*/reports/*.sarif")]
    assert sorted(log["runs"][0]["automationDetails"]["id"] for log in logs) == [
        "firedamp/check/shop-eu/",
        "firedamp/check/shop/",
    ]


def test_check_reports_silence_and_then_an_incident(tmp_path):
    trips = """select date '2024-01-01' + (n % 30)::int as day, 1.0 + n % 7 as miles
        from range(9000) t(n)"""
    project = write_project(
        tmp_path / "shop", {"models/trips.sql": "{{ config(materialized='table') }}" + trips}
    )
    dbt(project, "build")
    files = {name: tmp_path / name for name in ("junit", "sarif", "markdown")}
    firedamp("check", project)
    quiet = api.check(project, **files)
    assert quiet.ok
    assert validated("check", quiet.document)["incidents"] == []
    assert failed_cases(files["junit"]) == alerts(files["sarif"]) == []

    with duckdb.connect(str(project / "shop.duckdb")) as connection:
        connection.execute("update trips set miles = miles * 1.609")
    drifted = api.check(project, **files)
    validated("check", drifted.document)
    assert [(found.root, found.columns) for found in drifted.incidents] == [("trips", ["miles"])]
    assert failed_cases(files["junit"]) == ["trips: miles"]
    assert alerts(files["sarif"]) == [("drift", "models/trips.sql", 1)]
    assert "### Incidents (1)" in files["markdown"].read_text()


@pytest.mark.parametrize("command", ["hunt", "check"])
def test_a_run_that_fails_replaces_the_last_runs_report(tmp_path, command):
    junit = write_files(tmp_path, {"junit.xml": "<testsuites/>"}) / "junit.xml"
    assert firedamp(command, tmp_path, "--junit", junit).code == 2
    assert "no dbt_project.yml" in ElementTree.parse(junit).find(".//error").text


def test_the_hooks_run_as_pre_commit_runs_them(tmp_path):
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    recheck, gate = (shlex.split(hook["entry"])[1:] + hook.get("args", []) for hook in hooks)
    project = write_project(tmp_path, {})
    assert "There is no proof" in firedamp(*recheck, cwd=project).err
    scissors = "# ------------------------ >8 ------------------------"
    for message, code in (("dbt tests pass", 1), (f"Add docs\n{scissors}\n+dbt tests pass", 0)):
        write_files(project, {"COMMIT_EDITMSG": message})
        assert firedamp(*gate, "COMMIT_EDITMSG", cwd=project).code == code


def test_recipes_and_workflows_fit_their_services_schemas(tmp_path):
    write_files(tmp_path, RECIPES)
    workflows = [*tmp_path.glob(".github/*/*.yml"), *REPOSITORY.glob(".github/*/*.yml")]
    for schema, files in {
        "github-workflows": workflows,
        "github-actions": [REPOSITORY / "action.yml"],
        "gitlab-ci": [tmp_path / ".gitlab-ci.yml"],
    }.items():
        command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", schema, *files]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_recipes_use_only_flags_inputs_and_hooks_that_exist():
    text = "\n".join(RECIPES.values())
    known = "".join(
        firedamp(command, "--help").out for command in ("hunt", "check", "gate", "diff", "mutate")
    )
    assert set(re.findall(r"--[a-z-]+", text)) <= set(re.findall(r"--[a-z-]+", known))
    inputs = yaml.safe_load((REPOSITORY / "action.yml").read_text())["inputs"]
    given = re.findall(r"firedamp@main\n(?:.*id:.*\n)?\s+with: (.*)", text)
    assert {key for mapping in given for key in yaml.safe_load(mapping)} == set(inputs) - {
        "project",
        "token",
    }
    hooks = (REPOSITORY / ".pre-commit-hooks.yaml").read_text()
    assert re.findall(r"id: firedamp-\w+", text) == re.findall(r"id: firedamp-\w+", hooks)


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        ("ga", "gate"),
        ("hunt --rech", "--recheck"),
        ("hunt --catalogue ''", "full classic"),
        ("gate --file ''", ""),
    ],
)
def test_bash_completion(words, offers):
    script = f"""{firedamp("completion", "bash").out}
        COMP_WORDS=(firedamp {words}); COMP_CWORD={len(words.split())}
        _firedamp; echo "${{COMPREPLY[*]}}" """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == offers
