"""A built dbt project whose warehouse the tests of `check` change by hand."""

import shutil
from pathlib import Path

import duckdb
from harness import dbt, firedamp, write_project

FILES = {
    "models/sources.yml": """
        version: 2
        sources:
          - name: raw
            tables: [{name: sales}, {name: odd}]
        exposures:
          - {name: takings, type: dashboard, owner: {name: Finance}, depends_on: ["ref('daily')"]}
        """,
    "models/priced.sql": """
        {{ config(materialized='ephemeral') }}
        select id, sold_at, email as contact, amount, amount + tip as total
        from {{ source('raw', 'sales') }}
        """,
    "models/sales_view.sql": "select * from {{ ref('priced') }}",
    "models/daily.sql": """
        select cast(sold_at as date) as day, count(*) as sales, sum(total) as revenue
        from {{ ref('sales_view') }} group by 1
        """,
}

# 200 generated sales on each day from `first` up to `last`, counted from 2024-01-01.
SALES = """
    select i as id, timestamp '2024-01-01' + to_seconds(i * 432) as sold_at,
        20 + hash(i) % 1000 / 100 as amount, 1 + hash(i, 1) % 400 / 100 as tip,
        'person' || i || '@example.com' as email
    from range({first} * 200, {last} * 200) t(i)
"""


class Watched:
    """Every model is a view, so a change to a source needs no rebuild."""

    def __init__(self, root: Path):
        self.root = root
        self.history = root / ".firedamp" / "history-dev.sqlite"

    @classmethod
    def build(cls, root):
        project = cls(write_project(root, FILES))
        project.sql(
            "create schema raw",
            "create table raw.sales as " + SALES.format(first=0, last=30),
            "create table raw.odd as select 1 as x",
        )
        dbt(root, "run")
        return project

    def copy(self, folder):
        return Watched(Path(shutil.copytree(self.root, folder / "a shöp")))

    def sql(self, *statements):
        with duckdb.connect(self.root / "shop.duckdb") as connection:
            return [connection.execute(statement).fetchall() for statement in statements][-1]

    def load(self, first, last):
        self.sql("insert into raw.sales " + SALES.format(first=first, last=last))

    def configure(self, text):
        (self.root / "firedamp.yml").write_text(text)

    def run(self, command, *arguments, env=None):
        return firedamp(command, self.root, *arguments, env=env)

    def json(self, command, *arguments, code=0, env=None):
        result = self.run(command, "--json", *arguments, env=env)
        assert result.code == code, result.out + result.err
        return result.json


def roots(report):
    return [(each["state"], each["root"], each["columns"]) for each in report["incidents"]]
