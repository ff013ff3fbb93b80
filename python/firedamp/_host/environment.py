"""Where things are in the running Python environment."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from firedamp._beside_dbt import find_dbt
from firedamp._host import HostError


def paths() -> dict[str, str]:
    return {"package": str(Path(__file__).parent.parent)}


def dbt_program() -> str:
    if found := find_dbt():
        return str(found)
    raise HostError(
        f"There is no dbt in {Path(sys.executable).parent} or on PATH. "
        "Activate the environment that holds your dbt, or install Firedamp there."
    )


def _dbt_reads_dotenv() -> bool:
    """By the release installed with the program, since `dbt --version` goes online."""
    program = find_dbt()
    if program is None:
        return False
    prefix = program.resolve().parent.parent
    for release in prefix.glob("lib*/python*/*-packages/dbt_core-1.*.dist-info"):
        return int(release.name.split(".")[1]) >= 12
    return True


def load_dotenv(project: str) -> None:
    """As dbt does from 1.12 on: the nearest .env at or above the project, and the shell wins."""
    files = (folder / ".env" for folder in (Path(project), *Path(project).parents))
    file = next((each for each in files if each.is_file()), None)
    if file is None or not _dbt_reads_dotenv():
        return
    import dotenv  # Here, so that only a project with such a file pays for it.

    try:
        dotenv.load_dotenv(file)
    except (OSError, ValueError) as error:
        raise HostError(
            f"Cannot read {file} ({type(error).__name__}). It must be readable text in UTF-8."
        ) from None


def releases() -> list[str]:
    """The installed releases of dbt, its adapters and DuckDB, on which verdicts depend."""
    found = (path.name for folder in sys.path for path in Path(folder).glob("d[bu]*.dist-info"))
    return sorted(found)


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise HostError(
            f"This target needs the Python package {module}, which {sys.executable} lacks. "
            f'Install Firedamp with the extra [{extra}], as in: pip install ".[{extra}]"'
        ) from error


def driver_library(module: str, extra: str) -> str:
    """The shared library that holds a package's ADBC driver."""
    require(module, extra)
    native = sys.modules.get(f"_{module}") or sys.modules[f"{module}.{module}"]
    return str(native.__file__)


def bundled_library(module: str, extra: str) -> str:
    """The ADBC driver that one of Arrow's wheels carries beside its Python code."""
    return str(require(module, extra)._driver_path())
