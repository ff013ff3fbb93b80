"""`firedamp suggest`, held to its word by git, real dbt and a second hunt."""

import json
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import FIREDAMP, dbt, file_digests, firedamp, write_project

ROWS = range(1, 31)
SECRETS = ("amethyst", "obsidian")

# CRLF, a BOM, dashes under their key, flow style, and no newline at the end.
STAGING_YAML = """\ufeffversion: 2
models:
- name: stg_orders
  description: |
    One row for each order.

  columns:
  - {name: ordered_on, description: Größe, tests: [unique]}  # Kept.
  - {name: customer_id}
  - name: status
    tests:
    - accepted_values:
        values: [open, shipped]
  - name: shipped_on""".replace("\n", "\r\n")

# Both columns share one list, so a test added for one would land on the other too.
SEEDS_YAML = """
version: 2
seeds:
  - name: raw_customers
    columns:
      - name: id
        tests: &shared
          - unique
      - name: last_name
        tests: *shared
"""

FILES = {
    "firedamp.yml": "mask: [tier]\n",
    "seeds/raw_customers.csv": "id,last_name,tier,Branch Id,order\n"
    + "".join(f"{n},Name{n},{SECRETS[n % 2]},{n % 7 + 1},{n}.5\n" for n in ROWS),
    "seeds/raw_orders.csv": "id,customer_id,status,ordered_on,shipped_on\n"
    + "".join(
        f"{n},{n % 9 + 1},{('open', 'shipped')[n % 2]},2024-01-{n:02},2024-02-01\n" for n in ROWS
    ),
    "seeds/seeds.yml": SEEDS_YAML,
    "data/payments.csv": "id,order_id,amount\n" + "".join(f"{n},{n},{n * 7}\n" for n in ROWS),
    "models/sources.yml": """
        version: 2
        sources:
          - name: bank
            tables:
              - name: payments
                config: {external_location: data/payments.csv}
    """,
    "models/stg_orders.sql": "select id as order_id, * exclude (id) from {{ ref('raw_orders') }}",
    "models/paid.sql": """
        select c.*, p.id as payment_id, p.amount
        from {{ source('bank', 'payments') }} p
        join {{ ref('stg_orders') }} o on o.order_id = p.order_id
        join {{ ref('raw_customers') }} c on c.id = o.customer_id
    """,
    "tests/ships_later.sql": "select * from {{ ref('stg_orders') }} where shipped_on <= ordered_on",
}


def misses(report):
    return {each["id"] for each in report["corruptions"] if each["verdict"] == "SURVIVED"}


def apply_as_the_readme_says(patch, root):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    command = readme.partition("firedamp suggest |")[2].partition("#")[0].split()
    subprocess.run(command, input=patch, cwd=root, check=True)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repository = tmp_path_factory.mktemp("repository")
    subprocess.run(["git", "init", "-q"], cwd=repository, check=True)
    root = write_project(repository / "analytics", FILES)
    (root / "models/staging.yml").write_bytes(STAGING_YAML.encode())
    digests = file_digests(root)
    usual = firedamp("suggest", root, "--json")
    assert usual.code == 0, usual.err
    # In bytes, since text mode would drop the carriage returns.
    printed = subprocess.run([*FIREDAMP, "suggest", root, "--limit", "99"], capture_output=True)
    untouched = file_digests(root) == digests
    apply_as_the_readme_says(printed.stdout, root)
    return SimpleNamespace(
        root=root,
        usual=usual.json,
        printed=printed,
        untouched=untouched,
        saved=json.loads((root / ".firedamp/suggest.json").read_text()),
    )


def test_it_prints_a_patch_with_the_rates_and_changes_no_file(shop):
    assert shop.untouched
    assert shop.printed.stdout.decode().endswith(shop.saved["patch"])
    rate = f"Miss rate before: {shop.saved['miss_rate_before']:.0%}".encode()
    assert rate in shop.printed.stdout
    assert rate in shop.printed.stderr


def test_a_few_tests_halve_the_misses(shop):
    assert len(shop.usual["tests"]) <= 12
    assert shop.usual["misses_after"] * 2 <= shop.usual["misses_before"]
    assert shop.usual["closable"] == shop.usual["misses_after"] - shop.saved["misses_after"]


def test_a_comparison_that_passes_on_null_gets_not_null(shop):
    closes = {test["name"]: test["closes"] for test in shop.usual["tests"]}
    assert "blank_required:raw_orders.shipped_on" in closes["not_null_stg_orders_shipped_on"]


def test_a_second_hunt_finds_what_was_promised_and_then_nothing_is_suggested(shop):
    report = firedamp("hunt", shop.root, "--json").json
    assert misses(report) == set(shop.saved["still_missed"])
    assert report["tests_total"] == 5 + len(shop.saved["tests"])
    assert {test["status"] for test in report["tests"]} == {"alive"}
    again = firedamp("suggest", shop.root)
    assert (again.code, again.out) == (0, "")
    assert "Nothing to suggest" in again.err
    apply_as_the_readme_says(again.out.encode(), shop.root)


def test_the_tests_stay_green_on_ordinary_new_rows(shop, tmp_path):
    root = Path(shutil.copytree(shop.root, tmp_path / "next", ignore=lambda *_: [".firedamp"]))
    for name, row in {
        "seeds/raw_customers.csv": f"31,O'Neill,{SECRETS[0]},8,99.5",
        "seeds/raw_orders.csv": "31,31,open,2025-06-01,2025-06-03",
        "data/payments.csv": "31,31,900\n32,31,0",
    }.items():
        (root / name).write_text(FILES[name] + row + "\n")
    assert "WARN=0 ERROR=0 SKIP=0" in dbt(root, "build")


def test_the_yaml_keeps_its_style(shop):
    text = (shop.root / "models/staging.yml").read_bytes().decode()
    assert text.count("\n") == text.count("\r\n")
    warns = "config: {severity: warn}"
    assert f"Größe, tests: [unique, {{not_null: {{{warns}}}}}]}}  # Kept." in text
    assert f"{{relationships: {{to: ref('raw_customers'), field: id, {warns}}}}}" in text
    assert "  - name: shipped_on\r\n    tests:\r\n    - not_null:\r\n        config:\r\n" in text
    assert "arguments:" not in shop.saved["patch"]


def test_a_shared_list_is_left_alone_and_odd_names_are_quoted(shop):
    forms = {(test["kind"], test["column"]): test["form"] for test in shop.saved["tests"]}
    assert forms["not_null", "last_name"] == "singular"
    assert forms["not_null", "Branch Id"] == forms["not_null", "order"] == "generic"


def test_masked_values_never_appear(shop):
    assert "unexpected_category:raw_customers.tier" in shop.saved["still_missed"]
    assert not any(secret in json.dumps(shop.saved) for secret in SECRETS)
