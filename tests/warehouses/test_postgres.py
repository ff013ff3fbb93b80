"""Roles, locks, kills, restarts and timeouts, on a real PostgreSQL."""

import json
import signal
import subprocess
from contextlib import closing, contextmanager

import pytest
from harness import FIREDAMP, dbt, firedamp
from projects import PATIENT, create_table, scratch_schemas, write_project
from servers import PASSWORD, wait_until

GATE = 4711

ACCOUNTS = {
    "models/accounts.sql": f"""
        {{{{ config(materialized='table') }}}}
        select id, "user", details
        from {{{{ source('app', 'logins') }}}}
        -- Waits while a test holds this lock, but only on data that a hunt has damaged.
        where case when id is null then cast(pg_advisory_xact_lock_shared({GATE}) as text) = ''
              else true end
        """,
    "models/schema.yml": """
        sources: [{name: app, tables: [{name: logins}]}]
        models:
          - name: accounts
            columns:
              - {name: id, data_tests: [not_null: {name: id_present}]}
              - {name: user, data_tests: [not_null: {name: user_present}]}
        """,
}


@pytest.fixture(scope="module")
def project(postgres, tmp_path_factory):
    """Built by its owner, and hunted by a role that may only read it and create schemas."""
    columns = {"id": "integer", "user": "text", "details": "jsonb"}
    rows = [(number, f"user {number}", f'{{"n": {number}}}') for number in range(1, 41)]
    create_table(postgres, "app.logins", columns, rows)
    root = write_project(tmp_path_factory.mktemp("accounts"), postgres, "marts", ACCOUNTS)
    dbt(root, "run")
    for role in ("hunter", "reader"):
        postgres.sql(
            f"create role {role} login password '{PASSWORD}';"
            f"grant usage on schema app, marts to {role};"
            f"grant select on all tables in schema app, marts to {role}"
        )
    postgres.sql(f"grant create on database {postgres.database} to hunter")
    return root


@pytest.fixture
def as_role(postgres, project, tmp_path):
    """Gives the arguments that name the project under a role, with a fresh state folder."""

    def arguments(role, **target):
        write_project(tmp_path, postgres, "marts", {}, user=role, **target)
        return [project, "--profiles-dir", tmp_path, "--state-dir", tmp_path / "state"]

    return arguments


def users_data(postgres):
    """A row's xmin changes if it is so much as rewritten, and its xmax if it is locked."""
    tables = ("app.logins", "marts.accounts")
    return [postgres.sql(f"select xmin, xmax, * from {table} order by id") for table in tables]


@contextmanager
def hunt_in_mid_corruption(postgres, arguments):
    with closing(postgres.connect()) as gatekeeper:
        gatekeeper.cursor().execute(f"select pg_advisory_lock({GATE})")
        command = [*FIREDAMP, "hunt", "--catalogue", "classic", *PATIENT, *map(str, arguments)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as hunt:
            try:
                waiting = f"select 1 from pg_locks where objid = {GATE} and not granted"
                wait_until(lambda: hunt.poll() is not None or postgres.sql(waiting), "the hunt")
                assert hunt.poll() is None, hunt.stdout.read()
                yield hunt
            finally:
                hunt.kill()


def test_a_role_that_only_reads_can_hunt_and_an_unquoted_user_is_vacuous(postgres, as_role):
    before = users_data(postgres)
    arguments = as_role("hunter")
    result = firedamp("hunt", *arguments, "--json", "--sample-rows", "10", *PATIENT)
    tests = {test["name"]: test for test in result.json["tests"]}
    assert (result.code, tests["id_present"]["status"]) == (1, "alive")
    reason = tests["user_present"]["reason"]
    assert reason["kind"] == "vacuous" and "connected role" in reason["text"]
    assert result.json["sample"]["tables"] == [{"table": "logins", "rows": 10, "whole_rows": 40}]
    assert (users_data(postgres), scratch_schemas(postgres)) == (before, [])
    state = [path for path in arguments[-1].rglob("*") if path.is_file()]
    assert not [path for path in state if PASSWORD.encode() in path.read_bytes()]


def test_a_role_with_select_alone_can_check_but_not_hunt(as_role):
    assert firedamp("profile", *as_role("reader")).code == 0
    result = firedamp("hunt", *as_role("reader"))
    assert result.code == 2 and "needs the right to create schemas" in result.err


def test_clean_removes_what_a_killed_hunt_left_and_only_that(postgres, as_role):
    before = users_data(postgres)
    lookalikes = ["firedamp_scratch_0123456789ab_0", "firedamp_scratch_notes"]
    for schema in lookalikes:
        postgres.sql(f"create schema {schema} authorization hunter")
    with hunt_in_mid_corruption(postgres, as_role("hunter")) as hunt:
        during = scratch_schemas(postgres)
        elsewhere = [*as_role("hunter")[:-1], as_role("hunter")[-1].with_name("other")]
        assert firedamp("clean", *elsewhere, "--json", "--older-than", "0").json["removed"] == []
        hunt.kill()
    sessions = "select 1 from pg_stat_activity where usename = 'hunter'"
    wait_until(lambda: not postgres.sql(sessions), "the hunt's sessions to end")
    assert users_data(postgres) == before
    assert "Would remove" in firedamp("clean", *elsewhere, "--dry-run").out
    assert set(scratch_schemas(postgres)) >= set(during) > set(lookalikes)

    ours = next(schema for schema in during if schema not in lookalikes)
    postgres.sql(f"create view app.borrowed as select * from {ours}.firedamp_mark")
    result = firedamp("clean", *elsewhere)
    assert result.code == 2 and "app.borrowed reads it" in result.out
    postgres.sql("drop view app.borrowed")

    assert firedamp("clean", *elsewhere).code == 0
    assert (users_data(postgres), scratch_schemas(postgres)) == (before, lookalikes)
    postgres.sql(f"drop schema {', '.join(lookalikes)}")


def test_a_restart_in_mid_hunt_is_cannot_tell(postgres, as_role):
    before = users_data(postgres)
    arguments = as_role("hunter")
    with hunt_in_mid_corruption(postgres, arguments) as hunt:
        postgres.stop()
        postgres.start()
        output = hunt.communicate()[0]
    assert hunt.returncode == 2 and "onnection" in output, output
    assert not (arguments[-1] / "hunt.json").exists()
    assert firedamp("clean", *arguments).code == 0
    assert (users_data(postgres), scratch_schemas(postgres)) == (before, [])


def test_a_statement_that_the_server_cancels_gets_no_verdict(postgres, as_role):
    with hunt_in_mid_corruption(postgres, [*as_role("hunter"), "--json", "--quiet"]) as hunt:
        # To its client this is what a statement_timeout is, and it needs no race with a clock.
        cancel = f"select pg_cancel_backend(pid) from pg_locks where objid = {GATE} and not granted"
        wait_until(lambda: not postgres.sql(cancel) and hunt.poll() is not None, "the hunt to end")
        report = json.loads(hunt.communicate()[0])
    [gap] = report["not_measured"]
    assert (hunt.returncode, report["dead_canaries"]) == (2, [])
    assert "canceling statement" in gap["why"]
    assert gap["node"] not in [corruption["id"] for corruption in report["corruptions"]]


def test_an_interrupted_hunt_cleans_up_after_itself(postgres, as_role):
    with hunt_in_mid_corruption(postgres, as_role("hunter")) as hunt:
        hunt.send_signal(signal.SIGINT)
        hunt.communicate()
    assert hunt.returncode != 0 and scratch_schemas(postgres) == []


def test_a_denied_table_is_cannot_tell(postgres, as_role):
    postgres.sql("revoke select on app.logins from hunter")
    try:
        profile = firedamp("profile", *as_role("hunter"), "--json")
        hunt = firedamp("hunt", *as_role("hunter"))
    finally:
        postgres.sql("grant select on app.logins to hunter")
    [gap] = profile.json["not_measured"]
    assert (profile.code, gap["node"]) == (2, "logins") and "permission denied" in gap["why"]
    assert hunt.code == 2 and "permission denied" in hunt.err


def test_a_statement_timeout_in_check_is_cannot_tell(postgres, as_role):
    postgres.sql("alter role reader set statement_timeout = '2s'")
    with closing(postgres.connect()) as writer:
        writer.cursor().execute("begin; lock table app.logins")
        result = firedamp("check", *as_role("reader"), "--json")
    postgres.sql("alter role reader reset statement_timeout")
    whys = {gap["node"]: gap["why"] for gap in result.json["not_measured"]}
    assert result.code == 2 and "statement timeout" in whys["logins"]


def test_a_wrong_password_is_named_and_not_shown(as_role):
    result = firedamp("check", *as_role("reader", password="it's \\ wrong"))
    assert result.code == 2 and "password authentication failed" in result.err
    assert "wrong" not in result.out + result.err
