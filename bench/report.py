"""Times `firedamp report`, and the page in Chromium, on a project that has been hunted or checked.

python bench/report.py PROJECT
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from hunt import timed

VIEWS = ["incidents", "tests", "blind-spots", "history", "not-measured", "overview?q=amount"]
DRAWN = "[...document.querySelectorAll('.plot, .graph-frame')].every(each => each.firstChild)"


def main(project: Path, file: Path) -> None:
    timed("report", [sys.executable, "-m", "firedamp", "report", "-o", file], project)
    print(f"size: {file.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        spent = 0.0
        for view in ["overview", *VIEWS]:
            page.goto(f"{file.as_uri()}#{view}")
            page.wait_for_timeout(500)
            page.wait_for_function(f"() => {DRAWN}", polling=200, timeout=120_000)
            metrics = tools.send("Performance.getMetrics")["metrics"]
            [total] = [metric["value"] for metric in metrics if metric["name"] == "TaskDuration"]
            print(f"{view}: {1e3 * (total - spent):.0f} CPU-ms on the page's main thread")
            spent = total


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch) / "report.html")
