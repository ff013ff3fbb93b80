"""What every kind of state store must do. Each check runs as if in a new container."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import firedamp
from watched_shop import AS_OF, IN_CENTS, execute


def in_new_container(shop, env, command, *arguments):
    with tempfile.TemporaryDirectory() as state:
        as_of = ["--as-of", AS_OF] if command == "check" else []
        result = firedamp(
            command, shop, "--json", "--state-dir", state, *as_of, *arguments, env=env
        )
        assert not list(Path(state).glob("*.new"))
        return result


def assert_keeps_the_history(shop, env, server):
    env = env | server.env
    assert in_new_container(shop, env, "check").json["run"] == 1
    execute(shop, IN_CENTS)
    with ThreadPoolExecutor(3) as pool:
        runs = list(
            pool.map(
                lambda _: in_new_container(shop, env, "check", "--webhook-on", "high"), range(3)
            )
        )
    finished = [run.json for run in runs if run.code == 1]
    assert all("Another run" in run.err for run in runs if run.code != 1), [run.err for run in runs]
    assert sorted(run["run"] for run in finished) == list(range(2, 2 + len(finished)))
    assert [alert["event"] for alert in server.take()] == ["new"]
    later = in_new_container(shop, env, "check", "--webhook-on", "high").json
    assert (later["run"], later["incidents"][0]["state"]) == (2 + len(finished), "ongoing")
    assert server.take() == []
    assert in_new_container(shop, env, "accept").code == 0
    assert in_new_container(shop, env, "check").code == 0
    assert in_new_container(shop, env, "report").json["check"]
