"""Profiles TPC-H's generated tables on a Trino coordinator with a separate worker."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from harness import FIREDAMP, dbt
from projects import write_project
from servers import Trino

MOST_MEGABYTES = 300
TABLES = ("customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier")
# The engine holds each column's distinct values, for each day and for the whole table.
MEMORY = (
    "query.max-memory=12GB",
    "query.max-memory-per-node=12GB",
    "memory.heap-headroom-per-node=1GB",
)


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(trino, root, schema):
    tables = [{"name": name} for name in TABLES]
    sources = [{"name": "tpch", "database": "tpch", "schema": schema, "tables": tables}]
    files = {"models/sources.yml": json.dumps({"sources": sources})}
    write_project(root, trino, "default", files)
    dbt(root, "parse")
    start = time.monotonic()
    command = [*FIREDAMP, "profile", root, "--json", "--as-of", "1999-01-01"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as profile:
        report = json.load(profile.stdout)
        _, status, usage = os.wait4(profile.pid, 0)
    if status != 0:
        raise SystemExit(f"The profile failed: {report.get('not_measured', report)}")
    return {
        "rows": sum(node["rows"] for node in report["nodes"]),
        "columns": sum(node["column_count"] for node in report["nodes"]),
        "days": sum(node["buckets"] for node in report["nodes"]),
        "seconds": round(time.monotonic() - start),
        "firedamp_cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "firedamp_peak_megabytes": round(usage.ru_maxrss * 1024 / 1e6),
        "trino_cpu_seconds": [round(cpu_seconds(process)) for process, _ in trino.processes],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--schema", default="sf1", help="the scale, as Trino names it, or tiny")
    schema = parser.parse_args().schema
    trino = Trino(workers=1, java=("-Xmx14G", "-XX:+UseG1GC"), properties=MEMORY)
    with trino, tempfile.TemporaryDirectory() as folder:
        figures = measure(trino, Path(folder), schema)
    print(json.dumps(figures, indent=2))
    if figures["firedamp_peak_megabytes"] >= MOST_MEGABYTES:
        raise SystemExit(f"Firedamp must stay under {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
