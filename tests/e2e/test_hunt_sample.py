"""`hunt --sample-rows`, on generated orders with their lines, customers and refunds."""

import duckdb
import pytest
from harness import by_name, firedamp, write_project

FILES = {
    "models/orders.sql": "select id, customer_id, coalesce(total, 0) as total "
    "from {{ source('raw', 'orders') }}",
    "models/schema.yml": """
        sources:
          - name: raw
            tables:
              - name: customers
              - name: orders
              - name: lines
                columns:
                  - name: order_id
                    data_tests:
                      - relationships:
                          name: line_has_order
                          arguments: {to: ref('orders'), field: id}
              - name: refunds
                columns:
                  - name: order_id
                    data_tests:
                      - relationships:
                          name: refund_has_order
                          arguments: {to: ref('orders'), field: id}
        models:
          - name: orders
            columns:
              - {name: total, data_tests: [not_null: {name: total_present}]}
              - name: customer_id
                data_tests:
                  - relationships:
                      name: order_has_customer
                      arguments: {to: "source('raw', 'customers')", field: id}
        """,
    "tests/lines_come_in_threes.sql": "select order_id from {{ source('raw', 'lines') }} "
    "group by 1 having count(*) <> 3",
    "tests/many_lines.sql": "select 1 from {{ source('raw', 'lines') }} having count(*) < 1000",
}

TABLES = {
    "customers": "select range as id from range(300)",
    "orders": "select range as id, range % 300 as customer_id, 9.5 as total from range(600)",
    "lines": "select range // 3 as order_id, range % 3 as position from range(1800)",
    "refunds": "select range * 50 as order_id from range(5)",
}


def load(root, order):
    with duckdb.connect(root / "shop.duckdb") as database:
        database.execute("create schema if not exists raw")
        for name, rows in TABLES.items():
            database.execute(f"create or replace table raw.{name} as {rows} order by {order}")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = write_project(tmp_path_factory.mktemp("shop"), FILES)
    load(root, "range")
    return root


@pytest.fixture(scope="module")
def sampled(shop):
    return firedamp("hunt", shop, "--sample-rows", "60", "--json").json


def test_joined_rows_stay_together(sampled):
    rows = {each["table"]: each["rows"] for each in sampled["sample"]["tables"]}
    assert rows["lines"] == 60 and 20 <= rows["orders"] <= 25 and rows["customers"] <= 25
    assert "refunds" not in rows
    for name in (
        "line_has_order",
        "refund_has_order",
        "order_has_customer",
        "lines_come_in_threes",
    ):
        assert by_name(sampled)[name]["status"] == "alive"


def test_a_test_that_needs_every_row_is_unmeasured(sampled):
    test = by_name(sampled)["many_lines"]
    assert test["status"] == "unmeasured" and "not on the sample" in test["why"]


def test_the_report_says_that_it_was_a_sample_and_a_proof_holds_all_the_same(sampled):
    assert sampled["scope"] == "sample"
    assert "lines (60 of 1,800 rows)" in sampled["caveats"][0]["text"]
    assert by_name(sampled)["total_present"]["status"] == "dead"


def test_a_sample_proves_nothing(shop, sampled):
    result = firedamp("hunt", shop, "--sample-rows", "60", "--attest")
    assert result.code == 2 and "it ran on a sample" in result.out + result.err
    assert not (shop / "firedamp-proof.json").exists()


def test_dbt_is_given_the_sample_too(shop, sampled):
    # Had dbt the whole of `lines`, they would refer to orders that the sample lacks.
    arguments = ["--only", "zero_amount:orders.total", "--executor", "dbt", "--json"]
    [corruption] = firedamp("hunt", shop, "--sample-rows", "60", *arguments).json["corruptions"]
    assert (corruption["verdict"], corruption["through_dbt"]) == ("SURVIVED", True)


def test_the_order_of_the_rows_changes_nothing(shop, sampled):
    load(shop, "hash(range)")
    again = firedamp("hunt", shop, "--sample-rows", "60", "--json", "--threads", "1").json
    for key in ("sample", "tests", "corruptions"):
        assert again[key] == sampled[key]
