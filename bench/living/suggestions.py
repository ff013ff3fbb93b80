"""Applies every test that `suggest` offers for a generated business, and lets ordinary days pass.

dbt compiles the tests once, and their SQL is run after each day's load.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

import duckdb
from business import Business, Warehouse
from score import BUSINESSES

PROGRAMS = Path(sys.executable).parent


def compiled_tests(project: Path) -> dict[str, dict]:
    env = {**os.environ, "DO_NOT_TRACK": "1"}
    subprocess.run([PROGRAMS / "dbt", "compile", "--quiet"], cwd=project, env=env, check=True)
    nodes = json.loads((project / "target/manifest.json").read_text())["nodes"]
    return {node["name"]: node for node in nodes.values() if node["resource_type"] == "test"}


def failures(business: Business, work: Path, days: int, seed: int = 0) -> tuple[Counter, Counter]:
    """The suggested tests by severity, and by severity and name the days on which they fired."""
    warehouse = Warehouse(business, work, seed)
    project = warehouse.project
    own = compiled_tests(project)
    command = [sys.executable, "-m", "firedamp", "suggest", project, "--max", "1000", "--quiet"]
    patch = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["patch", "-p1", "--silent"], input=patch, cwd=project, check=True)
    tests = {
        (test["config"]["severity"].lower(), name): test["compiled_code"]
        for name, test in compiled_tests(project).items()
        if name not in own
    }
    fired = Counter()
    for day in range(1, days + 1):
        warehouse.load(business.runs[0] + timedelta(day))
        with duckdb.connect(warehouse.file) as connection:
            fired.update(test for test, sql in tests.items() if connection.execute(sql).fetchone())
    return Counter(severity for severity, _ in tests), fired


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("business", choices=BUSINESSES)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        offered, fired = failures(
            BUSINESSES[options.business], Path(folder), options.days, options.seed
        )
    for (severity, name), days in fired.items():
        print(f"{severity}: {name} fired on {days} days")
    for severity, count in sorted(offered.items()):
        print(f"{severity}: {sum(key[0] == severity for key in fired)} of {count} tests ever fired")


if __name__ == "__main__":
    main()
