"""The newest wheel in dist/, installed as a user would, with no compiler on PATH."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import copy_project

UV = Path(sys.executable).parent / "uv"
REQUIREMENTS = Path(__file__).parents[2] / "requirements-dev.txt"
WHEEL = max((Path(__file__).parents[2] / "dist").glob("*.whl"), key=os.path.getmtime)
PYTHON = os.environ.get("WHEEL_PYTHON") or os.path.realpath(sys.executable)


def run(*command, cwd=None, **env):
    env = (
        os.environ
        | {"PATH": "/nonexistent", "DO_NOT_TRACK": "1"}
        | {k: str(v) for k, v in env.items()}
    )
    done = subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def environment_with(folder, *packages):
    run(PYTHON, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "-q", *packages, "--constraint", REQUIREMENTS)
    return folder / "bin"


def test_pip_installs_it_with_dbt_and_the_demo_proves_tests_dead(tmp_path):
    programs = environment_with(tmp_path / "env", f"{WHEEL}[duckdb]")
    demo = json.loads(run(programs / "firedamp", "demo", tmp_path / "demo", "--json"))
    reasons = {test["reason"]["kind"] for test in demo["hunt"]["result"]["tests"] if test["reason"]}
    assert "shielded" in reasons


@pytest.fixture(scope="module")
def dbts_own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    environment_with(folder / ".venv", "dbt-core", "dbt-duckdb")
    return copy_project("traps", folder)


@pytest.mark.parametrize("tool", ["uv", "pipx"])
def test_a_tool_of_its_own_finds_the_projects_dbt_and_duckdb(dbts_own, tmp_path, tool):
    if tool == "uv":
        run(
            UV,
            "tool",
            "install",
            "--python",
            PYTHON,
            WHEEL,
            UV_TOOL_DIR=tmp_path / "tools",
            UV_TOOL_BIN_DIR=tmp_path,
        )
    else:
        pipx = environment_with(tmp_path / "pipx", "pipx") / "pipx"
        run(
            pipx,
            "install",
            "--python",
            PYTHON,
            WHEEL,
            PIPX_HOME=tmp_path / "tools",
            PIPX_BIN_DIR=tmp_path,
        )
    assert not list(tmp_path.glob("tools/**/site-packages/duckdb"))
    shutil.rmtree(dbts_own / ".firedamp", ignore_errors=True)
    assert "7 of the 21" in run(tmp_path / "firedamp", "hunt", "--expect-dead", "7", cwd=dbts_own)
