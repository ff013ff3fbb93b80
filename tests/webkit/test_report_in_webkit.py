"""Every view of the report in WebKitGTK, which Playwright cannot drive. `make test-webkit`."""

import shutil

import watched_shop
from browsers import write_report
from harness import firedamp
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

VIEWS = {
    "overview": "1 open incident",
    "incidents": "multiplied by 100",
    "tests": "amount_present",
    "blind-spots": "See the rows that it changes",
    "history?column=amount&q=orders": "orders.amount",
    "not-measured": "Left out on purpose",
    "help": "Plotly",
}


def test_every_view_is_drawn_with_its_charts(tmp_path):
    project = watched_shop.build(tmp_path)
    assert firedamp("hunt", project).code == 1
    watched_shop.execute(project, watched_shop.IN_CENTS)
    assert watched_shop.check(project).code == 1
    report = write_report(project).as_uri()
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    with webdriver.WebKitGTK(service=service) as browser:
        for view, words in VIEWS.items():
            browser.get(f"{report}#{view}")
            WebDriverWait(browser, 30).until(
                lambda page, words=words: (
                    words in page.find_element("tag name", "main").text
                    and not page.find_elements("css selector", ".plot:not(:has(svg))")
                )
            )
            has_chart = bool(browser.find_elements("css selector", ".plot svg"))
            assert has_chart == view.startswith(("incidents", "history"))
