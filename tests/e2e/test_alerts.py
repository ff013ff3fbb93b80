"""Alerts, against servers on loopback."""

import socket

import pytest
import watched_shop
from harness import dbt, firedamp
from receivers import TOKEN
from watched_shop import IN_CENTS, IN_EUROS, check, execute


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return watched_shop.build(tmp_path_factory.mktemp("built"))


@pytest.fixture
def shop(built, tmp_path):
    return watched_shop.copy(built, tmp_path)


def assert_keeps_the_secret(result, shop=None):
    assert TOKEN not in result.out + result.err
    for file in (shop / ".firedamp").glob("*.*") if shop else []:
        assert TOKEN.encode() not in file.read_bytes(), file


def test_one_message_when_an_incident_begins_and_one_when_it_ends(shop, server):
    link = "https://ci.example/report.html"
    flags = ["--slack-on", "HIGH", "--webhook-on", "high", "--report-url", link]
    assert check(shop, *flags, env=server.env).code == 0
    assert server.take() == []

    execute(shop, IN_CENTS)
    found = check(shop, *flags, "--json", env=server.env)
    assert found.code == 1
    assert [alert["sent"] for alert in found.json["alerts"]] == [1, 1]
    assert_keeps_the_secret(found, shop)
    slack, webhook = server.take()
    [incident] = found.json["incidents"]
    title, diagnosis, reach = slack["text"].split("\n")[:3]
    assert title == "orders.amount: critical incident"
    assert diagnosis == incident["diagnosis"]["text"]
    assert reach.startswith("Reaches 4 models: stg_orders")
    assert webhook["event"] == "new"
    assert webhook["report_url"] == f"{link}#incidents?id={incident['id']}"
    assert webhook["incident"].items() <= (incident | {"owners": []}).items()

    assert check(shop, *flags, env=server.env).code == 1
    assert server.take() == []

    execute(shop, IN_EUROS)
    assert check(shop, *flags, env=server.env).code == 0
    slack, webhook = server.take()
    assert slack["text"].startswith("orders.amount: resolved")
    assert (webhook["event"], webhook["incident"]["id"]) == ("resolved", incident["id"])

    check(shop, *flags, env=server.env)
    assert server.take() == []


def test_a_failed_delivery_is_reported_and_tried_again_by_the_next_run(shop, server):
    execute(shop, IN_CENTS)
    flags = ["--webhook-on", "high", "--alert-timeout", "1"]
    for reply, words in [((500, {}), "HTTP 500"), ("hang", "timed out")]:
        server.replies = [reply]
        failed = check(shop, *flags, "--quiet", env=server.env)
        assert failed.code == 1
        assert words in failed.err
        assert_keeps_the_secret(failed, shop)
        assert len(server.take()) == 1

    execute(shop, IN_EUROS)
    assert check(shop, *flags, env=server.env).code == 0
    assert [alert["event"] for alert in server.take()] == ["new", "resolved"]


def test_an_end_that_a_run_without_alerts_saw_is_still_announced(shop, server):
    execute(shop, IN_CENTS)
    check(shop, "--webhook-on", "high", env=server.env)
    execute(shop, IN_EUROS)
    check(shop, env=server.env)
    assert len(server.take()) == 1
    check(shop, "--webhook-on", "high", env=server.env)
    assert [alert["event"] for alert in server.take()] == ["resolved"]


@pytest.mark.parametrize("url", ["", f"hooks.example/{TOKEN}"])
def test_a_missing_or_malformed_url_stops_the_check_before_it_runs(built, url):
    before = (built / ".firedamp/check.json").read_bytes()
    result = check(built, "--slack-on", "high", env={"FIREDAMP_SLACK_WEBHOOK_URL": url})
    assert result.code == 2
    assert "FIREDAMP_SLACK_WEBHOOK_URL" in result.err
    assert_keeps_the_secret(result)
    assert (built / ".firedamp/check.json").read_bytes() == before


def test_alert_test_posts_to_each_channel_and_keeps_to_retry_after(server, tmp_path):
    server.replies = [(429, {"Retry-After": "2"})]
    result = firedamp("alert-test", cwd=tmp_path, env=server.env)
    assert result.code == 0
    (refused_at, first), (sent_at, again), (_, webhook) = server.posts
    assert sent_at - refused_at >= 2
    assert first == again
    assert webhook["event"] == "test"


def test_a_redirect_is_not_followed(server, tmp_path):
    server.replies = [(302, {"Location": f"{server.url}/elsewhere"})]
    result = firedamp("alert-test", cwd=tmp_path, env=server.env | {"FIREDAMP_WEBHOOK_URL": ""})
    assert result.code == 2
    assert "Redirects are not followed" in result.out
    assert_keeps_the_secret(result)
    assert len(server.posts) == 1


def test_errors_of_the_connection_do_not_quote_the_url(server, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        urls = {
            "FIREDAMP_SLACK_WEBHOOK_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}/{TOKEN}",
            "FIREDAMP_WEBHOOK_URL": f"http://[{TOKEN}/",
        }
        result = firedamp("alert-test", cwd=tmp_path, env=server.env | urls)
    assert result.code == 2
    assert "Connection refused" in result.out
    assert "not a valid address" in result.out
    assert_keeps_the_secret(result)


def test_alert_test_says_what_to_set(tmp_path):
    unset = {"FIREDAMP_SLACK_WEBHOOK_URL": "", "FIREDAMP_WEBHOOK_URL": ""}
    result = firedamp("alert-test", cwd=tmp_path, env=unset)
    assert result.code == 2
    assert all(name in result.err for name in unset)


def test_a_port_out_of_range_is_named_and_nothing_is_sent(server, tmp_path):
    def try_port(port):
        url = server.url.replace(f":{server.server_port}/", f":{port}/")
        variables = {"FIREDAMP_SLACK_WEBHOOK_URL": "", "FIREDAMP_WEBHOOK_URL": url}
        return firedamp("alert-test", cwd=tmp_path, env=server.env | variables)

    # Cut to 16 bits, each of these is the server's own port.
    for port in (server.server_port + 2**16, server.server_port + 2**80):
        refused = try_port(port)
        assert (refused.code, server.take()) == (2, [])
        assert "port in FIREDAMP_WEBHOOK_URL is not a number from 1 to 65535" in refused.err
        assert TOKEN not in refused.out + refused.err
    assert (try_port(server.server_port).code, len(server.take())) == (0, 1)


ROUTES = """
mask: [email, card]
routes:
  - {owner: "logistics*", teams: LOGISTICS_URL, email: owner}
  - {group: finance, downstream: true, slack: FINANCE_URL, email: [owner, cfo@example.com]}
  - {tag: pii, teams: PRIVACY_URL}
"""
IN_CENTS_IN_ONE_STATUS = IN_CENTS + " and status = 'returned'"


@pytest.fixture(scope="module")
def owned(built, tmp_path_factory):
    """The orders belong to logistics, the daily revenue to finance, and the customers to nobody."""
    shop = watched_shop.copy(built, tmp_path_factory.mktemp("owned"))
    schema = shop / "models/schema.yml"
    owner = "config: {meta: {owner: logistics@example.com}}"
    text = schema.read_text().replace("{name: orders}", f"{{name: orders, {owner}}}")
    text = text.replace("models:", "models:\n  - {name: daily_revenue, config: {group: finance}}")
    schema.write_text(text + "groups: [{name: finance, owner: {email: books@example.com}}]\n")
    (shop / "firedamp.yml").write_text(ROUTES)
    dbt(shop, "compile")
    return shop


def routed_env(server, mailbox):
    urls = {
        f"{name.upper()}_URL": f"{server.url}/{name}"
        for name in ["logistics", "finance", "privacy"]
    }
    teams = {"FIREDAMP_TEAMS_WEBHOOK_URL": f"{server.url}/teams"}
    return server.env | mailbox.env | urls | teams | {"FIREDAMP_EMAIL_TO": "data@example.com"}


def test_an_alert_reaches_its_owners_once_and_the_rest_goes_to_the_default(
    owned, tmp_path, server, mailbox
):
    shop = watched_shop.copy(owned, tmp_path)
    env = routed_env(server, mailbox)
    flags = ["--slack-on", "high", "--teams-on", "high", "--email-on", "high"]
    assert check(shop, *flags, env=env).code == 0
    assert (server.take(), mailbox.take()) == ([], [])

    execute(shop, IN_CENTS_IN_ONE_STATUS)
    mailbox.refused = {"cfo@example.com"}
    found = check(shop, *flags, env=env)
    assert "to cfo@example.com: the server refused the recipient with SMTP 450" in found.err
    assert_keeps_the_secret(found, shop)
    assert server.paths == ["finance", "logistics"]
    slack, teams = server.take()
    mails = mailbox.take()
    assert [mail["To"] for mail in mails] == ["books@example.com", "logistics@example.com"]
    assert mails[0]["Subject"] == "[shop] orders.amount: critical incident"
    card = teams["attachments"][0]["content"]
    in_teams = " ".join(block["inlines"][0]["text"] for block in card["body"])
    for text in [slack["text"], in_teams, mails[0].get_content()]:
        assert "Segment: status = 'returned'." in text
        assert "Exposures: finance_dashboard." in text

    mailbox.refused = set()
    execute(shop, "update raw.customers set customer_id = null where customer_id % 2 = 0")
    check(shop, *flags, env=env)
    assert [mail["To"] for mail in mailbox.take()] == ["cfo@example.com", "data@example.com"]
    assert server.paths[2:] == ["slack", "teams"]

    execute(shop, IN_EUROS + " and status = 'returned'")
    check(shop, *flags, env=env)
    ends = mailbox.take()
    assert {mail["Subject"] for mail in ends} == {"[shop] orders.amount: resolved"}
    assert [mail["To"].partition("@")[0] for mail in ends] == ["books", "cfo", "logistics"]
    assert server.paths[4:] == ["finance", "logistics"]


def test_the_set_up_of_routes_and_email_is_tried_before_anything_is_measured(
    owned, server, mailbox
):
    env = routed_env(server, mailbox)
    assert firedamp("alert-test", owned, env=env).code == 0
    assert len(server.take()) == 6
    assert [mail["To"] for mail in mailbox.take()] == ["cfo@example.com", "data@example.com"]
    wrong = {"FIREDAMP_SMTP_URL": env["FIREDAMP_SMTP_URL"].replace(TOKEN, TOKEN + "x")}
    refused = firedamp("alert-test", owned, env=env | wrong)
    assert (refused.code, "refused the login" in refused.out) == (2, True)
    assert_keeps_the_secret(refused)
    untrusted = firedamp("alert-test", owned, env=env | {"SSL_CERT_FILE": "/dev/null"})
    assert "CERTIFICATE_VERIFY_FAILED" in untrusted.out
    for flag, variable, value in [
        ("--slack-on", "FINANCE_URL", ""),
        ("--email-on", "FIREDAMP_SMTP_URL", f"smtp://a:{TOKEN}/x@host"),
        ("--email-on", "FIREDAMP_EMAIL_FROM", ""),
        ("--email-on", "FIREDAMP_EMAIL_TO", "a@example.com\nBcc: b@example.com"),
    ]:
        result = check(owned, flag, "high", env=env | {variable: value})
        assert (result.code, variable in result.err) == (2, True)
        assert_keeps_the_secret(result)
    assert mailbox.take() == []


def test_a_url_in_a_route_is_refused_and_not_shown(shop):
    (shop / "firedamp.yml").write_text(f"routes: [{{slack: 'https://example.com/{TOKEN}'}}]")
    result = check(shop)
    assert (result.code, "environment variable" in result.err) == (2, True)
    assert_keeps_the_secret(result)


def test_a_snooze_is_quiet_to_its_last_day_and_then_reminds_once(shop, server):
    def alerts_at(time):
        result = firedamp("check", shop, "--as-of", time, "--webhook-on", "high", env=server.env)
        return result.code, [alert["event"] for alert in server.take()]

    execute(shop, IN_CENTS)
    assert alerts_at("2024-02-29T20:00") == (1, ["new"])
    for day, words in [("03/04/2024", "year, month and day"), ("2024-02-01", "before the last")]:
        refused = firedamp("snooze", shop, "--until", day)
        assert (refused.code, words in refused.err) == (2, True)
    assert firedamp("snooze", shop, "--until", "2024-02-29", "--reason", "Fix due").code == 0
    assert alerts_at("2024-02-29T23:00") == (0, [])
    assert alerts_at("2024-03-01T01:00") == (1, ["reminder"])
    assert alerts_at("2024-03-01T02:00") == (1, [])


def test_a_look_at_a_selection_does_not_erase_what_was_announced(shop, server):
    execute(shop, IN_CENTS)
    check(shop, "--webhook-on", "high", env=server.env)
    assert firedamp("rca", shop, "--select", "source:raw.customers").code != 1
    execute(shop, IN_EUROS)
    assert check(shop, "--webhook-on", "high", env=server.env).code == 0
    assert [alert["event"] for alert in server.take()] == ["new", "resolved"]
