"""SQL as a syntax tree, by sqlglot. What the tree means is decided in src/lineage."""

import logging
from typing import Any

from sqlglot import Dialect, TokenType, exp
from sqlglot.errors import ParseError, SqlglotError

MAX_DEPTH = 1000


def parse(dialect: str, queries: list[str]) -> list[dict[str, str]]:
    """For each query its `tree`, or the `problem` that the parser met."""
    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    grammar = Dialect.get_or_raise(dialect)
    return [_parse_one(grammar, sql) for sql in queries]


def _parse_one(grammar: Dialect, sql: str) -> dict[str, str]:
    try:
        tokens = grammar.tokenize(sql)
        selects = 0
        for token in tokens:
            token.comments = []
            if token.token_type == TokenType.R_PAREN:
                # Keeps a call as it was written: sqlglot's own forms drop or rewrite arguments.
                token.comments = ["sqlglot.anonymous"]
            elif token.token_type == TokenType.SELECT:
                token.comments = [str(selects)]
                selects += 1
        statements = [tree for tree in grammar.parser().parse(tokens, sql) if tree]
        if len(statements) != 1:
            return {"problem": "it is not one statement"}
        return {"tree": _rows(statements[0], grammar)}
    except ParseError as error:
        line = error.errors[0].get("line") if error.errors else None
        return {"problem": f"the SQL parser stops at line {line or 1} of the compiled SQL"}
    except RecursionError:
        return {"problem": "it is nested too deeply"}
    except (SqlglotError, AttributeError, IndexError, KeyError, TypeError, ValueError):
        return {"problem": "the SQL parser cannot read it"}


def _rows(root: Any, grammar: Dialect) -> str:
    """A line for each node, parents first: its depth, role, kind and text, between tabs."""
    rows = []
    pending = [(0, "", root)]
    while pending:
        depth, role, node = pending.pop()
        if depth > MAX_DEPTH:
            raise RecursionError
        kind, text, children = _describe(node, grammar)
        rows.append(f"{depth}\t{role}\t{kind}\t{text.replace(chr(10), ' ')}")
        for key, value in reversed(children.items()):
            items = value if isinstance(value, list) else [value]
            pending.extend((depth + 1, key, item) for item in reversed(items) if item)
    return "\n".join(rows)


def _describe(node: Any, grammar: Dialect) -> tuple[str, str, dict[str, Any]]:
    if not isinstance(node, exp.Expr):
        return "word", str(node).lower(), {}
    if isinstance(node, exp.Identifier):
        return "quoted" if node.quoted else "bare", node.name, {}
    if isinstance(node, exp.Literal):
        return "literal", "" if node.is_string else node.name, {}
    if isinstance(node, exp.DataType):
        return "type", "", {}
    if isinstance(node, exp.Var):
        return "word", node.name.lower(), {}
    if isinstance(node, exp.Anonymous):
        kind = "call" if node.name.upper() in grammar.parser_class.FUNCTIONS else "unknown_call"
        return kind, node.name.lower(), {"expressions": node.expressions}
    ordinal = node.comments[0] if isinstance(node, exp.Select) and node.comments else ""
    return node.key, ordinal, node.args
