"""Runs each command of docs/walkthrough.md, and expects the lines that the page shows after it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def steps():
    page = (ROOT / "docs/walkthrough.md").read_text()
    for block in re.findall(r"```console\n(.*?)```", page, re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, [line for line in shown if line.strip()]


def test_the_walkthrough_does_what_it_says(tmp_path, server):
    shop = shutil.copytree(ROOT / "examples/shop", tmp_path / "shop")
    env = os.environ | server.env | {"PATH": f"{os.environ['PATH']}:{Path(sys.executable).parent}"}
    codes = []
    for command, shown in steps():
        done = subprocess.run(
            command, shell=True, cwd=shop, env=env, text=True, capture_output=True
        )
        output = done.stdout + done.stderr
        for line in shown:
            assert re.search(".*".join(map(re.escape, line.split("..."))), output), (line, output)
        if command.startswith(("firedamp hunt", "firedamp check")):
            codes.append(done.returncode)
        else:
            assert done.returncode == 0, output
    assert codes == [1, 0, 2, 1, 0]
    titles = [alert["text"].split("\n")[0] for alert in server.take() if "text" in alert]
    assert titles[1:] == ["raw_orders.amount: critical incident", "raw_orders.amount: resolved"]
