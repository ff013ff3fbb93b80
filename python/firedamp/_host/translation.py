"""One engine's SQL in DuckDB's words, by sqlglot."""

import logging

from firedamp._host import uncompiled

uncompiled.prefer_source("sqlglot")

import sqlglot  # noqa: E402


def _translated(sql: str, dialect: str) -> str | None:
    try:
        [text] = sqlglot.transpile(
            sql, dialect, "duckdb", unsupported_level=sqlglot.ErrorLevel.RAISE, comments=False
        )
    except (sqlglot.errors.SqlglotError, RecursionError, ValueError):
        return None
    return str(text)


def to_duckdb(dialect: str, texts: list[str]) -> list[str | None]:
    """None for a text that sqlglot knows it cannot translate."""
    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    return [_translated(sql, dialect) for sql in texts]
