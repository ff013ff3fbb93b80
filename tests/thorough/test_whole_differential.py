"""Every third classic corruption of the traps project, by replay and by real dbt."""

from harness import copy_project, firedamp, write_project


def test_replay_and_dbt_agree(tmp_path):
    project = copy_project("traps", tmp_path)
    arguments = ["hunt", project, "--catalogue", "classic", "--shard", "1/3", "--json"]
    replay, by_dbt = (
        [
            (row["id"], row["verdict"], row["caught_by"])
            for row in firedamp(*arguments, "--executor", executor).json["corruptions"]
        ]
        for executor in ("replay", "dbt")
    )
    assert replay == by_dbt
    assert {"KILLED", "SURVIVED"} <= {verdict for _, verdict, _ in replay}


def test_verify_catches_replay_out(tmp_path):
    """A model that spells out no table is beyond replay, which would call this a miss."""
    project = write_project(
        tmp_path,
        {
            "seeds/rates.csv": "rate\n1\n",
            "models/priced.sql": """
                {{ config(materialized='table') }}
                -- depends_on: {{ ref('rates') }}
                select * from query_table('ra' || 'tes')
                """,
            "tests/any_row.sql": "select 1 from {{ ref('priced') }} having count(*) = 0",
        },
    )
    result = firedamp(
        "hunt", project, "--catalogue", "classic", "--shard", "3/6", "--verify", 1, "--json"
    )
    assert "replay and dbt disagree" in result.json["not_measured"][0]["why"]
    agreed = firedamp(
        "hunt", project, "--catalogue", "classic", "--shard", "1/6", "--verify", 1, "--json"
    )
    assert (agreed.json["verified"], agreed.json["not_measured"]) == (1, [])
