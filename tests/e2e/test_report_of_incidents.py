"""What the report shows of incidents over several runs, in a browser."""

import json
from datetime import datetime, timezone
from urllib.parse import quote

import pytest
import watched_shop
from browsers import answers, go_to, write_report
from harness import firedamp
from playwright.sync_api import expect
from watched_shop import IN_CENTS, IN_EUROS, check, execute


@pytest.fixture(scope="session")
def checked(tmp_path_factory):
    return watched_shop.build(tmp_path_factory.mktemp("checked"))


@pytest.fixture
def shop(checked, tmp_path):
    return watched_shop.copy(checked, tmp_path)


def add_day(shop, day, changed="amount as amount"):
    """Loads that day of March, as the same weekday four weeks earlier, and checks it."""
    execute(
        shop,
        f"""insert into raw.orders
            select * replace (order_id + 28 * 400 as order_id, ordered_on + 28 as ordered_on,
                {changed})
            from raw.orders where ordered_on + 28 = '2024-03-{day:02}'""",
    )
    return firedamp("check", shop, "--as-of", f"2024-03-{day + 1:02}", "--json").json


def open_incident(page, shop, fragment="incidents"):
    page.goto("about:blank")
    page.goto(f"{write_report(shop).as_uri()}#{fragment}")


def marked(page):
    """The chart's marked days, with their values."""
    expect(page.locator(".plot svg").first).to_be_visible()
    traces = "document.querySelector('.plot').data"
    days = page.evaluate(f"{traces}.slice(4).flatMap(each => each.x)")
    measured = page.evaluate(
        f"Object.fromEntries({traces}[3].x.map((x, at) => [x, {traces}[3].y[at]]))"
    )
    return {day: measured[day] for day in sorted(days)}


def fact(page, term):
    return page.locator(".facts div", has=page.get_by_text(term, exact=True)).locator("dd")


@pytest.mark.parametrize("trouble", ["a lost table", "a lost database"])
def test_a_check_that_could_not_tell_is_not_green(shop, page, trouble):
    if trouble == "a lost table":
        execute(shop, "drop view customer_value")
    else:
        (shop / "shop.duckdb").rename(shop / "moved")
    assert check(shop).code == 2
    open_incident(page, shop, "overview")
    expect(page.locator(".answer.warn .verdict").first).to_contain_text("Cannot tell")
    expect(page.locator(".caveat")).to_contain_text(
        "partial" if "table" in trouble else "could not finish"
    )
    if trouble == "a lost database":
        (shop / "moved").rename(shop / "shop.duckdb")
        assert check(shop).code == 0
        open_incident(page, shop, "overview")
        expect(answers(page).first).to_contain_text("No open incident")
        expect(page.locator(".caveat")).to_have_count(0)


def test_a_checks_alert_and_page_give_the_terminals_caveats(shop, page, server):
    execute(shop, IN_CENTS)
    result = check(
        shop,
        "--select",
        "+stg_orders",
        "--webhook-on",
        "high",
        "--slack-on",
        "high",
        env=server.env,
    )
    (caveat,) = json.loads((shop / ".firedamp/check.json").read_text())["caveats"]
    slack, webhook = server.take()
    assert webhook["caveats"] == [caveat]
    assert caveat["text"] in slack["text"] and caveat["text"] in result.out
    open_incident(page, shop)
    expect(page.locator(".caveat")).to_have_text([caveat["text"]])


def test_an_accepted_incident_stays_with_its_time_level_and_reason(shop, page):
    execute(shop, IN_CENTS)
    (incident,) = check(shop, "--json").json["incidents"]
    day = f"{datetime.now(timezone.utc):%Y-%m-}"
    assert firedamp("accept", shop, "--reason", "Prices are in <b>cents</b> now").code == 0
    assert firedamp("rca", shop).code == check(shop).code == 0
    open_incident(page, shop, "overview")
    expect(answers(page).first).to_contain_text("No open incident")
    page.get_by_role("link", name="accepted orders.amount").click()
    expect(fact(page, "Accepted")).to_contain_text(day)
    expect(fact(page, "Accepted")).to_contain_text("critical: mean value of amount from ")
    expect(fact(page, "Reason")).to_have_text("Prices are in <b>cents</b> now")
    assert page.url.endswith(incident["id"])
    (shop / "firedamp.yml").write_text("mask: [email, card, amount]\n")
    assert "mean value of amount" not in write_report(shop).read_text()


def test_a_link_outlives_its_incident(shop, page):
    execute(shop, IN_CENTS)
    (incident,) = check(shop, "--json").json["incidents"]
    execute(shop, IN_EUROS)
    assert check(shop).code == check(shop).code == 0
    open_incident(page, shop, f"incidents?id={incident['id']}")
    expect(page.locator("article .badge")).to_contain_text("resolved")
    expect(page.locator(".lead")).to_contain_text("multiplied by 100")


def test_one_fault_is_one_incident_that_keeps_its_first_day(shop, page):
    fault = "amount * 100 as amount, upper(status) as status"
    (first,) = add_day(shop, 1, fault)["incidents"]
    (second,) = add_day(shop, 2, fault + ", null as customer_id")["incidents"]
    assert (second["id"], second["partitions"]) == (first["id"], ["2024-03-01", "2024-03-02"])
    open_incident(page, shop)
    expect(page.locator(".entries li")).to_have_count(1)
    expect(page.locator("h1")).to_have_text("orders (amount, customer_id, status)")
    expect(fact(page, "Since")).to_have_text("2024-03-01")
    assert list(marked(page)) == ["2024-03-01", "2024-03-02"]
    expect(page.locator(".days").first).to_have_text("2024-03-01 to 2024-03-02 (2)")


def test_a_stopped_feed_shows_its_missing_days(shop, page):
    assert firedamp("check", shop, "--as-of", "2024-03-05").code == 1
    missing = {f"2024-03-0{day}": 0 for day in range(1, 5)}
    open_incident(page, shop)
    assert marked(page) == missing
    go_to(page, "History")
    page.get_by_role("link", name="orders source").click()
    assert marked(page) == missing


@pytest.mark.parametrize(
    ("changed", "title", "least"),
    [
        ("if(order_id % 400 = 7, 9000, amount) as amount", "orders.amount: max value", 9000),
        (
            "if(status = 'placed', amount * 100, amount) as amount",
            "orders.amount: geometric mean where status = 'placed'",
            3000,
        ),
        ("if(order_id % 2 = 0, 'lost', status) as status", "orders.status: share of 'lost'", 0.5),
    ],
)
def test_a_chart_shows_the_metric_and_the_day_that_raised_it(shop, page, changed, title, least):
    add_day(shop, 1, changed)
    open_incident(page, shop, f"incidents?chart={quote(title)}")
    expect(page.get_by_label("What to chart")).to_have_value(title)
    ((day, value),) = marked(page).items()
    assert day == "2024-03-01"
    assert value >= least or page.locator(".key.off-scale").is_visible()


def test_no_evidence_or_exposure_is_cut_off_or_missed_by_the_search(shop, page):
    execute(shop, IN_CENTS)
    saved = check(shop, "--json").json
    (incident,) = saved["incidents"]
    incident["exposures"] = [f"board_{number}" for number in range(30)]
    incident["evidence"] += [incident["evidence"][-1] | {"column": f"c{n}"} for n in range(70)]
    (shop / ".firedamp/check.json").write_text(json.dumps(saved))
    page.set_viewport_size({"width": 380, "height": 800})
    open_incident(page, shop, "overview?q=c69")
    page.get_by_role("link", name="orders.amount").click()
    expect(page.locator("h1")).to_be_in_viewport()
    expect(fact(page, "Exposures")).to_contain_text("board_29")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".table")).to_contain_text(".c69")
    assert page.evaluate("document.querySelector('.table').getBoundingClientRect().right") <= 380
