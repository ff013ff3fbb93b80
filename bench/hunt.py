"""Times hunts beside real dbt, in one run.

python bench/hunt.py executors [PROJECT]   replay against --executor dbt, and a second hunt
python bench/hunt.py peer PROJECT PROGRAM  a cold hunt against that deadcanary program
python bench/hunt.py wide [N] [--unpruned] N generated models against one dbt build
python bench/hunt.py large PROJECT MODEL   the same for that project, editing that model file
python bench/hunt.py deep                  a generated source of 10 million rows
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
import wide_project

TRAPS = Path(__file__).parent.parent / "tests/projects/traps"


def timed(label, command, project):
    """Runs a command, and returns its wall time and its output."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    environment = os.environ | {
        "DO_NOT_TRACK": "1",
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{label}: {seconds:.2f} s, {cpu:.1f} CPU-s, exit {done.returncode}", flush=True)
    return seconds, done.stdout


def dbt_build(project):
    return timed("dbt build", [Path(sys.executable).parent / "dbt", "build", "--quiet"], project)[0]


def hunt(label, project, *arguments):
    command = [sys.executable, "-m", "firedamp", "hunt", "--json", *arguments]
    seconds, output = timed(label, command, project)
    report = json.loads(output)
    if "error" in report:
        sys.exit(report["error"])
    print(f"  {report['mutations_planned']} corruptions, {report['timings']}", flush=True)
    return seconds, report


def each(report):
    return report["timings"]["corruption_seconds"] / report["mutations_planned"]


def verdicts(report):
    return [(row["id"], row["verdict"], row["caught_by"]) for row in report["corruptions"]]


def executors(folder, source=TRAPS):
    project = shutil.copytree(
        source, folder / "project", ignore=shutil.ignore_patterns(".firedamp")
    )
    classic = ["--catalogue", "classic"]
    build = dbt_build(project)
    _, replay = hunt("cold hunt", project, *classic)
    again, _ = hunt("unchanged", project, *classic)
    _, by_dbt = hunt(
        "every fourth through dbt", project, *classic, "--executor", "dbt", "--shard", "1/4"
    )
    print(f"each corruption: {each(replay) * 1e3:.1f} ms against {each(by_dbt):.2f} s, ", end="")
    print(f"{each(by_dbt) / each(replay):.0f} times faster")
    print("same verdicts:", verdicts(replay)[::4] == verdicts(by_dbt))
    print(f"an unchanged project takes {again / build:.3f} of a dbt build")


def peer(folder, source, program):
    ours, theirs = (
        shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns(".firedamp"))
        for name in ("ours", "theirs")
    )
    cold, _ = hunt("cold hunt", ours, "--catalogue", "classic")
    dbt_build(theirs)  # It needs a built project.
    seconds, output = timed("deadcanary", [program, "--json", "."], theirs)
    planned = json.loads(output)["mutations_planned"]
    print(f"  {planned} corruptions, {seconds / cold:.0f} times as long")


def against_build(project, model, *flags):
    build = dbt_build(project)
    first, report = hunt("first hunt", project, *flags)
    print(f"  {first / build:.2f} dbt builds")
    if report["timings"]["users_build_used"]:
        shutil.rmtree(project / ".firedamp")
        (project / "target/run_results.json").unlink()
        cold, again = hunt("first hunt with no build to reuse", project, *flags)
        print(
            f"  {cold / build:.2f} dbt builds; same verdicts:", verdicts(again) == verdicts(report)
        )
    model.write_text(f"select * from (\n{model.read_text()}\n) edited where 1 = 1")
    edited, report = hunt("after one edit", project, *flags)
    print(f"  {edited / build:.2f} dbt builds")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MB")
    return report


def wide(folder, models=1000, *flags):
    report = against_build(folder, wide_project.write(folder, int(models)))
    if "--unpruned" in flags:
        _, unpruned = hunt("unpruned", folder, "--no-prune")
        print("same report:", all(unpruned[key] == report[key] for key in ("corruptions", "tests")))


def large(folder, source, model):
    project = shutil.copytree(
        source, folder / "project", ignore=shutil.ignore_patterns(".firedamp")
    )
    against_build(project, project / model, "--dbt-minutes", "0")


def deep(folder):
    files = {
        "dbt_project.yml": "name: deep\nprofile: deep\nmodels: {+materialized: table}",
        "profiles.yml": "deep: {target: dev, outputs: {dev: {type: duckdb, path: deep.duckdb}}}",
        "models/daily.sql": "select day, sum(amount) as total"
        " from {{ source('main', 'sales') }} group by day",
        "models/sources.yml": "sources: [{name: main, tables: [{name: sales}]}]",
        "tests/positive.sql": "select * from {{ ref('daily') }} where total <= 0",
    }
    for rows in (100_000, 10_000_000):
        project = folder / str(rows)
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
        with duckdb.connect(project / "deep.duckdb", config={"memory_limit": "200MB"}) as database:
            database.execute(
                "create table sales as select range as id, 'shop ' || range % 50 as shop,"
                " date '2025-01-01' + (range % 365)::int as day,"
                f" (hash(range) % 9000 + 1) / 100 as amount from range({rows})"
            )
        for flags in (["--sample-rows", "2000"], []):
            _, report = hunt(f"{rows:,} rows {flags}", project, "--memory-limit", "1GB", *flags)
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
            print(f"  {each(report) * 1e3:.1f} ms for each corruption; peak so far {peak} MB")
        (project / ".firedamp/hunt-results.log").unlink()
        _, report = hunt("a few rows", project, "--catalogue", "classic", "--threads", "1")
        print(f"  {each(report) * 1e3:.1f} ms for each corruption of a few rows")


if __name__ == "__main__":
    benchmarks = {"executors": executors, "peer": peer, "wide": wide, "large": large, "deep": deep}
    if len(sys.argv) < 2 or sys.argv[1] not in benchmarks:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[sys.argv[1]](Path(scratch), *sys.argv[2:])
