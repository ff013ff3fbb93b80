"""Headless browsers, as Debian packages them, for the tests of the HTML report."""

import os
import shutil

import pytest
from harness import firedamp
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module", params=os.environ.get("BROWSERS", "chromium firefox").split())
def browser(request):
    program = shutil.which(request.param)
    assert program, f"These tests need {request.param} on the PATH. `make test` installs it."
    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=program)
        else:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)


@pytest.fixture
def page(browser):
    """Fails the test on any console message, uncaught error, or request but for a report."""
    page = browser.new_page(offline=True, viewport={"width": 1280, "height": 800})
    page.set_default_timeout(60_000)
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("request", lambda sent: sent.is_navigation_request() or trouble.append(sent.url))
    yield page
    assert page.evaluate("window.pwned") is None
    page.close()
    assert trouble == []


def write_report(project, *arguments, env=None):
    result = firedamp("report", project, "--json", *arguments, env=env)
    assert result.code == 0, result.err
    return project / ".firedamp/report.html"


def go_to(page, view):
    link = page.locator("nav a", has_text=view)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    expect(page.locator(".plot:not(:has(svg))")).to_have_count(0)


def answers(page):
    return page.locator(".verdict")
