"""Replays real flight records one day at a time through `firedamp check`, with default settings.

Each day is checked twice from the same history: once with a planted fault, and once as it really
was. Only the second is kept. The detection rules were tuned on 2013, and never on 2023.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from warehouse import FAULTS, Fault, Warehouse

SERIOUS = {"high", "critical"}


def check(project: Path, state: Path, day: date) -> list[dict]:
    """The incidents on the morning after `day`."""
    as_of = f"{day + timedelta(days=1)}T06:00"
    command = ["check", project, "--state-dir", state, "--as-of", as_of, "--json", "--quiet"]
    done = subprocess.run([sys.executable, "-m", "firedamp", *command], stdout=subprocess.PIPE)
    if done.returncode > 1:
        sys.exit(f"The check of {day} could not tell: {done.stdout.decode()}")
    return json.loads(done.stdout)["incidents"]


def is_found(fault: Fault, day: date, incidents: list[dict]) -> bool:
    return any(
        (incident["root"], incident["columns"])
        == (fault.table, [fault.column][: bool(fault.column)])
        and incident["severity"] in SERIOUS
        and str(day) in incident["partitions"]
        for incident in incidents
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--first", type=date.fromisoformat, default="2013-07-01", help="in 2013 or 2023"
    )
    parser.add_argument("--last", type=date.fromisoformat, default="2013-12-31")
    options = parser.parse_args()
    days = [options.first + timedelta(n) for n in range((options.last - options.first).days + 1)]
    alarms, planted, found = 0, Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        warehouse = Warehouse(work, options.first)
        check(warehouse.project, work / "state", options.first - timedelta(days=1))
        for number, day in enumerate(days):
            fault = FAULTS[number % len(FAULTS)]
            warehouse.load(day, fault)
            trial = shutil.copytree(work / "state", work / "trial", dirs_exist_ok=True)
            planted[fault.kind] += 1
            if is_found(fault, day, check(warehouse.project, trial, day)):
                found[fault.kind] += 1
            else:
                print(f"{day} missed: {fault.sql('...')}", flush=True)
            warehouse.load(day)
            opened = [
                f"{incident['root']} ({', '.join(incident['columns']) or 'rows'})"
                for incident in check(warehouse.project, work / "state", day)
                if incident["state"] == "new" and incident["severity"] in SERIOUS
            ]
            if opened:
                alarms += 1
                print(f"{day} alarm: {'; '.join(opened)}", flush=True)
    print(f"Days that opened a high or critical incident: {alarms} of {len(days)}")
    print(f"Faults found that day, with the right root and column: {found.total()} of {len(days)}")
    for kind, count in planted.items():
        print(f"  {kind}: {found[kind]} of {count}")


if __name__ == "__main__":
    main()
