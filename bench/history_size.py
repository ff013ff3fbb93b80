"""The history's size after a year of daily runs, and `drift` on a thousand generated models."""

import argparse
import tempfile
from datetime import date, timedelta
from pathlib import Path

import duckdb
from generated_warehouse import FIREDAMP, timed, write_project

# 20 generated rows of 8 columns on each day from `first` up to `last`.
ROWS = """
    select i as id, date '2024-01-01' + (i // 20)::int as day, hash(i) % 10000 / 100 as amount,
        hash(i, 1) % 500 / 100 as fee, (hash(i, 2) % 1000)::int as customer,
        ['new', 'paid', 'sent'][1 + (hash(i, 3) % 3)::int] as status, hash(i, 4) % 2 = 0 as gift,
        'note ' || i as note
    from range({first} * 20, {last} * 20) r(i)
"""


def morning_after(days: int) -> list[str]:
    return ["--as-of", str(date(2024, 1, 1) + timedelta(days)), "--quiet"]


def size_of(root: Path) -> str:
    return f"{(root / '.firedamp/history-dev.sqlite').stat().st_size / 1e6:.2f} MB"


def daily_runs(root: Path, runs: int) -> None:
    database = write_project(root, {"orders": None})
    for day in range(1, runs + 1):
        with duckdb.connect(database) as connection:
            connection.execute(
                f"create or replace table orders as {ROWS.format(first=0, last=day)}"
            )
        timed(*FIREDAMP, "profile", root, *morning_after(day))
        if day in (runs // 10, runs):
            print(f"drift after {day} runs:", timed(*FIREDAMP, "drift", root, "--quiet"))
    print(f"{runs} daily runs of one table: {size_of(root)}")
    (root / "firedamp.yml").write_text("retention_days: 30")
    timed(*FIREDAMP, "profile", root, *morning_after(runs))
    print(f"  with retention_days: 30: {size_of(root)}")
    (root / ".firedamp/history-dev.sqlite").unlink()
    timed(*FIREDAMP, "profile", root, *morning_after(runs))
    print(f"  one run of the final table: {size_of(root)}", flush=True)


def many_models(root: Path, models: int) -> None:
    parents = {f"t{n}": f"t{n - 1}" if n % 10 else None for n in range(models)}
    database = write_project(root, parents)
    for days in (364, 365):
        with duckdb.connect(database) as connection:
            connection.execute(f"create or replace table base as {ROWS.format(first=0, last=days)}")
            for name in parents:
                connection.execute(f"create view if not exists {name} as from base")
        print(
            f"profile of {models:,} tables:",
            timed(*FIREDAMP, "profile", root, *morning_after(days)),
        )
    print("drift:", timed(*FIREDAMP, "drift", root, "--quiet"), "on", size_of(root))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=365)
    parser.add_argument("--models", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="Leave the projects in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.runs:
            daily_runs(Path(options.keep or folder) / "daily", options.runs)
        if options.models:
            many_models(Path(options.keep or folder) / "many", options.models)


if __name__ == "__main__":
    main()
