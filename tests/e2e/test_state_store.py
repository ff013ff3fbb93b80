"""--state-store, on a shared folder. tests/schedulers has the same on S3."""

import json
import time

import pytest
import watched_shop
from state_stores import assert_keeps_the_history, in_new_container
from watched_shop import check


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return watched_shop.build(tmp_path_factory.mktemp("built"))


@pytest.fixture
def shop(built, tmp_path):
    return watched_shop.copy(built, tmp_path)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "a störe"


def test_runs_in_new_containers_share_one_history_and_alert_once(shop, store, server):
    assert_keeps_the_history(shop, {"FIREDAMP_STATE_STORE": str(store)}, server)


def test_a_lease_keeps_others_out_until_it_lapses(shop, store):
    (store / "shop").mkdir(parents=True)
    for seconds, code in [(200, 2), (-1, 0)]:
        (store / "shop/lease-7").write_text(json.dumps({"expires": time.time() + seconds}))
        assert check(shop, "--state-store", store).code == code
        assert (store / "shop/history-dev.sqlite").exists() == (code == 0)
    assert [file.name for file in store.glob("shop/lease-*")] == ["lease-8"]


def test_a_local_history_moves_into_an_empty_store_and_is_never_lost(shop, store):
    assert check(shop, "--state-store", store, "--json").json["run"] == 2
    assert in_new_container(shop, {}, "check", "--state-store", store).json["run"] == 3
    behind = check(shop, "--state-store", store, "--json")
    assert (behind.json["run"], "kept as" in behind.err) == (4, False)
    check(shop)
    only_here = (shop / ".firedamp/history-dev.sqlite").read_bytes()
    assert "kept as" in check(shop, "--state-store", store).err
    assert [file.read_bytes() for file in shop.glob(".firedamp/*.sqlite.*")] == [only_here]


@pytest.mark.parametrize("url", ["nothing://me:pa55-w0rd@bucket/x", "file:///x?key=pa55-w0rd"])
def test_a_store_that_cannot_be_used_stops_the_check(shop, url):
    before = (shop / ".firedamp/history-dev.sqlite").read_bytes()
    result = check(shop, "--state-store", url)
    assert (result.code, "--state-store" in result.err) == (2, True)
    assert "pa55" not in result.err
    assert (shop / ".firedamp/history-dev.sqlite").read_bytes() == before
