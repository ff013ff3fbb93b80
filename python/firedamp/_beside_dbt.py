"""Moves a Firedamp that has an environment to itself, as under pipx, into the Python of dbt.

Replay needs the very DuckDB, and the warehouse clients, that the user's dbt imports.
"""

import os
import shutil
import sys
from pathlib import Path

# Firedamp's own packages come first, since dbt's environment may hold another sqlglot.
_START = """
import sys
sys.path[0] = sys.argv.pop(1)
try:
    from firedamp.__main__ import run
except ImportError:
    release = "%d.%d" % sys.version_info[:2]
    print(f"firedamp: Your dbt runs on Python {release}, and this Firedamp was built for another. "
          f"Install it again with --python {release}.", file=sys.stderr)
    sys.exit(2)
run()
"""


def find_dbt() -> Path | None:
    """Beside this Python, or else on PATH, or else in the nearest folder's `.venv` or `venv`."""
    found = shutil.which("dbt", path=Path(sys.executable).parent) or shutil.which("dbt")
    if found is None:
        folders = (Path.cwd(), *Path.cwd().parents)
        places = [str(folder / name / "bin") for folder in folders for name in (".venv", "venv")]
        found = shutil.which("dbt", path=os.pathsep.join(places))
    return Path(found).absolute() if found else None


def move_to_dbts_python() -> None:
    """Returns if this is that Python already, or if there is none."""
    dbt = find_dbt()
    if dbt is None or dbt.parent == Path(sys.executable).parent:
        return
    python = dbt.resolve().with_name("python3")
    if python.exists():
        packages = Path(__file__).parent.parent
        os.execv(python, [str(python), "-c", _START, str(packages), *sys.argv[1:]])
