"""What Firedamp costs on a server that this starts."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import stall
import yaml
from cloud_servers import Spark
from conftest import SERVERS
from harness import FIREDAMP, dbt
from projects import PATIENT, write_project

MOST_MEGABYTES = 300
MOST_STATEMENTS = 150


def timed(action):
    start = time.monotonic()
    return action(), time.monotonic() - start


def hunt(server, root, project):
    """A project that brings its data as seeds, such as jaffle_shop."""
    shutil.copytree(project, root, dirs_exist_ok=True)
    profile = yaml.safe_load((root / "dbt_project.yml").read_text())["profile"]
    outputs = {"dev": server.target("bench", threads=2)}
    (root / "profiles.yml").write_text(json.dumps({profile: {"target": "dev", "outputs": outputs}}))
    dbt(root, "build")  # This one warms the server up.
    _, build = timed(lambda: dbt(root, "build"))
    figures, verdicts = {"dbt_build_seconds": round(build, 1)}, []
    for name, flags in (("on_server", ()), ("local", ("--local",))):
        command = (root, "hunt", root, "--json", "--fresh", *PATIENT, *flags)
        (result, sent), seconds = timed(lambda command=command: stall.logged(*command))
        verdicts.append(stall.verdicts(result.json))
        figures[name] = {"statements": len(sent), "builds": round(seconds / build, 1)}
        figures[name] |= {"seconds": round(seconds), "timings": result.json["timings"]}
    print(json.dumps(figures, indent=2))
    if verdicts[0] != verdicts[1] or figures["on_server"]["statements"] > MOST_STATEMENTS:
        raise SystemExit(f"The verdicts must agree, within {MOST_STATEMENTS} statements.")


def profile(spark, root, rows):
    spark.run("create schema trips")
    spark.run(
        f"""create table trips.trips using parquet as select id,
        date_add(date '2026-01-01', cast(id * 365 / {rows} as int)) as started_on,
        pmod(hash(id), 4000) / 100 as distance,
        cast(pmod(hash(id, 1), 9000) / 100 as decimal(8, 2)) as fare,
        elt(1 + pmod(hash(id, 2), 3), 'card', 'cash', 'app') as payment from range({rows})"""
    )
    write_project(
        root, spark, "trips", {"models/a.yml": "sources: [{name: trips, tables: [{name: trips}]}]"}
    )
    dbt(root, "parse")
    for run in ("first", "unchanged"):
        start = time.monotonic()
        with subprocess.Popen([*FIREDAMP, "profile", root, "--as-of", "2027-01-01"]) as command:
            _, status, usage = os.wait4(command.pid, 0)
        megabytes = round(usage.ru_maxrss * 1024 / 1e6)
        print(
            json.dumps(
                {"run": run, "seconds": round(time.monotonic() - start, 1), "megabytes": megabytes}
            )
        )
        if status != 0 or megabytes >= MOST_MEGABYTES:
            raise SystemExit(f"The profile must succeed in under {MOST_MEGABYTES} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=SERVERS, default="spark")
    parser.add_argument("--hunt", type=Path, help="a project to hunt, in place of the profile")
    parser.add_argument("--rows", type=int, default=10_000_000, help="to generate and profile")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.hunt:
            with SERVERS[arguments.engine]() as server:
                hunt(server, Path(folder), arguments.hunt)
            return
        slow = ("codegen", "partitions", "parallelism", "adaptive")
        settings = [each for each in Spark.SETTINGS if not any(word in each for word in slow)]
        with Spark("6g", [*settings, "spark.sql.shuffle.partitions=8"]) as spark:
            profile(spark, Path(folder), arguments.rows)


if __name__ == "__main__":
    main()
