"""Column lineage, on manifests written here so that hundreds of queries cost no dbt run."""

import json
import random
from collections import Counter

import duckdb
import pytest
from harness import firedamp, write_files, write_project
from random_sql import TABLES, RandomSql, relation

from schemas import validated

T, U, V = map(relation, TABLES)
READER = "read_csv('in put.csv', header = true)"
RELATIONS = {"t": T, "u": U, "v": V, "odd": relation("odd"), "file": READER}


def create_tables(connection, seed):
    numbers = random.Random(seed)
    for table, columns in TABLES.items():
        rows = ", ".join(
            f"({', '.join(numbers.choice(['0', '1', '2', '3', 'null']) for _ in columns)})"
            for _ in range(12)
        )
        connection.execute(f"create or replace table {table} ({' int, '.join(columns)} int)")
        connection.execute(f"insert into {table} values {rows}")


def write_queries(root, queries):
    """A project whose models are views of these queries."""
    write_project(root, {"in put.csv": "p,q\n1,2\n"})
    nodes = {
        f"seed.shop.{name}": {"resource_type": "seed", "name": name, "relation_name": text}
        for name, text in RELATIONS.items()
    }
    with duckdb.connect(str(root / "shop.duckdb")) as connection:
        connection.execute(f"set file_search_path = '{root}'")
        create_tables(connection, 0)
        connection.execute('create table odd ("Branch Id" int, "values" int, s struct(a int))')
        for number, sql in enumerate(queries):
            connection.execute(f"create view m{number} as {sql}")
            nodes[f"model.shop.m{number}"] = {
                "resource_type": "model",
                "name": f"m{number}",
                "relation_name": relation(f"m{number}"),
                "compiled_code": sql,
                "depends_on": {
                    "nodes": [f"seed.shop.{n}" for n, r in RELATIONS.items() if r in sql]
                },
            }
    manifest = {"metadata": {"dbt_schema_version": "manifest/v12.json"}, "nodes": nodes}
    return write_files(root, {"target/manifest.json": json.dumps(manifest)})


def lineage_of(root, queries):
    result = firedamp("lineage", write_queries(root, queries), "--json")
    assert result.code == 0, result.err
    by_name = {node["name"]: node for node in validated("lineage", result.json)["nodes"]}
    return {sql: by_name[f"m{number}"] for number, sql in enumerate(queries)}


def names(columns):
    return sorted(f"{column['node'].split('.')[-1]}.{column['column']}" for column in columns)


def summary(node):
    """As "x=t.a y<t.b,t.c | t.k": copies, computed columns, and what shapes the rows."""
    columns = [
        f"{name}{'=' if column['copy'] else '<'}{','.join(names(column['from']))}"
        for name, column in node["columns"].items()
    ]
    return f"{' '.join(columns)} | {' '.join(names(node['rows_depend_on']))}".strip()


EXACT = {
    f"with s as (select * from {T}), r as (select *, a + b as x from s), unused as "
    "(select * from s where c > 0) select k, x from r": "k=t.k x<t.a,t.b |",
    f"select * from {T} where a is null": "a=t.a b=t.b c=t.c k=t.k | t.a",
    f"select count(*) as n from {T}": "n< |",
    f"select a, count(*) as n from {T} group by a having count(*) > 1": "a=t.a n< | t.a",
    f"select a + 1 as x, sum(b) as y, y * 2 as z from {T} group by all": "x<t.a y<t.b z<t.b | t.a",
    f"select b::text as x, max(c) as y from {T} group by 1": "x=t.b y<t.c | t.b",
    f"select distinct a from {T}": "a=t.a | t.a",
    f"select distinct on (k) a from {T} order by k, b": "a=t.a | t.b t.k",
    f"select k, d from {T} left join {U} using (k)": "d=u.d k=t.k | t.k u.k",
    f"select k from {T} full join {U} using (k)": "k<t.k,u.k | t.k u.k",
    f"select b from {T} natural join {U}": "b=t.b | t.a t.k u.a u.k",
    f"select f from {V} join ({T} join {U} on b = d) on j = c": "f=v.f | t.b t.c u.d v.j",
    f"select a from {T} union all select d from {U}": "a<t.a,u.d |",
    f"select a from {T} union select d from {U}": "a<t.a,u.d | t.a u.d",
    f"select b from {T} x where exists (select * from {U} where d = x.c)": "b=t.b | t.c u.d",
    f"select (select max(e) from {U} where d = c) as x from {T}": "x<t.c,u.d,u.e |",
    f"select lag(a) over w as x, c from {T} window w as (order by b)": "c=t.c x<t.a,t.b |",
    f"select a from {T} qualify rank() over (partition by k order by b) = 1": "a=t.a | t.b t.k",
    f"select * exclude (a, b) replace (c + a as c) from {T}": "c<t.a,t.c k=t.k |",
    f"select hash(x) as h from (select a, b from {T}) x": "h<t.a,t.b |",
    f"select unnest([a, b]) as x, c from {T}": "c=t.c x<t.a,t.b | t.a t.b",
    f"select n from {T}, range(a) as r(n)": "n<t.a | t.a",
    f"select date_trunc(a::text, now()) as x from {T}": "x<t.a |",
    f"with recursive r(x, y, z) as (select a, b, c from {T} union all "
    "select y, z, z from r where false) select x from r": "x<t.a,t.b,t.c |",
    f'select "branch ID" as "Id", o."values", s.a from {RELATIONS["odd"]} o': (
        "Id=odd.Branch Id a<odd.s values=odd.values |"
    ),
    f"select p from {READER} where q > 0 -- the end": "p=file.p | file.q",
    f"select a from {T} -- depends_on: {V}": "a=t.a | v.f v.g v.h v.j",
}

NOT_FOLLOWED = {
    f"select max(columns('a|b')) from {T}": "columns",
    f"select a from {T} where b in (select d from u)": "reads u, which is not a ref",
    f"select * from {T} pivot (sum(a) for b in (1, 2))": "pivot",
    f"select #2 from {T}": "position",
    f"select rowid from {T}": "rowid is unknown",
    f"select * like 'a%' from {T}": "*",
}

GUARDED = f"""
    with ranked as (
        select *, row_number() over (partition by k order by b) as n from {T}
        where a is not null -- a comment
          and b between 1 and 2
    )
    select k, coalesce(sum(c), 0) as total, count(k) as orders
    from ranked inner join {V} on j = k
    where n = 1
    group by k"""


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    return lineage_of(tmp_path_factory.mktemp("known"), [*EXACT, *NOT_FOLLOWED, GUARDED])


def test_lineage_is_no_wider_than_it_must_be(known):
    assert {sql: known[sql]["not_followed"] or summary(known[sql]) for sql in EXACT} == EXACT


def test_what_is_not_understood_depends_on_everything_and_says_why(known):
    for sql, reason in NOT_FOLLOWED.items():
        assert reason in known[sql]["not_followed"], sql
        assert names(known[sql]["rows_depend_on"]) == ["t.a", "t.b", "t.c", "t.k"]


def test_guards_are_quoted_in_the_order_that_data_meets_them(known):
    guards = [(g["kind"], g["sql"], g["columns"]) for g in known[GUARDED]["guards"]]
    assert guards == [
        ("filter", "a is not null", []),
        ("filter", "b between 1 and 2", []),
        ("aggregate", "row_number() over (partition by k order by b) as n", []),
        ("inner_join", f"inner join {V} on j = k", ["k"]),
        ("deduplication", "n = 1", ["k"]),
        ("deduplication", "group by k", ["k"]),
        ("aggregate", "coalesce(sum(c), 0) as total", ["total"]),
        ("coalesce", "coalesce(sum(c), 0) as total", ["total"]),
        ("aggregate", "count(k) as orders", ["orders"]),
    ]
    assert [names(pair) for pair in known[GUARDED]["joins"]] == [["t.k", "v.j"]]


def test_known_sql_needs_no_parser_and_a_damaged_cache_is_rebuilt(tmp_path):
    project = write_queries(tmp_path / "shop", [f"select a from {T} where b > 0"])
    first = firedamp("lineage", project)
    assert "a is t.a\n  Its rows depend on t.b." in first.out
    trace = {"PYTHONPROFILEIMPORTTIME": "1"}
    assert "sqlglot" not in firedamp("lineage", project, env=trace).err
    (project / ".firedamp" / "lineage.json").write_text("{")
    again = firedamp("lineage", project, env=trace)
    assert "sqlglot" in again.err
    assert again.out == first.out


def runnable_queries(connection, seed, count):
    generator = RandomSql(seed)
    found = {}
    while len(found) < count:
        sql, _ = generator.query()
        try:
            found[sql] = connection.execute(sql).fetchall()
        except duckdb.Error:
            continue
    return found


def test_a_change_outside_the_lineage_never_changes_the_result(tmp_path, seed=1, count=150):
    connection = duckdb.connect(config={"threads": 1})
    connection.execute("attach ':memory:' as shop; use shop")
    create_tables(connection, 0)
    before = runnable_queries(connection, seed, count)
    lineage = lineage_of(tmp_path, list(before))
    assert sum(node["not_followed"] is None for node in lineage.values()) > 0.9 * count
    result_columns = {
        sql: [row[0] for row in connection.execute(f"describe from ({sql})").fetchall()]
        for sql in before
    }
    ruled_out = 0
    for table, column in [(t, c) for t in TABLES for c in TABLES[t]]:
        create_tables(connection, 0)
        connection.execute(f"update {table} set {column} = nullif(hash(rowid, 7) % 5, 4)")
        for sql, node in lineage.items():
            changed = f"{table}.{column}"
            if relation(table) not in sql or changed in names(node["rows_depend_on"]):
                continue
            safe = [
                at
                for at, name in enumerate(result_columns[sql])
                if changed not in names(node["columns"][name]["from"])
            ]
            old, new = (
                Counter(tuple(row[at] for at in safe) for row in rows)
                for rows in (before[sql], connection.execute(sql).fetchall())
            )
            assert old == new, f"{changed} changes {sql}"
            ruled_out += len(safe)
    assert ruled_out > 5 * count
