"""Where things are in the running Python environment."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from firedamp._host import HostError


def paths() -> dict[str, str]:
    return {"python": sys.executable, "package": str(Path(__file__).parent.parent)}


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
