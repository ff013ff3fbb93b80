"""Hunts on the traps project: 7 dead tests, and 14 that only look dead."""

import json
from collections import Counter

import pytest
from harness import by_name, copy_project, file_digests, firedamp


@pytest.fixture(scope="module")
def traps(tmp_path_factory):
    return copy_project("traps", tmp_path_factory.mktemp("é's folder"))


@pytest.fixture(scope="module")
def first(traps):
    before = file_digests(traps)
    result = firedamp("hunt", traps, "--json")
    assert file_digests(traps) == before
    return result


@pytest.fixture
def hunt(traps, first):
    yield lambda *arguments: firedamp("hunt", traps, *arguments)
    for name in ("firedamp.yml", "firedamp-baseline.json"):
        (traps / name).unlink(missing_ok=True)


def findings(report):
    return {key: report[key] for key in ("tests", "corruptions", "killers", "score", "scope")}


def test_each_test_gets_its_expected_status_and_reason(traps, first):
    expected = json.loads((traps / "expected.json").read_text())
    tests = by_name(first.json)
    dead = {name: test["reason"]["kind"] for name, test in tests.items() if test["reason"]}
    assert dead == {name: why.split(":")[0] for name, why in expected["dead"].items()}
    assert {name for name in tests if tests[name]["status"] == "alive"} == set(expected["alive"])
    assert all(tests[name]["fired_by"]["story"] for name in expected["alive"])
    assert (first.code, first.json["coverage_complete"]) == (1, True)


@pytest.mark.parametrize(
    ("test", "node", "disarmed_by"),
    [
        ("open_amount_present", "open_orders", "coalesce(amount, 0)"),
        ("open_status_known", "int_open_orders", "status in"),
        ("customer_key_unique", "customers", "row_number()"),
        ("order_count_present", "customer_totals", "count(*)"),
        ("totals_have_customer", "customer_totals", "join"),
        ("no_blank_status", "no_blank_status", "= null"),
    ],
)
def test_a_reason_points_at_the_line_that_disarms_the_test(traps, first, test, node, disarmed_by):
    reason = by_name(first.json)[test]["reason"]
    assert reason["node"] == node
    assert disarmed_by in (traps / reason["file"]).read_text().splitlines()[reason["line"] - 1]


def test_a_generic_test_is_placed_at_its_own_entry(traps, first):
    lines = (traps / "models/schema.yml").read_text().splitlines()
    for test in first.json["tests"]:
        if test["file"].endswith(".yml"):
            assert test["name"] in "".join(lines[test["line"] - 1 : test["line"] + 1])


def test_the_totals_reconcile(first):
    report = first.json
    verdicts = Counter(each["verdict"] for each in report["corruptions"])
    assert verdicts.total() == report["mutations_planned"]
    assert verdicts["SURVIVED"] == report["mutations_missed"] > 0
    assert len({each["id"] for each in report["corruptions"]}) == verdicts.total()
    assert report["tables_corrupted"] == ["depots", "rates", "raw_customers", "raw_orders"]
    assert "customers_history" in {note["node"] for note in report["left_out"]}


def test_damage_goes_to_rows_that_reach_the_models(first):
    blank = next(
        c for c in first.json["corruptions"] if c["id"] == "blank_required:raw_orders.amount"
    )
    assert blank["verdict"] == "KILLED"


def test_a_second_hunt_starts_no_dbt_and_says_the_same(traps, first, hunt):
    (traps / "out.json").write_text(first.out)
    database = next((traps / ".firedamp/sandbox").rglob("*.duckdb"))
    built = database.stat().st_mtime_ns
    again = hunt("--json", "--threads", 1)
    assert (database.stat().st_mtime_ns, again.json["timings"]["baseline_reused"]) == (built, True)
    assert again.json["timings"]["corruptions_reused"] == first.json["mutations_planned"]
    assert findings(again.json) == findings(first.json)
    assert json.loads((traps / ".firedamp/hunt.json").read_text()) == again.json


def test_pruning_changes_nothing(traps, first, hunt):
    (traps / ".firedamp/hunt-results.log").unlink()  # Or the aimed attempts would be reused.
    unpruned = hunt("--json", "--no-prune").json
    assert unpruned["timings"]["corruptions_reused"] == 0
    assert findings(unpruned) == findings(first.json)


def test_the_whole_text_answers_both_questions(hunt):
    text = hunt("--verbose").out
    assert "Which tests cannot fail? 7 of the 21 green." in text
    misses = text[text.index("Which damage did nothing catch?") :]
    assert misses.index("empty_table") < misses.index("drop_rows")
    assert "judged on a full refresh, and where possible on one more run: orders_log" in text


def test_classic_says_what_dead_means_there(hunt):
    result = hunt("--catalogue", "classic")
    assert result.code == 1
    assert '"dead" means only that none of them fired the test' in result.out


def test_a_limit_claims_no_dead_figure(hunt):
    result = hunt("--json", "--limit", 2, "--expect-dead", 0)
    report = result.json
    assert (result.code, report["dead_canaries"], report["coverage_complete"]) == (2, [], False)
    assert report["tables_untouched"] == ["rates", "raw_customers", "raw_orders"]
    assert report["dead_canaries_provisional"]
    assert "dead" not in {test["status"] for test in report["tests"]}


@pytest.mark.parametrize(("expected", "code"), [(7, 0), (6, 1)])
def test_expect_dead(hunt, expected, code):
    assert hunt("--expect-dead", expected).code == code


def test_shards_merge_into_the_report_of_one_run(traps, first, hunt, tmp_path):
    files = [tmp_path / f"{number}.json" for number in (1, 2, 3)]
    tried = Counter()
    for number, file in enumerate(files, 1):
        (traps / ".firedamp/hunt-results.log").unlink()  # Each shard has a machine of its own.
        shard = hunt("--json", "--shard", f"{number}/3")
        assert (shard.code, shard.json["dead_canaries"]) == (2, [])
        assert 0 < len(shard.json["corruptions"]) < first.json["mutations_planned"] / 2
        tried.update(each["id"] for each in shard.json["corruptions"])
        file.write_text(shard.out)
    assert tried == Counter(each["id"] for each in first.json["corruptions"])
    merged = firedamp("merge", *reversed(files), "--json", cwd=traps)
    assert (merged.code, findings(merged.json)) == (1, findings(first.json))
    short = firedamp("merge", *files[:2], cwd=traps)
    assert (short.code, "Shard 3/3 is missing" in short.err) == (2, True)


def test_only_shows_the_changed_rows_and_keeps_masked_values_out(traps, hunt):
    shown = hunt("--only", "duplicate_key:raw_customers")
    assert (shown.code, "@example.com" in shown.out) == (1, True)
    (traps / "firedamp.yml").write_text("nodes: {customers: {mask: [email]}}\n")
    masked = hunt("--only", "duplicate_key:raw_customers", "--json")
    assert masked.json["corruptions"][0]["added"]["count"] == 1
    assert "@example.com" not in masked.out


def test_waivers_excuse_dead_tests_and_a_stale_one_is_reported(traps, first, hunt):
    dead = [test["name"] for test in first.json["tests"] if test["status"] == "dead"]
    waivers = [{"test": name, "reason": "known"} for name in [*dead, "rate_present"]]
    (traps / "firedamp.yml").write_text(json.dumps({"waivers": waivers}))
    result = hunt("--json")
    assert (result.code, len(result.json["dead_canaries"])) == (0, 7)
    assert [stale["waiver"] for stale in result.json["stale_waivers"]] == ["test rate_present"]
    assert hunt("--min-score", 0.2).code == 0
    assert hunt("--min-score", 90).code == 1


def test_a_baseline_fails_only_on_what_is_new(traps, hunt):
    assert hunt("--write-baseline").code == 0
    assert hunt().code == 0
    file = traps / "firedamp-baseline.json"
    baseline = json.loads(file.read_text())
    baseline["missed"].remove("empty_table:rates")
    file.write_text(json.dumps(baseline))
    result = hunt()
    assert (result.code, "1 new miss: empty_table:rates" in result.out) == (1, True)


def test_a_selection_judges_only_its_tests(hunt):
    result = hunt("--json", "--select", "stg_rates")
    assert (result.code, result.json["tables_available"]) == (0, ["rates"])
    assert list(by_name(result.json)) == ["rate_present"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--shard", "4/3"], "K from 1 to N"),
        (["--only", "nothing"], "no corruption 'nothing'"),
        (["--baseline", "absent.json"], "absent.json"),
        (["--target", "prod"], "no target 'prod'"),
        (["--catalogue", "huge"], "--catalogue"),
    ],
)
def test_bad_usage_names_the_cause(hunt, arguments, complaint):
    result = hunt("--json", *arguments)
    assert (result.code, complaint in result.json["error"]) == (2, True)
