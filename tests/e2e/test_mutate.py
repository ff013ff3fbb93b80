"""`firedamp mutate`, and the tests that `suggest` writes for its survivors."""

import json
import shutil
import subprocess

import bakery
import pytest
from bakery import committed, edited
from harness import dbt, file_digests, firedamp, write_files, write_project
from mutant_oracle import Oracle

from schemas import validated


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return committed(write_project(tmp_path_factory.mktemp("bakery"), bakery.FILES))


@pytest.fixture(scope="module")
def report(project):
    before = file_digests(project)
    result = firedamp("mutate", project, "--json")
    assert result.code == 0, result.out + result.err
    assert file_digests(project) == before
    return validated("mutate", result.json)


def only(report, model, operator, before=""):
    (mutant,) = (
        each
        for each in report["mutants"]
        if (each["model"], each["operator"]) == (model, operator) and before in each["before"]
    )
    return mutant


def catchers(mutant):
    return [
        test.split(".")[-1 if test.startswith("unit_test.") else 2] for test in mutant["caught_by"]
    ]


def test_mutants_on_a_sample_say_so(tmp_path):
    rows = "id\n" + "".join(f"{number}\n" for number in range(40))
    files = {
        "seeds/ids.csv": rows,
        "models/few.sql": "select id from {{ ref('ids') }} where id > 3",
    }
    write_project(tmp_path, files)
    result = firedamp("mutate", tmp_path, "--sample-rows", "10", "--json")
    assert result.json["scope"] == "sample" and "ran on a sample" in str(result.json["caveats"])
    result = firedamp("mutate", tmp_path, "--sample-rows", "all", "--json")
    assert result.json["scope"] == "project" and result.json["caveats"] == []


def test_a_mutant_is_an_edit_of_the_users_own_line(report):
    mutant = only(report, "stg_orders", "drop_coalesce")
    assert (mutant["file"], mutant["line"]) == ("models/stg_orders.sql", 1)
    assert (mutant["before"], mutant["after"]) == ("coalesce(discount, 0)", "discount")
    assert catchers(mutant) == ["not_null_stg_orders_discount"]


def test_a_unit_test_kills_what_no_data_test_can_see(report):
    assert catchers(only(report, "stg_customers", "window_order")) == ["newest_address_wins"]


def test_an_edit_that_changes_no_row_is_no_miss(report):
    assert only(report, "stg_customers", "other_aggregate")["verdict"] == "NO-OP"


def test_an_edit_in_a_loop_is_one_mutant_and_a_macros_sql_is_none(report):
    assert only(report, "orders", "drop_case_branch")["verdict"] == "SURVIVED"
    assert (
        only(report, "lines", "arithmetic_operator")["after"] == "quantity / {{ dollars('cents') }}"
    )
    assert report["not_mutated"] == [
        {"node": "lines", "why": "2 edits in SQL that dollars produced"}
    ]


def test_an_incremental_model_is_judged_on_its_second_run(report):
    repeats = only(report, "order_log", "comparison_boundary")
    assert (repeats["second_run"], catchers(repeats)) == (True, ["unique_order_log_order_id"])
    assert only(report, "daily", "drop_unique_key")["detail"].endswith("4 more rows in daily")
    assert only(report, "daily", "drop_incremental_filter")["verdict"] == "NO-OP"


def test_survivors_that_reach_an_exposure_come_first(report):
    by_id = {mutant["id"]: mutant for mutant in report["mutants"]}
    reaches = [bool(by_id[name]["exposures"]) for name in report["survivors"]]
    assert reaches == sorted(reaches, reverse=True) and set(reaches) == {True, False}
    assert (
        only(report, "regions", "arithmetic_operator")["detail"] == "weekly up 49 times in regions"
    )


def test_a_shielded_test_shows_what_it_guards(report):
    kills = {test["name"]: test["kills"] for test in report["shielded_tests"]}
    assert kills["not_null_stg_orders_discount"] == [
        only(report, "stg_orders", "drop_coalesce")["id"]
    ]
    assert "unique_orders_order_id" not in kills


def test_real_dbt_agrees_on_each_kind_of_verdict(project, report, tmp_path):
    oracle = Oracle(project, tmp_path)
    for mutant in (
        only(report, "stg_customers", "drop_deduplication"),
        only(report, "stg_customers", "other_aggregate"),
        only(report, "orders", "drop_case_branch"),
        only(report, "daily", "drop_unique_key"),
    ):
        assert oracle.judge(mutant) == (mutant["verdict"], mutant["caught_by"]), mutant["id"]


def test_shards_merge_into_the_whole(project, report, tmp_path):
    for shard in (1, 2):
        part = firedamp("mutate", project, "--shard", f"{shard}/2", "--json")
        assert part.json["timings"]["mutants_reused"] == len(part.json["mutants"])
        write_files(tmp_path, {f"{shard}.json": part.out})
    merged = firedamp("merge", *tmp_path.glob("*.json"), "--project", project, "--json").json
    for key in ("score", "mutants", "shielded_tests", "scope"):
        assert merged[key] == report[key]


def test_it_fails_only_under_a_floor_or_a_baseline(project, report, tmp_path):
    assert firedamp("mutate", project, "--min-score", "99").code == 1
    baseline = tmp_path / "known.json"
    assert firedamp("mutate", project, "--write-baseline", "--baseline", baseline).code == 0
    known = json.loads(baseline.read_text())
    forgotten = known["survived"].pop()
    baseline.write_text(json.dumps(known))
    failed = firedamp("mutate", project, "--baseline", baseline, "--json")
    assert (failed.code, failed.json["failures"]) == (1, [f"1 new survivor: {forgotten}."])
    waiver = [("firedamp.yml", None, f"waivers: [{{mutant: '{forgotten}', reason: known}}]")]
    with edited(project, waiver):
        waived = firedamp("mutate", project, "--baseline", baseline, "--json")
    assert waived.code == 0 and waived.json["score"] > report["score"]


def test_changed_since_keeps_to_the_changed_lines_and_dbt_verifies_them(project, report):
    assert firedamp("mutate", project, "--changed-since", "HEAD", "--json").json["mutants"] == []
    with edited(project, [("models/stg_customers.sql", "newest = 1", "newest < 2")]):
        result = firedamp("mutate", project, "--changed-since", "HEAD", "--verify", "1", "--json")
    assert (result.code, result.json["verified"]) == (0, 1)
    assert {(each["model"], each["line"]) for each in result.json["mutants"]} == {
        ("stg_customers", 5)
    }


def test_suggested_tests_pass_in_dbt_and_kill_what_they_claim(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "shop", ignore=shutil.ignore_patterns(".firedamp"))
    write_files(copy, {"firedamp.yml": "mask: [email]"})
    suggested = firedamp("suggest", copy, "--mutants", "--json").json
    assert "unit" in {test["form"] for test in suggested["tests"]}
    assert "example.org" not in suggested["patch"]
    subprocess.run(["git", "apply"], input=suggested["patch"], text=True, cwd=copy, check=True)
    dbt(copy, "build")
    assert set(firedamp("mutate", copy, "--json").json["survivors"]) <= set(
        suggested["still_missed"]
    )
    assert suggested["survivors_after"] < suggested["survivors_before"]


def test_a_mutant_that_does_not_build_earns_no_credit_and_a_python_model_takes_dbt(tmp_path):
    contract = "config: {contract: {enforced: true}}, columns: [{name: half, data_type: integer}]"
    project = write_project(
        tmp_path,
        {
            "seeds/raw.csv": "n\n2\n4\n",
            "models/typed.sql": "{{ config(materialized='table') }}"
            " select n * n as half from {{ ref('raw') }}",
            "models/large.sql": "select n from {{ ref('raw') }} where n > 2",
            "models/copied.py": "def model(dbt, session):\n    return dbt.ref('large')",
            "models/schema.yml": f"models: [{{name: typed, {contract}}}]",
            "tests/only_large.sql": "select * from {{ ref('copied') }} where n <= 2",
            "tests/only_whole.sql": "select * from {{ ref('typed') }} where half < 4",
        },
    )
    report = firedamp("mutate", project, "--json").json
    retyped = only(report, "typed", "arithmetic_operator")
    assert (retyped["verdict"], retyped["caught_by"]) == ("BROKE-THE-RUN", [])
    widened = only(report, "large", "comparison_boundary")
    assert (widened["through_dbt"], catchers(widened)) == (True, ["only_large"])
