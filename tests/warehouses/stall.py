"""A small generated project in SQL that every engine takes."""

import json
import re

from harness import firedamp
from projects import PATIENT, create_table, write_project

SALES = 60


def files(schema):
    return {
        "models/sold.sql": """
            {{ config(materialized='table') }}
            with stock as (select * from {{ source('raw', 'fruit') }})
            select sales.id, stock.label, coalesce(sales.kilos, 0) as kilos
            from {{ source('raw', 'sales') }}
            left join stock on stock.id = sales.fruit_id
            """,
        "models/totals.sql": "select label, sum(kilos) as kilos from {{ ref('sold') }} group by 1",
        "models/schema.yml": f"""
            sources: [{{name: raw, schema: {schema}, tables: [{{name: sales}}, {{name: fruit}}]}}]
            models:
              - name: sold
                columns:
                  - {{name: id, data_tests: [unique: {{name: id_unique}}]}}
                  - {{name: kilos, data_tests: [not_null: {{name: kilos_present}}]}}
              - name: totals
                columns: [{{name: label, data_tests: [not_null: {{name: label_present}}]}}]
            """,
    }


STATUSES = {"id_unique": "alive", "kilos_present": "dead", "label_present": "alive"}


def write(root, warehouse, schema, **target):
    """Its raw tables are in `schema`, and its models in `schema`_marts."""
    sales = [(number, number % 3, 1 + number % 7) for number in range(SALES)]
    whole = {"id": "bigint", "fruit_id": "bigint", "kilos": "bigint"}
    create_table(warehouse, f"{schema}.sales", whole, sales)
    fruit = enumerate(["fig", "pear", "plum"])
    create_table(warehouse, f"{schema}.fruit", {"id": "bigint", "label": "varchar"}, list(fruit))
    return write_project(root, warehouse, f"{schema}_marts", files(schema), **target)


def statuses(report):
    return {test["name"]: test["status"] for test in report["tests"]}


def verdicts(report):
    return {each["id"]: (each["verdict"], each["caught_by"]) for each in report["corruptions"]}


def names_in_two_cases(sql):
    """Those both quoted and bare, which are two names to Snowflake but one to its emulator."""
    sql = re.sub(r"'(?:\\.|[^'])*'", "", sql)
    quoted = {name for name in re.findall('"([^"]*)"', sql) if name != name.upper()}
    return quoted & set(re.findall(r"\w+", re.sub('"[^"]*"', "", sql)))


def logged(root, *arguments):
    """The result of a command, and the statements that it sent beyond dbt's own."""
    log = root / ".sql.log"
    log.write_text("")
    result = firedamp(*arguments, env={"FIREDAMP_SQL_LOG": str(log)})
    sent = [json.loads(line).lstrip() for line in log.read_text().splitlines()]
    if '"snowflake"' in (root / "profiles.yml").read_text():
        assert not [names for sql in sent if (names := names_in_two_cases(sql))]
    return result, sent


def hunt(root, *arguments):
    result, sent = logged(root, "hunt", root, "--json", "--threads", "2", *PATIENT, *arguments)
    assert result.code == 1, result.out + result.err
    return result.json, sent
