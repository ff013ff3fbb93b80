"""A hunt's caveats in every view, and its links and suggestions in a browser."""

import json
import shutil
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
import watched_shop
from browsers import go_to, write_report
from harness import dbt, firedamp
from playwright.sync_api import expect

WAIVER = "waivers: [{test: amount_present, reason: Guards an edit}, {table: gone, reason: Old}]\n"
HUNTS = {
    "shard": (["--shard", "1/2"], ["This is one shard"]),
    "limit": (["--limit", "3", "--select", "stg_orders"], ["--limit stopped", "--select"]),
    "select": (["--select", "stg_orders"], ["--select"]),
    "sample": (["--sample-rows", "500"], ["ran on a sample: orders"]),
    "policy": (["--min-score", "99"], ["1 finding is waived", "Stale waiver", "under the floor"]),
}


@pytest.fixture(scope="session")
def hunted(tmp_path_factory):
    """By name, the folder with each view of one hunt. The project is left with suggestions."""
    project = watched_shop.build(tmp_path_factory.mktemp("hunted"))
    (project / "firedamp.yml").write_text("mask: [email, card]\n" + WAIVER)
    folders = {"project": project}
    for name, (flags, _) in HUNTS.items():
        folder = folders[name] = tmp_path_factory.mktemp(name)
        files = [f"--{kind}={folder / kind}" for kind in ["junit", "sarif", "markdown"]]
        (folder / "terminal").write_text(firedamp("hunt", project, *flags, *files).out)
        shutil.copy(project / ".firedamp/hunt.json", folder)
        write_report(project, "-o", folder / "report.html")
    assert firedamp("suggest", project).code == 0
    write_report(project)
    return folders


@pytest.fixture
def report(hunted):
    return (hunted["project"] / ".firedamp/report.html").as_uri()


@pytest.mark.parametrize("name", HUNTS)
def test_every_view_gives_the_same_caveats(hunted, page, name):
    folder = hunted[name]
    caveats = [each["text"] for each in json.loads((folder / "hunt.json").read_text())["caveats"]]
    assert all(words in " ".join(caveats) for words in HUNTS[name][1])
    assert "\n".join(caveats) in (folder / "terminal").read_text()
    assert ElementTree.parse(folder / "junit").findtext(".//system-out").splitlines() == caveats
    (run,) = json.loads((folder / "sarif").read_text())["runs"]
    notes = run["invocations"][0]["toolExecutionNotifications"]
    assert [note["message"]["text"] for note in notes if note["level"] == "note"] == caveats
    lines = (folder / "markdown").read_text().replace("\\", "").splitlines()
    assert [line[2:] for line in lines if line.startswith("> ")] == caveats
    page.goto((folder / "report.html").as_uri())
    assert ("Part of the hunt" in page.locator(".answer").last.inner_text()) == (name != "policy")
    for view in ["Overview", "Tests", "Blind spots"]:
        go_to(page, view)
        expect(page.locator(".caveat")).to_have_text(caveats)


def test_the_terminal_fits_a_screen_and_leads_with_what_reaches_an_exposure(hunted):
    text = (hunted["policy"] / "terminal").read_text()
    assert sum(len(line) // 100 + 1 for line in text.splitlines()) <= 30
    first = text.partition("  1. ")[2].partition("  2. ")[0]
    assert "the exposure finance_dashboard" in first
    assert "  3. " in text and "  4. " not in text
    verbose = firedamp("hunt", hunted["project"], "--verbose", "--min-score", "99").out
    hunt = json.loads((hunted["policy"] / "hunt.json").read_text())
    assert all(f"[{miss}]" in verbose for remedy in hunt["remedies"] for miss in remedy["misses"])
    assert sum(len(remedy["misses"]) for remedy in hunt["remedies"]) == hunt["mutations_missed"]


def test_a_suggested_test_can_be_pasted_where_the_page_says(hunted, report, page, tmp_path):
    tests = json.loads((hunted["project"] / ".firedamp/suggest.json").read_text())["tests"]
    for form in ["generic", "singular"]:
        test = next(each for each in tests if each["form"] == form)
        shop = watched_shop.copy(hunted["project"], tmp_path / form)
        page.goto(f"{report}#blind-spots?id={test['closes'][0]}")
        suggestion = page.locator("aside .place", has_text=test["paste"]["place"]).first
        expect(suggestion).to_contain_text(test["file"])
        text = suggestion.locator("+ .snippet pre").text_content()
        file, after = shop / test["file"], test["paste"]["after_line"]
        lines = file.read_text().splitlines(keepends=True) if file.exists() else []
        lines[after : after + test["paste"]["lines_replaced"]] = [text]
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(lines))
        assert "PASS=3 WARN=0 ERROR=0" in dbt(shop, "test")


@pytest.mark.parametrize("width", [380, 1280])
def test_a_link_selects_its_item_and_brings_it_into_view(hunted, report, page, width):
    hunt = json.loads((hunted["project"] / ".firedamp/hunt.json").read_text())
    spot = hunt["corruptions"][-1]
    page.set_viewport_size({"width": width, "height": 420})
    page.goto(f"{report}#blind-spots?show=waived&id={quote(spot['id'])}")
    expect(page.locator("aside p").first).to_have_text(spot["story"])
    expect(page.locator("aside p").first).to_be_in_viewport()
    if width == 380:
        assert (
            page.evaluate("(a => a.scrollHeight - a.clientHeight)(document.querySelector('aside'))")
            == 0
        )
    page.goto(f"{report}#tests?q=nothing&id=test.shop.order_unique.0123456789")
    expect(page.locator("details:has([aria-current]) p").first).to_contain_text("It fires when")
    expect(page.locator("details:has([aria-current]) p").first).to_be_in_viewport()
    page.goto(f"{report}#tests?id=test.shop.removed")
    expect(page.locator(".notice").last).to_contain_text("a later run no longer has")


@pytest.mark.parametrize(
    ("query", "section"),
    [("guards an edit", "Tests"), ("finance_dashboard", "Corruptions"), ("score", "History")],
)
def test_the_search_finds_any_words_that_the_page_shows(report, page, query, section):
    page.goto(f"{report}#overview?q={query}")
    expect(page.locator("main h2", has_text=section)).to_be_visible()
