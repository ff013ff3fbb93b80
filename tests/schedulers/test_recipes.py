"""The recipes of docs/scheduling.md under the real schedulers, with the history on a mock of S3."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
import watched_shop
from receivers import server  # noqa: F401
from state_stores import assert_keeps_the_history

PACKAGES = Path(os.environ["SCHEDULERS_PREFIX"])
PAGE = (Path(__file__).parents[2] / "docs/scheduling.md").read_text()
RUNS = {
    "Airflow": "import sys; sys.exit(runpy.run_path(RECIPE)['nightly'].test().state != 'success')",
    "Dagster": "runpy.run_path(RECIPE)['nightly'].execute_in_process()",
}


def with_packages(*names):
    paths = [os.environ.get("PYTHONPATH", ""), *(str(PACKAGES / name) for name in names)]
    return {"PYTHONPATH": os.pathsep.join(filter(None, paths))}


@pytest.fixture
def s3():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, env=os.environ | with_packages("moto")) as moto:
        bucket = urllib.request.Request(f"http://127.0.0.1:{port}/my-bucket", method="PUT")
        for _ in range(120):
            with suppress(OSError), urllib.request.urlopen(bucket):
                break
            time.sleep(0.5)
        yield {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "not-a-real-key",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        moto.kill()


def test_s3_keeps_the_history_and_keeps_runs_apart(s3, server, tmp_path):  # noqa: F811
    env = s3 | with_packages("s3fs") | {"FIREDAMP_STATE_STORE": "s3://my-bucket/firedamp"}
    assert_keeps_the_history(watched_shop.build(tmp_path), env, server)


@pytest.mark.parametrize("scheduler", RUNS)
def test_a_recipe_passes_and_then_fails_and_alerts_from_a_new_container(
    scheduler,
    s3,
    server,  # noqa: F811
    tmp_path,
):
    shop = watched_shop.build(tmp_path / "shop")
    recipe = tmp_path / "dags" / "nightly.py"
    recipe.parent.mkdir()
    code = re.search(rf"## {scheduler}\n.*?```python\n(.*?)```", PAGE, re.DOTALL)[1]
    recipe.write_text(code.replace("/opt/warehouse", str(shop)))
    env = os.environ | s3 | server.env | with_packages("s3fs", scheduler.lower())
    env |= {
        "PATH": f"{Path(sys.executable).parent}:{env['PATH']}",
        "DO_NOT_TRACK": "1",
        "DAGSTER_DISABLE_TELEMETRY": "1",
        "AIRFLOW_HOME": str(tmp_path),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
    }
    if scheduler == "Airflow":
        subprocess.run([sys.executable, "-m", "airflow", "db", "migrate"], env=env, check=True)

    def run_in_new_container():
        shutil.rmtree(shop / ".firedamp")
        program = f"import runpy; RECIPE = {str(recipe)!r}; {RUNS[scheduler]}"
        return subprocess.run([sys.executable, "-c", program], env=env, cwd=tmp_path).returncode

    assert (run_in_new_container(), server.take()) == (0, [])
    watched_shop.execute(shop, watched_shop.IN_CENTS)
    assert run_in_new_container() == 1
    assert [alert["text"].split("\n")[0] for alert in server.take()] == [
        "orders.amount: critical incident"
    ]
