"""Every engine names the same segment, and finds the same fields."""

import json

import pytest
from harness import dbt, firedamp
from living_shop import FILES, day, draws, found, orders, segment, when
from projects import write_project

TODAY = "day_number = 30"


def nested(engine, weight):
    text = f"""'{{"parcel": {{"weight": ' || cast({weight} as varchar) || '}}, "gift": true,
        "note": "it''s \\"' || cast(c % 2 as varchar) || '\\"", "tags": [1, 2]}}'"""
    return {
        "payload": when("n = 7", "null" if engine == "bigquery" else "'{\"cut short'", text),
        # Snowflake's emulator has no ARRAY, but a VARIANT can hold a list.
        "items": "cast(array[c, d] as json)" if engine == "snowflake" else "array[c, d]",
        **{
            "duckdb": {"price": "{'net': c}", "doc": f"cast({text} as json)"},
            "postgres": {"price": "cast(row(c) as living.price)", "doc": f"cast({text} as jsonb)"},
            "trino": {"price": "cast(row(c) as row(net bigint))", "doc": f"json_parse({text})"},
            "spark": {"price": "{'net': c}", "doc": f"parse_json({text})"},
            "snowflake": {"price": "{'net': c}", "doc": f"parse_json({text})"},
            "bigquery": {"price": "{'net': c}", "doc": f"parse_json({text})"},
        }[engine],
    }


@pytest.fixture(scope="module")
def checked(warehouse, tmp_path_factory):
    """The second of two checks, with a fault in one segment and another in one field."""
    root = write_project(tmp_path_factory.mktemp("living"), warehouse, "living_models", FILES)
    (root / "firedamp.yml").write_text("include: [orders]")
    warehouse.sql("create schema living")
    warehouse.sql("create table living.draws as " + draws(31))
    if warehouse.name == "postgres":
        warehouse.sql("create type living.price as (net bigint)")
    for days in (30, 31):
        query = orders(
            days,
            nested(warehouse.name, when(TODAY, "(100 + d) * 1000", "100 + d")),
            amount=when(f"{TODAY} and platform = 'tv'", 0, "amount"),
        )
        warehouse.sql(f"create or replace view living.orders as {query}")
        if days == 30:
            dbt(root, "parse")
        result = firedamp("check", root, "--json", "--as-of", f"{day(days)}T06:00")
    assert result.code == 1, result.out + result.err
    return root, json.loads(result.out.lower()) if warehouse.name == "snowflake" else result.json


def test_the_segment_and_the_fields_are_named(checked, warehouse):
    report = checked[1]
    assert sorted(found(report), key=str) == [
        ("orders", ["amount"], segment("platform", "tv"), "missing_values"),
        ("orders", ["doc.parcel.weight", "payload.parcel.weight"], None, "unit_change"),
    ]
    (query,) = [each["query"] for each in report["incidents"] if each["segment"]]
    count = "select count(*) from living.draws where day_number = 30 and a < 40"
    assert warehouse.run(f"select count(*) from ({query}) offending") == warehouse.sql(count)


def test_each_type_of_field_is_read(checked):
    columns = firedamp("history", checked[0], "--model", "orders", "--json").json["columns"]
    fields = {each["column"].lower(): each for each in columns}
    assert fields["price.net"]["max_value"] == 999
    assert fields["items.length"]["values"] == {"2": 15500}
    for column, rows in (("doc", 15500), ("payload", 15499)):
        assert fields[f"{column}.gift"]["values"] == {"true": rows}
        assert fields[f"{column}.tags.length"]["values"] == {"2": rows}
        assert list(fields[f"{column}.note"]["values"]) == ['it\'s "0"', 'it\'s "1"']


@pytest.mark.gap("bigquery", "fails on it, even in SAFE.PARSE_JSON")
def test_text_that_is_no_json_has_no_fields(checked):
    columns = firedamp("history", checked[0], "--model", "orders", "--json").json["columns"]
    rates = {each["column"].lower(): each["null_rate"] for each in columns}
    assert rates["payload"] == 0 < rates["payload.gift"]
