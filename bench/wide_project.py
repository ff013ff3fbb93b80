"""Generates a dbt project of 1,000 models, 800 tests and 450 raw columns.

One input feeds 900 models. Each of the other 44 belongs to a domain, and feeds about 100 nodes.
"""

import json
import random
from pathlib import Path

DOMAINS = 22
MODELS = 1000
TESTS = 800
ROWS = 200
COLUMNS = "id, parent_id, region_id, status, amount, quantity, happened_on, is_active, label, note"

# Each keeps the columns of `a`, so that any model can be built on any other.
SHAPES = [
    "select {columns} from {a} a",
    "select {columns} from {a} a where quantity >= 0",
    "select * replace (amount * 1.1 as amount) from {a} a",
    "select * replace (upper(label) as label) from {a} a",
    "select a.* replace (b.note as note) from {a} a left join {b} b on b.id = a.parent_id",
    "select a.* replace (a.amount + b.amount as amount) from {a} a join {b} b on b.id = a.id",
]


def seed(chance: random.Random) -> str:
    lines = [COLUMNS.replace(" ", "")]
    for id in range(1, ROWS + 1):
        values = [
            id,
            chance.randint(1, ROWS),
            chance.randint(1, ROWS),
            chance.choice(["new", "open", "done"]),
            chance.randint(100, 99999) / 100,
            chance.randint(1, 9),
            f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            chance.choice(["true", "false"]),
            f"label {chance.randint(1, 150)}",
            f"note {chance.randint(1, 150)}",
        ]
        lines.append(",".join(map(str, values)))
    return "\n".join(lines) + "\n"


def ref(name: str) -> str:
    return f"{{{{ ref('{name}') }}}}"


def write(root: Path, models: int = MODELS) -> Path:
    """Returns the file of a model in the middle of one domain."""
    domain_count = max(2, DOMAINS * models // MODELS)
    chance = random.Random(1)
    files = {
        "dbt_project.yml": "name: wide\nprofile: wide\nmodels: {+materialized: table}\n",
        "profiles.yml": "wide: {target: dev, outputs:"
        " {dev: {type: duckdb, path: wide.duckdb, threads: 2}}}",
        "seeds/regions.csv": seed(chance),
    }
    domains = []
    for domain in range(domain_count):
        for side in "ab":
            files[f"seeds/raw_{domain}{side}.csv"] = seed(chance)
        a, b = ref(f"raw_{domain}a"), ref(f"raw_{domain}b")
        sql = SHAPES[4].format(a=a, b=b)
        if domain >= 2:
            sql += f" join {ref('regions')} r on r.id = a.region_id"
        files[f"models/m_{domain}_0.sql"] = sql
        domains.append([f"m_{domain}_0"])
    for number in range(models - domain_count):
        built = domains[number % domain_count]
        name = f"m_{number % domain_count}_{len(built)}"
        sql = chance.choice(SHAPES).format(
            columns=COLUMNS, a=ref(chance.choice(built)), b=ref(chance.choice(built))
        )
        view = "{{ config(materialized='view') }}\n" if chance.random() < 0.1 else ""
        files[f"models/{name}.sql"] = view + sql
        built.append(name)
    kinds = [
        ("id", "unique"),
        ("id", "not_null"),
        ("amount", "not_null"),
        ("status", {"accepted_values": {"arguments": {"values": ["new", "open", "done"]}}}),
    ]
    tested = chance.sample([name for built in domains for name in built], TESTS * models // MODELS)
    entries = [
        {"name": name, "columns": [{"name": column, "data_tests": [test]}]}
        for name in tested
        for column, test in [chance.choice(kinds)]
    ]
    files["models/schema.yml"] = json.dumps({"models": entries}, indent=1)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root / f"models/m_{min(5, domain_count - 1)}_10.sql"
