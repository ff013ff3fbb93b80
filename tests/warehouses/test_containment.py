"""Whatever a project does, a hunt on a server writes only in its scratch schemas."""

import pytest
from harness import firedamp
from projects import PATIENT, create_table, scratch_schemas, write_project

# Each line tries another way out of the target's schema.
UNRULY = {
    "dbt_project.yml": """
        name: shop
        version: '1.0'
        profile: shop
        on-run-start:
        - "insert into kept.audit values ('start')"
        seeds:
          shop: {+schema: landing}
        on-run-end: ["{{ record('end') }}"]
        """,
    "macros/names.sql": """
        {% macro generate_schema_name(custom, node) %}{{ custom or 'kept' }}{% endmacro %}
        {% macro record(what) %}
          {% do run_query("insert into kept.audit values ('" ~ what ~ "')") %}
        {% endmacro %}
        """,
    "seeds/people.csv": "id\n1\n2\n",
    "models/orders.sql": """
        {{ config(materialized='table', post_hook="{{ record('orders') }}") }}
        select id from {{ source('landed', 'people') }}
        """,
    "models/visits_v1.sql": """
        {{ config(schema='marts', materialized='table', database=var('elsewhere')) }}
        select id from {{ source('landed', 'visits') }} union all select id + 100 from kept.strays
        """,
    "models/schema.yml": """
        sources:
          - {name: landed, schema: landing, tables: [{name: people}, {name: visits}]}
        models:
          - name: orders
            columns: [{name: id, data_tests: [unique: {config: {store_failures: true}}]}]
          - name: visits
            versions: [{v: 1}]
            columns: [{name: id, data_tests: [unique]}]
        """,
    "snapshots/in_yaml.yml": """
        snapshots:
          - name: in_yaml
            relation: ref('orders')
            config: {target_schema: kept, unique_key: id, strategy: check, check_cols: all}
        """,
}

USERS_TABLES = ["kept.orders", "kept.strays", "kept.in_yaml", "landing.people", "landing.visits"]


def contents(server):
    names = server.tables()
    rows = {name: sorted(server.sql(f"select * from {name}")) for name in USERS_TABLES}
    return sorted(names), rows, server.sql("select * from kept.audit")


@pytest.fixture(scope="module")
def unruly(server, tmp_path_factory):
    for name in USERS_TABLES:
        create_table(server, name, {"id": "integer"}, [(7,), (8,)])
    create_table(server, "kept.audit", {"what": "varchar"}, [("as it was",)])
    files = dict(UNRULY)
    if server.name == "spark":  # Only Delta and its like can take a snapshot.
        files["dbt_project.yml"] += "snapshots: {+file_format: delta}"
    root = write_project(tmp_path_factory.mktemp("unruly"), server, "shop", files)
    before = contents(server)
    elsewhere = "archive" if server.name == "trino" else server.database or "null"
    options = ["--vars", f"elsewhere: {elsewhere}", "--catalogue", "classic", "--verify", "2"]
    result = firedamp("hunt", root, "--json", "--threads", "1", *options, *PATIENT)
    return result, before


def test_the_users_tables_are_as_they_were(server, unruly):
    assert contents(server) == unruly[1]
    assert scratch_schemas(server) == []


def test_each_kind_of_input_is_hunted_and_dbt_agrees(unruly):
    result = unruly[0]
    assert result.code == 0, result.out + result.err
    caught = {each["table"] for each in result.json["corruptions"] if each["caught_by"]}
    assert caught == {"people", "visits", "strays"}
    assert not any(each["through_dbt"] for each in result.json["corruptions"])
    assert (result.json["verified"], result.json["not_measured"]) == (2, [])


def test_the_report_names_the_hooks_that_were_skipped(unruly):
    [note] = [note for note in unruly[0].json["notes"] if "skipped" in note]
    assert all(name in note for name in ("on-run-start", "on-run-end", "orders"))


SMALL = {
    "seeds/people.csv": "id\n1\n2\n",
    "models/schema.yml": "models: [{name: named, columns: [{name: id, data_tests: [not_null]}]}]",
}


def test_a_macro_that_writes_is_refused_before_anything_runs(postgres, tmp_path):
    model = "{% do run_query('drop table ' ~ var('old', 'x')) %} select * from {{ ref('people') }}"
    write_project(tmp_path, postgres, "shop", SMALL | {"models/named.sql": model})
    result = firedamp("hunt", tmp_path)
    assert result.code == 2 and "named (models/named.sql) runs `drop table`" in result.err


def test_a_write_that_is_put_together_at_run_time_is_stopped(postgres, tmp_path):
    create_table(postgres, "guarded.rows", {"id": "integer"}, [(1,)])
    model = "{% do run_query(var('chore')) %} select * from {{ ref('people') }}"
    write_project(tmp_path, postgres, "shop", SMALL | {"models/named.sql": model})
    result = firedamp("hunt", tmp_path, "--vars", "chore: delete from guarded.rows; commit")
    assert result.code == 2 and "stopped a run_query" in result.err
    assert postgres.sql("select * from guarded.rows") == [[1]]


def test_the_server_stops_a_query_that_writes(postgres, tmp_path):
    create_table(postgres, "watched.rows", {"id": "integer"}, [(1,)])
    postgres.sql(
        "create function watched.sweep() returns integer language sql "
        "as 'delete from watched.rows returning id'"
    )
    people = "select * from {{ ref('people') }}"
    models = {
        "named": "{% do run_query('select * into watched.copied from ' ~ ref('people')) %}",
        "by_function": "{% do run_query('select watched.sweep()') %}",
        "by_statement": "{% call statement() %}{{ var('chore') }}{% endcall %}",
    }
    commit = "{% call statement() %}commit{% endcall %}"
    files = {f"models/{name}.sql": f"{code} {people}" for name, code in models.items()}
    files["models/by_statement.sql"] = f"{models['by_statement']} {commit} {people}"
    write_project(tmp_path, postgres, "shop", SMALL | files)
    chore = "chore: select 1 as id into watched.made"
    result = firedamp("hunt", tmp_path, "--vars", chore, "--limit", "0")
    tables = "select table_name from information_schema.tables where table_schema = 'watched'"
    assert (postgres.sql(tables), postgres.sql("table watched.rows")) == ([["rows"]], [[1]])
    assert result.code == 2 and "read-only transaction" in result.err


def test_a_hook_on_its_own_model_runs_and_so_does_a_query(postgres, tmp_path):
    model = """
        {{ config(materialized='table', post_hook="delete from {{ this }} where id is null") }}
        {% do run_query("select ';', '100% \\\\', $${}$$ from " ~ ref('people') ~ " -- a query") %}
        select id from {{ ref('people') }} union all select null
        """
    write_project(tmp_path, postgres, "shop", SMALL | {"models/named.sql": model})
    report = firedamp("hunt", tmp_path, "--json", "--limit", "0").json
    assert (report["tests_green"], report["broken_models"]) == (1, [])
    assert not any("skipped" in note for note in report["notes"])
