"""`firedamp diff`. tests/thorough has each refactor and bug on its own."""

import json
import os
import shutil

import bakery
import pytest
from bakery import BUGS, REFACTORS, committed, edited, git, roots
from harness import dbt, file_digests, firedamp, write_project

from schemas import validated

SCHEMA = "models/schema.yml"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return committed(write_project(tmp_path_factory.mktemp("bakery"), bakery.FILES))


def diff(project, *edits, flags=("--base", "HEAD")):
    with edited(project, *edits):
        result = firedamp("diff", project, *flags, "--json")
    assert "error" not in result.json, result.json["error"]
    return result.code, validated("diff", result.json)


def by_model(report):
    return {change["model"]: change for change in report["changes"]}


def test_refactors_change_nothing_and_nothing_of_the_users_is_written(project):
    with edited(project, *REFACTORS.values()):
        os.utime(project / "seeds/raw_lines.csv", (0, 0))  # git would like to refresh its index.
        before = file_digests(project)
        result = firedamp("diff", project, "--base", "HEAD", "--fail-on", "data,tests,untested")
        assert file_digests(project) == before
    assert (result.code, result.out.splitlines()[0]) == (0, "No data changed."), result.out


def test_a_bug_beside_refactors_is_the_one_root_with_its_effects_beneath(project):
    code, report = diff(project, BUGS["beside_refactors"][0])
    assert code == 1
    assert [(each["model"], each["root"], each["columns"]) for each in report["changes"]] == [
        ("orders", True, ["revenue"]),
        ("regions", False, ["weekly"]),
    ]
    key = report["changes"][0]["key"]
    assert (key["columns"], key["added"], key["removed"]) == (["order_id"], 0, 0)
    assert 0 < key["changed"] < report["changes"][0]["rows"]["after"]
    assert report["changes"][1]["exposures"] == ["board"]


def test_a_macro_a_seed_and_a_var_count_as_edits_and_masks_hold(project):
    mask = [("firedamp.yml", None, "nodes: {raw_customers: {mask: [email]}}")]
    large = [("dbt_project.yml", "large: 20", "large: 2000")]
    address = [("seeds/raw_customers.csv", "c3@", "new3@")]
    _, report = diff(project, BUGS["cents_in_a_macro"][0], large, address, mask)
    assert roots(report) == ["lines", "orders", "raw_customers"]
    assert by_model(report)["orders"]["effect"].startswith("by its own edit, is_large changed in")
    assert by_model(report)["lines"]["edited"] == ["the macro dollars"]
    assert by_model(report)["lines"]["diagnosis"]["kind"] == "unit_change"
    assert by_model(report)["stg_customers"]["key"]["examples"] == [
        "customer_id 3: email (masked) to (masked)"
    ]
    assert "example.org" not in json.dumps(report)


def test_incremental_models_are_judged_on_a_second_run(project):
    code, report = diff(project, BUGS["skips_on_a_second_run"][0], BUGS["lookback_removed"][0])
    assert code == 1
    assert {name: each["second_run"] for name, each in by_model(report).items()} == {
        "daily": "after rows arrive late",
        "order_log": "after new rows arrive",
    }


def test_what_happened_to_the_safety_net(project):
    code, report = diff(
        project,
        [
            (SCHEMA, "[unique, not_null]", "[unique, {not_null: {config: {enabled: false}}}]"),
            (SCHEMA, "[paid, open]", "[paid, open, void]"),
            (SCHEMA, "customer_id, data_tests: [unique]", "customer_id"),
            (SCHEMA, "[not_null]", "[{not_null: {config: {severity: warn}}}]"),
            (
                SCHEMA,
                "order_id, data_tests: [unique]",
                "order_id, data_tests: [{unique: {config: {where: order_id > 5}}}]",
            ),
            (SCHEMA, "[{customer_id: 1, region: new}]", "[{customer_id: 1, region: old}]"),
            ("tests/revenue_is_positive.sql", "<= 0", "<= 0 and is_large"),
            ("firedamp.yml", None, "waivers: [{test: unique_stg_customers_*, reason: moved}]"),
        ],
    )
    assert (code, report["changes"]) == (1, [])
    assert sorted((test["name"], test["change"], test["waived"]) for test in report["tests"]) == [
        ("accepted_values_stg_orders_status__paid__open__void", "narrowed", None),
        ("newest_address_wins", "edited", None),
        ("newest_address_wins", "status", None),
        ("not_null_orders_order_id", "disabled", None),
        ("not_null_stg_orders_discount", "lowered", None),
        ("revenue_is_positive", "narrowed", None),
        ("unique_order_log_order_id", "narrowed", None),
        ("unique_stg_customers_customer_id", "deleted", "moved"),
    ]


def test_stricter_tests_and_a_tested_new_model_pass(project):
    code, report = diff(
        project,
        [
            ("models/paid.sql", None, "select order_id from {{ ref('stg_orders') }}"),
            ("tests/has_ids.sql", None, "select * from {{ ref('paid') }} where order_id is null"),
            ("tests/revenue_is_positive.sql", "<= 0", "<= 0 or revenue is null"),
            (SCHEMA, "[paid, open]", "[open, paid]"),
            (
                "models/order_log.sql",
                "ordered_on > (select max(ordered_on)",
                "order_id not in (select order_id",
            ),
        ],
        flags=("--base", "HEAD", "--fail-on", "data", "--fail-on", "tests,untested"),
    )
    assert (code, report["untested"]) == (0, [])
    assert [(each["model"], each["status"]) for each in report["changes"]] == [("paid", "added")]
    assert [test["change"] for test in report["tests"]] == ["edited"]
    assert "order_log now agrees with a full refresh" in report["notes"][-1]


def test_new_tests_are_those_of_the_selection(project):
    sql = "select * from {{{{ ref('{}') }}}} where false"
    added = [(f"tests/on_{name}.sql", None, sql.format(name)) for name in ("orders", "regions")]
    _, report = diff(project, added, flags=("--base", "HEAD", "--select", "regions"))
    assert report["new_tests"] == ["on_regions"]


def test_slim_ci_compares_with_a_manifest(project, tmp_path):
    production = shutil.copytree(
        project, tmp_path / "shop", ignore=shutil.ignore_patterns(".firedamp")
    )
    dbt(production, "build")
    flags = ("--state", production / "target", "--defer", "--select", "state:modified+")
    code, report = diff(project, BUGS["oldest_for_newest"][0], flags=flags)
    assert (code, roots(report), report["scope"]) == (1, ["stg_customers"], "selection")
    code, report = diff(project, flags=flags)
    assert (code, report["changes"], report["tests"]) == (0, [], [])


def test_a_package_and_a_python_model_are_compared_and_a_removed_model_is_named(tmp_path):
    rate = "{{% macro rate() %}}{}{{% endmacro %}}"
    project = write_project(
        tmp_path,
        {
            ".gitignore": "dbt_packages/\nlogs/\ntarget/\npackage-lock.yml\n",
            "packages.yml": "packages: [{local: vendor/one}]",
            **{f"vendor/{name}/dbt_project.yml": "name: tax" for name in ("one", "two")},
            "vendor/one/macros/rate.sql": rate.format(2),
            "vendor/two/macros/rate.sql": rate.format(3),
            "seeds/raw.csv": "n\n1\n2\n",
            "models/taxed.sql": "select n * {{ tax.rate() }} as n from {{ ref('raw') }}",
            "models/old.sql": "select 1 as n",
            "models/copied.py": "def model(dbt, session):\n    return dbt.ref('taxed')",
        },
    )
    with edited(
        committed(project), [("packages.yml", "one", "two"), ("models/old.sql", None, None)]
    ):
        dbt(project, "deps")
        report = firedamp("diff", project, "--base", "HEAD", "--json").json
    assert [(each["model"], each["status"], each["root"]) for each in report["changes"]] == [
        ("taxed", "changed", True),
        ("copied", "changed", False),
        ("old", "removed", True),
    ]


def test_a_base_that_cannot_be_had_or_built_is_an_error(tmp_path):
    project = committed(write_project(tmp_path / "shop", {"models/a.sql": "select no_such_column"}))
    (project / "models/a.sql").write_text("select 1 as n")
    git(project, "commit", "-qam", "mend")
    git(tmp_path, "clone", "-q", "--depth", "1", project.as_uri(), "shallow")
    for folder, flags, complaint in (
        (project, [], "Pass --base"),
        (project, ["--base", "nowhere"], "it has no revision 'nowhere'"),
        (project, ["--state", tmp_path], "There is no manifest.json"),
        (tmp_path / "shallow", ["--base", "HEAD^"], "This is a shallow clone"),
        (project, ["--base", "HEAD^"], "The base, HEAD^, does not build"),
    ):
        result = firedamp("diff", folder, *flags)
        assert (result.code, complaint in result.err) == (2, True), result.err
