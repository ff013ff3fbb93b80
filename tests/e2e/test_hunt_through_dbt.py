"""What replay cannot reproduce goes through real dbt, and nothing else does."""

import pytest
from harness import by_name, firedamp, write_files, write_project

PROJECT = {
    "seeds/events.csv": "kind,day\na,2024-01-01\nb,2024-01-02\nc,2024-01-02\nd,2024-01-03\n",
    "seeds/plain.csv": "v\n1\n2\n",
    "seeds/schema.yml": """
        seeds:
          - {name: events, config: {event_time: day}}
          - {name: plain, columns: [{name: v, data_tests: [not_null]}]}
        """,
    "models/in_python.py": """
        def model(dbt, session):
            return dbt.ref("events").project("kind")
        """,
    "models/listed.sql": """
        {% set query = 'select kind from ' ~ ref('events') %}
        {% set kinds = run_query(query).columns[0] if execute else [] %}
        select {{ 'null' if none in kinds else "'fine'" }} as kind
        """,
    "models/swept.sql": """
        {{ config(materialized='table', post_hook='delete from {{ this }} where kind is null') }}
        select kind from {{ ref('events') }}
        """,
    "models/batched.sql": """
        {{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day',
                  begin='2024-01-01', batch_size='year') }}
        select kind, day from {{ ref('events') }}
        """,
    "models/schema.yml": "models:\n"
    + "".join(
        f"  - name: {name}\n"
        f"    columns: [{{name: kind, data_tests: [not_null: {{name: {name}_ok}}]}}]\n"
        for name in ("in_python", "listed", "swept", "batched")
    ),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("routed"), PROJECT)


def test_what_only_dbt_can_rebuild_gets_the_verdict_of_dbt(project):
    result = firedamp("hunt", project, "--only", "blank_required:events.kind", "--json")
    (corruption,) = result.json["corruptions"]
    assert corruption["through_dbt"]
    caught_by = [id.split(".")[2] for id in corruption["caught_by"]]
    assert caught_by == ["batched_ok", "in_python_ok", "listed_ok"]


def test_the_cost_is_stated_and_can_be_refused(project):
    result = firedamp("hunt", project, "--dbt-minutes", 0, "--json")
    report = result.json
    assert (result.code, report["dead_canaries"], report["tables_corrupted"]) == (2, [], ["plain"])
    assert "They would take about" in report["not_measured"][0]["why"]
    assert sum("Rebuilt by real dbt" in note for note in report["notes"]) == 4
    assert not any(each["through_dbt"] for each in report["corruptions"])
    assert "Score of this partial run: " in firedamp("hunt", project, "--dbt-minutes", 0).out


def test_a_model_that_queries_data_is_replayed_while_the_answer_stays(tmp_path):
    files = {name: PROJECT[name] for name in ("seeds/events.csv", "models/listed.sql")}
    files["tests/has_kind.sql"] = "select * from {{ ref('listed') }} where kind is null"
    result = firedamp("hunt", write_project(tmp_path, files), "--dbt-minutes", 0, "--json")
    replayed = {each["id"] for each in result.json["corruptions"]}
    assert "future_date:events.day" in replayed
    assert "blank_required:events.kind" not in replayed


def every_column_of(model):
    return f"""
        select {{% for column in adapter.get_columns_in_relation(ref('{model}')) -%}}
            {{{{ column.quoted }}}}, {{% endfor %}} 1 as one
        from {{{{ ref('{model}') }}}}
        """


def test_asking_for_columns_hides_neither_a_filter_nor_a_dead_test(tmp_path):
    files = {name: PROJECT[name] for name in ("seeds/events.csv", "models/listed.sql")} | {
        "seeds/orders.csv": "id,is_test\n1,true\n2,true\n3,true\n4,false\n",
        "models/staged.sql": every_column_of("orders") + " where id is not null and not is_test",
        "models/merged.sql": "{{ config(materialized='incremental', unique_key='id') }}"
        + every_column_of("orders")
        + " where id is not null",
        "tests/still_has_id.sql": "select * from {{ ref('merged') }} where id is null",
        "tests/has_id.sql": "select * from {{ ref('staged') }} where id is null",
        "tests/one_each.sql": "select id from {{ ref('staged') }} group by id having count(*) > 1",
    }
    project = write_project(tmp_path, files)
    report = firedamp("hunt", project, "-s", "+staged", "merged", "--dbt-minutes", 0, "--json").json
    assert by_name(report)["has_id"]["status"] == "dead"
    assert by_name(report)["still_has_id"]["status"] == "dead"
    verdicts = {each["id"]: each["verdict"] for each in report["corruptions"]}
    assert verdicts["duplicate_key:orders"] == "KILLED"


def test_the_columns_of_a_pivot_are_asked_for_again(tmp_path):
    files = {
        "seeds/events.csv": PROJECT["seeds/events.csv"],
        "models/wide.sql": """
            {{ config(materialized='table') }}
            pivot {{ ref('events') }} on kind using count(*) group by day
            """,
        "models/copied.sql": "{{ config(materialized='table') }}" + every_column_of("wide"),
        "tests/has_day.sql": "select * from {{ ref('copied') }} where day is null",
    }
    result = firedamp(
        "hunt", write_project(tmp_path, files), "--only", "drop_rows:events", "--json"
    )
    (corruption,) = result.json["corruptions"]
    assert (corruption["through_dbt"], corruption["verdict"]) == (True, "SURVIVED")


def test_an_edit_elsewhere_keeps_what_was_replayed_past_a_query(tmp_path):
    files = {name: PROJECT[name] for name in ("seeds/events.csv", "models/listed.sql")}
    files["tests/has_kind.sql"] = "select * from {{ ref('listed') }} where kind is null"
    project = write_project(tmp_path, files)
    first = firedamp("hunt", project, "--dbt-minutes", 0, "--json").json
    write_files(project, {"models/elsewhere.sql": "select 1 as one"})
    again = firedamp("hunt", project, "--dbt-minutes", 0, "--json").json
    assert again["timings"]["corruptions_reused"] == len(first["corruptions"]) > 0

    # The SQL is the same on today's data, but not on all.
    write_files(project, {"models/listed.sql": files["models/listed.sql"].replace("none", "'z'")})
    edited = firedamp("hunt", project, "--dbt-minutes", 0, "--json").json
    assert edited["timings"]["corruptions_reused"] == 0
