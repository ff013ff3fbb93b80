"""Runs a command in this process, from keyword arguments."""

import json
import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypedDict

from firedamp import _core

PathLike = str | os.PathLike[str]


class ProjectOptions(TypedDict, total=False):
    """The options of every project command."""

    profiles_dir: PathLike | None
    target: str | None
    vars: Mapping[str, Any] | str | None
    select: Sequence[str] | str | None
    exclude: Sequence[str] | str | None
    state_dir: PathLike | None
    threads: int | None


def call(
    command: str, project: PathLike | None, options: Mapping[str, Any]
) -> tuple[int, Any, str]:
    """Returns the exit code, the JSON document and the text that the command would print."""
    arguments = [command] if project is None else [command, os.path.abspath(project)]
    for name, value in options.items():
        arguments += _as_arguments("--" + name.replace("_", "-"), value)
    if any("\0" in argument for argument in arguments):
        raise _core.FiredampError("An argument holds a NUL character. Remove it.")
    exit_code, document, text = _core.call([os.fsencode(argument) for argument in arguments])
    return exit_code, json.loads(document), json.loads(text)


def _as_arguments(flag: str, value: Any) -> list[str]:
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, Mapping):
        return [flag, json.dumps(dict(value), default=str)]
    if isinstance(value, list | tuple):
        return [argument for item in value for argument in _as_arguments(flag, item)]
    if isinstance(value, date):
        return [flag, value.isoformat()]
    return [flag, os.fspath(value) if isinstance(value, os.PathLike) else str(value)]
