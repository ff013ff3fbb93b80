"""The documented recipe for pull requests, from the action's steps to its comment."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import bakery
import pytest
import yaml
from bakery import BUGS, REFACTORS, committed, edited
from github_action import REPOSITORY, run_action
from harness import write_project

RECIPE = yaml.safe_load(
    re.search(r"with: (\{command: review.*)", (REPOSITORY / "docs/ci.md").read_text())[1]
)

FAN_OUT = """select o.order_id, l.product from {{ ref('orders') }} o
    join {{ ref('raw_lines') }} l on l.order_id = o.order_id"""
HARMFUL = {
    "fan_out": (
        [("models/basket.sql", None, FAN_OUT)],
        "### Models that no test watches (1)",
        "A join may fan out",
    ),
    "incremental_filter": (
        BUGS["repeats_on_a_second_run"][0],
        "### Edits that changed the data (1)",
        "on a second run with no new rows",
    ),
    "warnings_only": (
        [("dbt_project.yml", "vars:", "data_tests: {+severity: warn}\nvars:")],
        "### Protection that was lost (1)",
        "`7 tests`: for each, it was lowered to a warning",
    ),
    "deleted_test": (
        [("tests/revenue_is_positive.sql", None, None)],
        "### Protection that was lost (1)",
        "`revenue_is_positive` in `tests/revenue_is_positive.sql`: it was deleted",
    ),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return committed(write_project(tmp_path_factory.mktemp("bakery"), bakery.FILES))


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    return tmp_path_factory.mktemp("runner")


def review(runner, project, edit):
    (runner / "summary").write_text("")
    with edited(project, edit):
        done = run_action(runner, "review", project, RECIPE["arguments"], BASE="HEAD")
    return done.returncode, (runner / "summary").read_text()


@pytest.mark.parametrize("name", HARMFUL)
def test_a_harmful_pull_request_fails_and_its_harm_leads_the_comment(runner, project, name):
    edit, heading, finding = HARMFUL[name]
    code, comment = review(runner, project, edit)
    lines = [line for line in comment.splitlines() if line]
    assert lines[2].startswith("> Failed: "), comment
    assert (code, lines[3], finding in lines[4]) == (1, heading, True), comment
    assert len(lines) < 25


def test_a_refactor_passes_and_only_its_own_lines_are_mutated(runner, project):
    code, comment = review(runner, project, REFACTORS["floats_summed_otherwise"])
    assert (code, "No data changed." in comment) == (0, True), comment
    assert set(re.findall(r"models/\S+:\d+", comment)) == {"models/regions.sql:1"}


def test_the_next_runner_gets_the_results_but_no_copy_of_the_data(runner, project):
    review(runner, project, [])
    run_action(runner, "review", project, step=["before-save"])
    saved = {path.name for path in (runner / "firedamp-state").iterdir()}
    assert saved == {"hunt-results.log", "sandbox-lineage.json"}


class Comments(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(self.server.comments)

    def do_POST(self):
        self.server.comments.append({"id": 7, "user": {"type": "Bot"}} | self.given())
        self.reply({})

    def do_PATCH(self):
        assert self.path == "/repos/o/r/issues/comments/7"
        self.server.comments[-1] |= self.given()
        self.reply({})

    def given(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def reply(self, document):
        self.send_response(200 if self.headers["Authorization"] == "Bearer given" else 403)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())


def test_one_comment_is_posted_and_then_kept_up_to_date(tmp_path):
    def comment(text, token="given"):
        summary.write_text(text)
        address = f"http://127.0.0.1:{server.server_port}"
        variables = {"GITHUB_API_URL": address, "GITHUB_REPOSITORY": "o/r", "PULL_REQUEST": "1"}
        return run_action(tmp_path, "review", tmp_path, step=["comment"], TOKEN=token, **variables)

    assert run_action(tmp_path, "review", tmp_path).returncode == 2
    (summary,) = tmp_path.glob("firedamp-*/reports/summary.md")
    assert "There is no dbt" in summary.read_text()
    with HTTPServer(("127.0.0.1", 0), Comments) as server:
        server.comments = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        comment("first")
        imitation = server.comments[0] | {"id": 3, "user": {"type": "User"}}
        server.comments.insert(0, imitation)
        comment("second")
        refused = comment("third", token="of a fork")
        server.shutdown()
    assert [each["body"].splitlines()[1] for each in server.comments] == ["first", "second"]
    assert (refused.returncode, "pull-requests: write" in refused.stdout) == (0, True)
