"""What makes a hunt cheaper: the user's own build, a budget, and not copying large inputs."""

import shutil
import time

import pytest
from harness import dbt, firedamp, write_files, write_project
from watched_shop import execute

FILES = {
    "dbt_project.yml": "name: shop\nprofile: shop\nvars: {least: 0}\n",
    "seeds/rates.csv": "id,rate\n1,2\n2,3\n",
    "models/sources.yml": "sources: [{name: main, tables: [{name: sales}]}]",
    "models/priced.sql": """
        {{ config(materialized='table') }}
        select id, greatest(amount * rate, {{ var('least') }}) as price
        from {{ source('main', 'sales') }} join {{ ref('rates') }} using (id)
        """,
    "tests/positive.sql": "select * from {{ ref('priced') }} where price < 0",
    "tests/small.sql": "select * from {{ ref('priced') }} where price > 100",
}


def findings(report):
    tests = {test["name"]: test["status"] for test in report["tests"]}
    return tests, [(each["id"], each["verdict"]) for each in report["corruptions"]]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = write_project(tmp_path_factory.mktemp("built"), FILES)
    execute(project, "create table sales as from (values (1, 5), (2, 7)) t(id, amount)")
    time.sleep(1.1)  # A file that changed in the second when the build began is not trusted.
    dbt(project, "build")
    return project


def first_hunt(project, *arguments):
    shutil.rmtree(project / ".firedamp", ignore_errors=True)
    report = firedamp("hunt", project, "--json", *arguments).json
    return report["timings"]["users_build_used"], findings(report)


def test_the_users_build_serves_only_while_it_is_of_todays_code_and_data(built):
    used, found = first_hunt(built)
    assert (used, found[0]) == (True, {"positive": "dead", "small": "alive"})
    assert first_hunt(built, "--fresh") == (False, found)

    execute(built, "update sales set amount = 500 where id = 1")
    used, (tests, _) = first_hunt(built)
    assert (used, tests["small"]) == (False, "not-green")

    execute(built, "update sales set amount = 5 where id = 1")
    write_files(built, {"dbt_project.yml": FILES["dbt_project.yml"].replace("0", "-9")})
    used, (tests, _) = first_hunt(built)
    assert (used, tests["positive"]) == (False, "alive")


def test_a_budget_says_what_it_left_out_and_a_later_run_goes_on(built):
    shutil.rmtree(built / ".firedamp", ignore_errors=True)
    short = firedamp("hunt", built, "--budget", "0.01s", "--json")
    assert (short.code, short.json["scope"], short.json["dead_canaries"]) == (2, "budget", [])
    assert short.json["caveats"][0]["text"].startswith("--budget ran out after 0 of")
    ample = firedamp("hunt", built, "--budget", "1H", "--json").json
    assert ample["scope"] == "project"
    assert findings(ample) == findings(firedamp("hunt", built, "--no-prune", "--json").json)
    refused = firedamp("hunt", built, "--budget", "10")
    assert (refused.code, "unit" in refused.err) == (2, True)


def test_a_few_rows_of_a_large_input_get_the_verdicts_that_a_copy_gives(tmp_path):
    tests = "[{name: id, data_tests: [unique, not_null]}]"
    files = {"models/priced.yml": f"models: [{{name: priced, columns: {tests}}}]"}
    project = write_project(tmp_path, FILES | files)
    execute(
        project,
        "create table sales as select range as id, (1 + range % 20)::utinyint as amount"
        " from range(30000)",
    )
    found = findings(firedamp("hunt", project, "--json").json)
    assert dict(found[1])["duplicate_key:sales"] == "KILLED"
    assert dict(found[1])["drop_rows:sales"] == "SURVIVED"
    assert found == findings(firedamp("hunt", project, "--json", "--no-prune", "--fresh").json)
