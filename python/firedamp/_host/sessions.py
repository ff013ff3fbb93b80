"""Sessions with the servers whose clients exist only in Python."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from decimal import Decimal
from importlib import import_module
from itertools import count, islice
from typing import Any

from firedamp._host import HostError
from firedamp._host.clients import PAGE_ROWS, Client, Target

_SECONDS_BETWEEN_CANCELS = 1


class _Session:
    """Its client works in a thread of its own, where it cannot take over the signal handlers."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.rows: Iterator[Sequence[Any]] = iter(())
        self.thread = ThreadPoolExecutor(1)
        self.loss: dict[str, Any] | None = None

    def reply(self, work: Callable[[], Any]) -> dict[str, Any]:
        if self.loss:  # The client has tried again already, and each table would wait as long.
            return self.loss
        future = self.thread.submit(work)
        cancelled_at = 0.0
        while wait([future], timeout=0.1).not_done:
            # Again and again, since the first may reach the server before the statement does.
            is_due = time.monotonic() > cancelled_at + _SECONDS_BETWEEN_CANCELS
            if self.client.is_cancelled and is_due:
                cancelled_at = time.monotonic()
                with suppress(Exception):  # The query has ended, or the server has.
                    self.client.cancel()
        try:
            return {"value": future.result()}
        except HostError:
            raise
        except Exception as error:  # A client lets its transport's errors through.
            failure = {"message": str(error) or repr(error)} | self.client.explain(error)
            if failure.get("is_lost") and not self.client.is_cancelled:
                self.loss = {"failure": failure}
            return {"failure": failure}


_numbers = count()
_sessions: dict[int, _Session] = {}


def _text(value: Any) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Decimal):
        return format(value, "f")
    return None if value is None else str(value)


def connect(client: str, target: Target, read_only: bool) -> dict[str, Any]:
    """Takes a rendered dbt target. The value is the session's number."""
    session = _Session(import_module(f"firedamp._host.clients.{client}").Session(target, read_only))

    def open_it() -> int:
        try:
            session.client.open()
        except KeyError as error:
            raise HostError(f"The target has no {error}. Check it with `dbt debug`.") from error
        number = next(_numbers)
        _sessions[number] = session
        return number

    return session.reply(open_it)


def fetch(session: int, sql: str | None = None) -> dict[str, Any]:
    """The first page of a new statement's rows, as text, or without `sql` the next page."""
    own = _sessions[session]
    if sql is not None:
        own.client.is_cancelled = False

    def page() -> dict[str, Any]:
        if sql is not None:
            own.rows = own.client.run(sql)
        rows = [[_text(value) for value in row] for row in islice(own.rows, PAGE_ROWS)]
        last = len(rows) < PAGE_ROWS
        return {"rows": rows, "last": last, "bytes_billed": own.client.bytes_billed}

    return own.reply(page)


def ask(session: int, service: str, request: dict[str, Any]) -> dict[str, Any]:
    own = _sessions[session]
    own.client.is_cancelled = False
    return own.reply(lambda: getattr(own.client, service)(**request))


def cancel(session: int) -> None:
    _sessions[session].client.is_cancelled = True


def close(session: int) -> None:
    own = _sessions.pop(session)
    own.reply(own.client.close)
    own.thread.shutdown()
