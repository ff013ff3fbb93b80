"""The HTML report, in headless browsers."""

import json
import shutil

import firedamp as api
import pytest
import watched_shop
from bakery import committed
from browsers import answers, go_to, write_report
from harness import firedamp, write_files, write_project
from playwright.sync_api import expect
from watched_shop import HOSTILE, IN_CENTS, check, execute

VIEWS = ["Overview", "Incidents", "Tests", "Blind spots", "History", "Edits", "Not measured"]
MARKUP_VALUE = "<b id=injected>kiosk</b>"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Hunted twice and given suggestions, and then checked with three faults."""
    project = watched_shop.build(tmp_path_factory.mktemp("built"))
    assert firedamp("hunt", project).code == 1
    assert firedamp("hunt", project).code == 1
    assert firedamp("suggest", project, "--limit", "3").code != 2
    execute(
        project,
        IN_CENTS,
        f"""update raw.orders set "{HOSTILE}" = '{MARKUP_VALUE}' where ordered_on = '2024-02-10'""",
        "update raw.orders set card = null where ordered_on = '2024-02-01' and order_id % 2 = 0",
    )
    assert check(project).code == 1
    write_report(project)
    return project


@pytest.fixture
def shop(built, tmp_path):
    return watched_shop.copy(built, tmp_path)


@pytest.fixture
def report(page, built):
    page.goto((built / ".firedamp/report.html").as_uri())
    return page


def test_the_first_screen_answers_the_questions(report, built):
    hunt = json.loads((built / ".firedamp/hunt.json").read_text())
    expect(answers(report)).to_contain_text(
        [
            "3 open incidents",
            "1 of 2 passing tests cannot fail",
            f"{hunt['mutations_missed']} of {hunt['mutations_applied']} corruptions",
            "Everything was measured",
        ]
    )
    expect(answers(report).last).to_be_in_viewport()


def test_an_incident_has_its_chart_path_and_evidence(report):
    report.get_by_role("link", name="critical orders.amount").click()
    expect(report.locator(".lead")).to_contain_text("multiplied by 100")
    expect(report.locator(".graph .root")).to_contain_text("orders")
    expect(report.locator(".graph .column.signals")).to_have_count(5)
    expect(report.locator(".graph path.on-path:not(.arrow)")).to_have_count(4)
    expect(report.locator(".table")).to_contain_text("daily_revenue.revenue")
    expect(report.locator(".key.expected")).to_be_visible()
    expect(report.locator(".plot svg").first).to_be_visible()
    marked = report.evaluate(
        "document.querySelector('.plot').data.find(each => each.marker?.symbol === 'diamond').x"
    )
    assert marked == [f"2024-02-{day}" for day in range(20, 30)]

    report.get_by_label("What to chart").select_option(label="daily_revenue.revenue: mean value")
    expect(report.get_by_role("img", name="daily_revenue.revenue")).to_be_visible()
    report.locator(".graph .column", has_text="spent").click()
    expect(report.locator("h1")).to_have_text("customer_value.spent")
    expect(report.locator(".plot")).to_contain_text("run 2")


def test_a_dead_test_shows_its_sql_and_a_live_one_what_fires_it(report):
    go_to(report, "Tests")
    expect(report.locator("details[open] pre")).to_have_text("coalesce(amount, 0) as amount")
    report.get_by_role("button", name="alive").click()
    report.locator("summary").click()
    expect(report.locator("details")).to_contain_text("It fires when one row of orders")
    report.get_by_role("link", name="It caught").click()
    expect(report.locator("aside")).to_contain_text("order_unique")
    expect(report.locator(".cell.bad")).to_have_count(0)


def test_the_grid_has_every_corruption_and_leads_to_a_suggested_test(report, built):
    hunt = json.loads((built / ".firedamp/hunt.json").read_text())
    suggested = json.loads((built / ".firedamp/suggest.json").read_text())["tests"][0]
    [closed] = [each for each in hunt["corruptions"] if each["id"] == suggested["closes"][0]]
    go_to(report, "Blind spots")
    expect(report.locator(".cell", has_text="✕")).to_have_count(hunt["mutations_missed"])
    expect(report.locator(".cell", has_text="✓")).to_have_count(hunt["mutations_caught"])
    report.get_by_role("button", name=closed["story"]).click()
    expect(report.locator("aside pre").first).to_have_text(suggested["text"])
    report.reload()
    expect(report.locator("aside")).to_contain_text(closed["story"])


def test_history_has_the_score_and_every_column(report):
    go_to(report, "History")
    report.get_by_role("link", name="Score of the tests").click()
    expect(report.locator(".table tbody tr")).to_have_count(2)
    expect(report.locator(".plot svg").first).to_be_visible()
    report.get_by_role("link", name="orders source").click()
    for column in ["amount", "status", "card", HOSTILE]:
        report.get_by_role("button", name=column, exact=True).click()
        expect(report.locator("h1")).to_have_text(f"orders.{column}")


def test_the_keyboard_searches_moves_and_switches_the_theme(report):
    report.keyboard.press("/")
    report.keyboard.type("amount_pres")
    expect(report.locator("main h2")).to_have_text(["Tests"])
    report.keyboard.press("Enter")
    report.keyboard.press("Enter")
    expect(report.locator("summary[aria-current]")).to_contain_text("amount_present")

    report.keyboard.press("4")
    expect(report.locator("aside h2")).to_have_text("empty table")
    report.keyboard.press("j")
    report.keyboard.press("ArrowLeft")
    expect(report.locator("aside h2")).to_have_text("drop rows")

    report.keyboard.press("t")
    expect(report.locator("html")).to_have_attribute("data-theme", "dark")
    report.keyboard.press("?")
    expect(report.locator("details")).to_contain_text(["Plotly, Inc.", "Chris Pettitt"])


def test_markup_stays_text_and_every_view_fits_a_phone(report):
    report.set_viewport_size({"width": 380, "height": 800})
    report.get_by_role("link", name=HOSTILE).click()
    expect(report.locator(".lead")).to_contain_text(MARKUP_VALUE)
    expect(report.locator(".graph .root .column")).to_contain_text(HOSTILE)
    for view in VIEWS:
        expect(report.locator("img, #injected")).to_have_count(0)
        assert report.evaluate("document.documentElement.scrollWidth") <= 380
        go_to(report, view)


def test_without_scripts_the_findings_are_plain_text(browser, built):
    page = browser.new_page(java_script_enabled=False)
    page.goto((built / ".firedamp/report.html").as_uri())
    assert all(text in page.inner_text("main") for text in [HOSTILE, "amount_present"])
    page.close()


def test_masked_values_appear_nowhere_even_if_masked_after_the_check(shop):
    html = write_report(shop).read_text()
    assert "secret-" not in html
    assert "kiosk" in html
    (shop / "firedamp.yml").write_text("mask: [email, card, '*onerror*']\n")
    assert "kiosk" not in write_report(shop).read_text()
    check(shop)
    assert "kiosk" not in write_report(shop).read_text()


def test_what_was_accepted_edited_or_left_out_since_is_shown_as_such(shop, page):
    assert firedamp("accept", shop).code == 0
    (shop / "models/stg_orders.sql").write_text("from {{ source('raw', 'orders') }}")
    (shop / "firedamp.yml").write_text("exclude: [daily_revenue]\n")
    page.goto(write_report(shop).as_uri())
    expect(answers(page).first).to_contain_text("No open incident")
    expect(page.locator(".notice", has_text="edited since the hunt")).to_be_visible()
    expect(page.locator(".answer").last).to_contain_text("daily_revenue")


def test_suggestions_are_left_out_if_of_another_hunt_or_older_than_the_masks(shop):
    saved = shop / ".firedamp/suggest.json"
    suggestions = json.loads(saved.read_text())
    claim = '"claim":'
    assert claim in (shop / ".firedamp/report.html").read_text()
    (shop / "firedamp.yml").write_text("mask: [email, card, status]\n")
    assert claim not in write_report(shop).read_text()
    suggestions["hunt"]["missed"].pop()
    saved.write_text(json.dumps(suggestions))
    assert claim not in write_report(shop).read_text()


@pytest.mark.parametrize(("half", "unknown"), [("check", [0]), ("hunt", [1, 2])])
def test_a_half_that_was_not_run_is_not_called_fine(shop, page, half, unknown):
    (shop / f".firedamp/{half}.json").unlink()
    page.goto(write_report(shop).as_uri())
    for position in unknown:
        expect(answers(page).nth(position)).to_contain_text("Not measured")
    for view in VIEWS:
        go_to(page, view)
    expect(page.locator("main")).to_contain_text(f"firedamp {half} has not been run")


def test_without_the_manifest_incidents_are_still_listed(shop, page):
    shutil.rmtree(shop / "target")
    page.goto(write_report(shop).as_uri())
    expect(answers(page).first).to_contain_text("3 open incidents")
    go_to(page, "Incidents")
    expect(page.locator(".notice")).to_contain_text("no charts")


def test_the_same_state_gives_the_same_file_and_open_shows_it(built, tmp_path):
    output = tmp_path / "new folder" / "out.html"
    opened = tmp_path / "opened"
    viewer = tmp_path / "viewer"
    viewer.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    viewer.chmod(0o755)
    write_report(built, "-o", output, "--open", env={"BROWSER": str(viewer)})
    assert output.read_bytes() == (built / ".firedamp/report.html").read_bytes()
    assert opened.read_text().strip() == output.as_uri()


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (None, "nothing to report"),
        ('{"format": 1, "tes', "damaged"),
        ('{"format": 1}', "damaged"),
        ('{"format": 2}', "newer Firedamp"),
    ],
)
def test_bad_state_is_refused_and_the_old_report_kept(built, tmp_path, saved, words):
    if saved:
        (tmp_path / "hunt.json").write_text(saved)
    (tmp_path / "report.html").write_text("old")
    result = firedamp("report", built, "--state-dir", tmp_path)
    assert result.code == 2
    assert words in result.err
    assert (tmp_path / "report.html").read_text() == "old"


def test_an_edit_and_its_mutants_are_shown_as_text(page, tmp_path):
    model = "select id, LABEL as label from {{ ref('raw') }} group by id"
    files = {"seeds/raw.csv": "id\n1\n2\n", "models/labels.sql": model.replace("LABEL", "'plain'")}
    project = committed(write_project(tmp_path, files))
    write_files(
        project, {"models/labels.sql": model.replace("LABEL", f"'{MARKUP_VALUE}' || id * 2")}
    )
    (change,) = api.diff(project, base="HEAD").changes
    assert (change.model, change.columns, change.rows_after) == ("labels", ["label"], 2)
    survivors = api.mutate(project).survivors
    page.goto(write_report(project).as_uri())
    expect(page.locator("h1").first).to_contain_text("Data changed in 1 model.")
    expect(page.locator("pre").first).to_contain_text(f"label plain to {MARKUP_VALUE}")
    expect(page.locator("summary", has_text="labels.sql:1")).to_have_count(len(survivors))
    assert survivors
