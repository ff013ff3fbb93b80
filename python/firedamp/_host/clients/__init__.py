"""One module for each vendor's client. Each has a `Session`, which takes a target of dbt's."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.request import Request, urlopen

PAGE_ROWS = 2000
TAG = "firedamp"

Target = dict[str, Any]
Rows = Iterator[Sequence[Any]]


class Client(ABC):
    """For one thread, but for `cancel`."""

    bytes_billed: int | None = None
    is_cancelled = False

    def __init__(self, target: Target, read_only: bool) -> None:
        self.target = {key: value for key, value in target.items() if value is not None}
        self.read_only = read_only
        self.connection: Any = None

    @abstractmethod
    def open(self) -> None:
        """Fails unless the server lets the user in."""

    @abstractmethod
    def run(self, sql: str) -> Rows: ...

    @abstractmethod
    def cancel(self) -> None: ...

    @abstractmethod
    def explain(self, error: Exception) -> dict[str, Any]:
        """Whichever of `message`, `state` and `code` the error holds, and if the line `is_lost`."""

    def close(self) -> None:
        self.connection.close()

    def given(self, *keys: str) -> dict[str, Any]:
        return {key: self.target[key] for key in keys if key in self.target}


def rows_of(cursor: Any) -> Rows:
    """Every page of a DB-API cursor's result."""
    while cursor.description and (page := cursor.fetchmany(PAGE_ROWS)):
        yield from page


def access_token(url: str, form: str, headers: dict[str, str] | None = None) -> str:
    """Asks an OAuth token endpoint."""
    with urlopen(Request(url, form.encode(), headers or {}), timeout=60) as reply:
        return str(json.load(reply)["access_token"])
