"""What the clients of Spark, Snowflake and BigQuery must do, and what the other commands find."""

import os
import re
import signal
import subprocess
from pathlib import Path

import bakery
import pytest
import stall
from firedamp._host import sessions
from harness import FIREDAMP, dbt, firedamp, write_files
from projects import PATIENT, create_table, scratch_schemas, write_project
from relays import cutting_relay, http_relay, through
from servers import PASSWORD, free_port, wait_until

SNAPSHOTS = Path(__file__).with_name("snapshots")


@pytest.fixture(scope="module")
def project(cloud, tmp_path_factory):
    root = stall.write(tmp_path_factory.mktemp("market"), cloud, "market")
    dbt(root, "run")
    return root


@pytest.fixture
def by_way_of(cloud, project, tmp_path):
    """Gives the arguments that name the project through a relay, with a fresh state folder."""

    def arguments(port):
        write_project(tmp_path, cloud, "market_marts", {}, **through(cloud, port))
        return [project, "--profiles-dir", tmp_path, "--state-dir", tmp_path / "state", "--json"]

    return arguments


@pytest.mark.short
def test_doctor_finds_all_in_order_by_the_sql_in_the_snapshot(cloud, project):
    """Review a change against the vendor's reference, and set FIREDAMP_UPDATE to keep it."""
    result, sent = stall.logged(project, "doctor", project, "--json")
    assert result.code == 0, result.out
    assert len(result.json["checks"]) > 15 and scratch_schemas(cloud) == []
    text = re.sub(
        r"(?i)(scratch_|')[0-9a-f]{12}(?=[_'])|'[\d-]{10}T[\d:]{8}Z", r"\1", ";\n\n".join(sent)
    )
    snapshot = SNAPSHOTS / f"{cloud.name}.sql"
    if os.environ.get("FIREDAMP_UPDATE"):
        snapshot.write_text(text)
    assert text == snapshot.read_text()


def test_doctor_names_a_server_that_is_down(by_way_of):
    result = firedamp("doctor", *by_way_of(free_port()))
    assert result.code == 2 and result.json["checks"][-1]["name"] == "the connection"
    assert PASSWORD not in result.out + result.err


@pytest.mark.short
def test_every_page_of_a_result_is_read(cloud):
    session = sessions.connect(cloud.name, cloud.target("default"), True)["value"]
    digits = "(" + " union all ".join(f"select {digit} as d" for digit in range(17)) + ")"
    sql = f"select a.d * 289 + b.d * 17 + c.d from {digits} a, {digits} b, {digits} c"
    pages = [sessions.fetch(session, sql)["value"]]
    while not pages[-1]["last"]:
        pages.append(sessions.fetch(session)["value"])
    sessions.close(session)
    assert len(pages) > 2
    assert sorted(int(row[0]) for page in pages for row in page["rows"]) == list(range(17**3))


def cut_from(sign):
    """Says to cut the line for good, once a statement holds `sign`."""
    seen = []
    return lambda sent: bool(seen) or (sign in sent and not seen.append(True))


def test_a_lost_connection_is_cannot_tell_and_clean_removes_what_is_left(cloud, by_way_of):
    with cutting_relay(cloud, cut_from("is_whole")) as port:
        assert firedamp("check", *by_way_of(port)).code == 2
    with cutting_relay(cloud, cut_from("with firedamp_q")) as port:
        result = firedamp("hunt", *by_way_of(port), *PATIENT)
    assert result.code == 2 and "tests" not in result.json and "firedamp clean" in result.err
    assert scratch_schemas(cloud) != []
    assert firedamp("clean", *by_way_of(cloud.port)).code == 0
    assert scratch_schemas(cloud) == []


def test_a_query_that_is_cut_once_is_sent_again(cloud, by_way_of):
    cuts = []
    with cutting_relay(
        cloud, lambda sent: "is_whole" in sent and not cuts and not cuts.append(1)
    ) as port:
        result = firedamp("profile", *by_way_of(port), "--threads", "1")
    assert (result.code, cuts) == (0, [1]), result.out


DENIALS = {
    "snowflake": (
        200,
        {
            "success": False,
            "code": "003001",
            "message": "SQL access control error:\nInsufficient privileges to operate on table",
            "data": {"errorCode": "003001", "sqlState": "42501"},
        },
    ),
    "bigquery": (
        403,
        {
            "error": {
                "errors": [{"reason": "accessDenied", "message": "Access Denied: Table"}],
                "message": "Access Denied: Table",
            }
        },
    ),
}


def test_a_denied_table_is_cannot_tell(cloud, by_way_of):
    """Spark is denied the files. The emulators have no roles, so a relay refuses in their place."""

    def run_both(port):
        return firedamp("profile", *by_way_of(port)), firedamp("hunt", *by_way_of(port), *PATIENT)

    if cloud.name == "spark":
        for file in cloud.files_of("market.fruit"):
            file.chmod(0)
        profile, hunt = run_both(cloud.port)
        for file in cloud.files_of("market.fruit"):
            file.chmod(0o644)
    else:

        def deny(_, body, forward):
            return DENIALS[cloud.name] if re.search(r"market\W+fruit", body) else forward()

        with http_relay(cloud.port, deny) as port:
            profile, hunt = run_both(port)
    assert (profile.code, [gap["node"] for gap in profile.json["not_measured"]]) == (2, ["fruit"])
    assert hunt.code == 2 and "tests" not in hunt.json
    assert scratch_schemas(cloud) == []


@pytest.mark.gap("snowflake", "cannot cancel a query")
@pytest.mark.gap("bigquery", "cannot cancel a query")
def test_an_interrupt_cancels_the_query(cloud, tmp_path):
    cloud.run("create schema slow")
    asleep = "reflect('java.lang.Thread', 'sleep', id + 3600000)"
    cloud.run(f"create view slow.naps as select {asleep} as nap from range(0, 2, 1, 2)")
    root = write_project(
        tmp_path, cloud, "slow", {"models/a.yml": "sources: [{name: slow, tables: [{name: naps}]}]"}
    )
    dbt(root, "parse")
    log = write_files(root, {".log": ""}) / ".log"
    with subprocess.Popen(
        [*FIREDAMP, "profile", root], env=os.environ | {"FIREDAMP_SQL_LOG": str(log)}
    ) as run:
        wait_until(lambda: "is_whole" in log.read_text(), "the query")
        run.send_signal(signal.SIGINT)
    # Its two tasks would hold both of the server's cores.
    assert run.returncode != 0 and cloud.run("select count(*) from range(9)") == [[9]]


def test_mutants_get_the_verdicts_that_they_get_on_duckdb(project, reference, tmp_path):
    def verdicts(root):
        result = firedamp("mutate", root, "--json", *PATIENT)
        assert result.code == 0, result.out + result.err
        return {each["id"]: (each["verdict"], each["caught_by"]) for each in result.json["mutants"]}

    wanted = verdicts(stall.write(tmp_path / "local", reference, "market"))
    assert {"KILLED", "SURVIVED", "NO-OP"} <= {verdict for verdict, _ in wanted.values()}
    assert verdicts(project) == wanted


def test_diff_tells_a_bug_from_a_refactor(cloud, tmp_path):
    root = bakery.committed(stall.write(tmp_path, cloud, "edited"))
    for name, old, new in (
        ("sold", "coalesce(sales.kilos, 0)", "coalesce(sales.kilos + 0, 0)"),
        ("totals", "sum(", "max("),
    ):
        model = root / "models" / f"{name}.sql"
        model.write_text(model.read_text().replace(old, new))
    result = firedamp("diff", root, "--base", "HEAD", "--json")
    changes = [
        (each["model"], each["root"], [name.lower() for name in each["columns"]])
        for each in result.json["changes"]
    ]
    assert (result.code, changes) == (1, [("totals", True, ["kilos"])])
    assert scratch_schemas(cloud) == []


def test_a_model_that_queries_while_it_compiles_is_replayed(cloud, tmp_path):
    root = stall.write(tmp_path, cloud, "asking")
    totals = """
        {% set query %}select count(distinct id) >= 0 as is_fine from {{ ref('sold') }}{% endset %}
        select label, {{ run_query(query)[0][0] if execute }} as is_fine from {{ ref('sold') }}
        """
    write_files(root, {"models/totals.sql": totals})
    result = firedamp("hunt", root, "--json", "--limit", "2", *PATIENT)
    assert [each["through_dbt"] for each in result.json["corruptions"]] == [False, False]


def test_a_test_that_only_a_failed_cast_can_fire_is_not_called_dead(spark, tmp_path):
    create_table(spark, "lenient.codes", {"code": "varchar"}, [("1",), ("2",)])
    files = {
        "models/numbers.sql": "select cast(nvl(code, '0') as int) as n from lenient.codes",
        "models/a.yml": "models: [{name: numbers, columns: [{name: n, data_tests: [not_null]}]}]",
    }
    lenient = {"server_side_parameters": {"set:hiveconf:spark.sql.ansi.enabled": "false"}}
    for target, status in (({}, "dead"), (lenient, "alive")):
        root = write_project(tmp_path / status, spark, "lenient", files, **target)
        assert [
            test["status"] for test in firedamp("hunt", root, "--json", *PATIENT).json["tests"]
        ] == [status]
