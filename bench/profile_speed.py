"""Times `firedamp profile` on generated taxi-like rows, beside a drain and Upstrace."""

import argparse
import ctypes
import json
import multiprocessing
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
from generated_warehouse import FIREDAMP, Usage, timed, write_project

TRIPS = """
    create table trips as
    with draws as (
        select i,
            timestamp '2024-01-01' + to_seconds(i * {span} // {rows} + (hash(i) % 900)::int) t,
            round(-3 * ln((hash(i, 1) % 100000 + 1) / 100001), 2) as miles
        from range({rows}) r(i))
    select (1 + hash(i, 2) % 2)::int as vendor, t as pickup_at,
        t + to_seconds((60 + miles * 200)::int) as dropoff_at,
        nullif(hash(i, 3) % 7, 0)::bigint as passengers, miles as distance,
        (1 + hash(i, 4) % 6)::bigint as rate_code, if(hash(i, 5) % 200 = 0, 'Y', 'N') as stored,
        (1 + hash(i, 6) % 263)::int as pickup_zone, (1 + hash(i, 7) % 263)::int as dropoff_zone,
        (1 + hash(i, 8) % 4)::bigint as payment_type, round(3 + miles * 3.5, 1) as fare,
        hash(i, 9) % 4 / 2 as extra, 0.5::double as tax,
        round(fare * (hash(i, 10) % 6) / 20, 2) as tip,
        if(hash(i, 11) % 14 = 0, 6.94::double, 0) as tolls,
        1::double as surcharge, round(fare + extra + tip + tolls + 1.5, 2) as total,
        if(hash(i, 12) % 9 = 0, 0, 2.5::double) as congestion,
        if(hash(i, 13) % 12 = 0, 1.75::double, 0) as airport_fee
    from draws
"""


def drain(database: str, sql: str) -> None:
    """Pulls every batch through the driver that Firedamp uses, and drops it."""
    from adbc_driver_manager import AdbcConnection, AdbcDatabase, AdbcStatement

    driver = sys.modules["_duckdb"].__file__
    source = AdbcDatabase(driver=driver, entrypoint="duckdb_adbc_init", path=database)
    statement = AdbcStatement(AdbcConnection(source))
    statement.set_sql_query(sql)
    stream, _ = statement.execute_query()
    pointer = ctypes.c_void_p
    # get_next is the second member of an ArrowArrayStream, and release the ninth of an ArrowArray.
    get_next = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer)(
        (pointer * 5).from_address(stream.address)[1]
    )
    batch = (pointer * 10)()
    while get_next(stream.address, batch) == 0 and batch[8]:
        ctypes.CFUNCTYPE(None, pointer)(batch[8])(batch)


def generate(database: Path, rows: int) -> None:
    with duckdb.connect(database) as connection:
        connection.execute(TRIPS.format(rows=rows, span=91 * 86400))


def time_upstrace(program: str, database: Path) -> Usage:
    settings = {
        "dbt_project_dir": ".",
        "warehouse": database.name,
        "profile": {"partition_column": {"trips": "pickup_at"}},
    }
    (database.parent / "upstrace.yml").write_text(json.dumps(settings))
    return timed(program, "profile", cwd=database.parent)


def measure(root: Path, rows: int, memory_limit: str, upstrace: str | None) -> None:
    database = write_project(root, {"trips": None})
    # Elsewhere, because a child's peak memory starts from that of its parent.
    generator = multiprocessing.Process(target=generate, args=(database, rows))
    generator.start()
    generator.join()
    plan = subprocess.check_output([*FIREDAMP, "profile", root, "--dry-run", "--json"])
    sql = json.loads(plan)["queries"][0]["sql"]
    drained = timed(sys.executable, __file__, "--drain", database, sql)
    print(f"{rows:,} rows\n  drain: {drained}")
    for segments in ("none", "auto"):
        (root / "firedamp.yml").write_text(f"segment_by: {segments}")
        (root / ".firedamp/history-dev.sqlite").unlink(missing_ok=True)
        profiled = timed(*FIREDAMP, "profile", root, "--quiet", "--memory-limit", memory_limit)
        print(f"  segments {segments}: {profiled}, {profiled.wall / drained.wall:.2f} drains")
    if upstrace:
        theirs = time_upstrace(upstrace, database)
        print(f"  upstrace: {theirs}, {theirs.wall / profiled.wall:.1f} times as long", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[9_500_000, 95_000_000])
    parser.add_argument("--memory-limit", default="1GB")
    parser.add_argument("--upstrace", help="Its program, to time on the first size too")
    parser.add_argument("--keep", type=Path, help="Leave the projects in this folder")
    parser.add_argument("--drain", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.drain:
        return drain(*options.drain)
    with tempfile.TemporaryDirectory() as folder:
        for rows in options.rows:
            upstrace = options.upstrace if rows == options.rows[0] else None
            measure(Path(options.keep or folder) / str(rows), rows, options.memory_limit, upstrace)


if __name__ == "__main__":
    main()
