"""The keys of a dbt target reach each vendor's client, which is a mock. Nothing is contacted."""

from unittest.mock import MagicMock

import pytest
from firedamp._host import HostError
from firedamp._host.clients import bigquery, databricks, snowflake, spark


@pytest.fixture
def vendor(monkeypatch):
    """Stands for whichever module a client asks for."""
    module = MagicMock()
    monkeypatch.setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "false")
    for client in (bigquery, databricks, snowflake, spark):
        monkeypatch.setattr(client, "require", lambda *_: module)
    for client in (bigquery, snowflake):
        monkeypatch.setattr(client, "access_token", module.access_token)
    return module


def opened(client, target):
    client.Session(target, read_only=False).open()


ACCOUNT = {"account": "my_org", "user": "me", "role": None}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"password": "p"}, {"account": "my-org", "password": "p"}),
        ({"authenticator": "jwt", "token": "t"}, {"authenticator": "oauth", "token": "t"}),
        ({"authenticator": "externalbrowser"}, {"client_store_temporary_credential": True}),
        ({"workload_identity_provider": "AWS"}, {"workload_identity_provider": "AWS"}),
    ],
)
def test_snowflake_logins(vendor, keys, expected):
    opened(snowflake, ACCOUNT | keys)
    given = vendor.connect.call_args.kwargs
    assert given.items() >= expected.items() and "role" not in given


def test_snowflake_keys_and_refresh_tokens(vendor, tmp_path):
    (tmp_path / "key").write_text("-----BEGIN")
    opened(
        snowflake, ACCOUNT | {"private_key_path": tmp_path / "key", "private_key_passphrase": 12}
    )
    vendor.load_pem_private_key.assert_called_once_with(b"-----BEGIN", b"12")
    opened(snowflake, ACCOUNT | {"private_key": "a2V5"})
    vendor.load_der_private_key.assert_called_once_with(b"key", None)
    client = {"oauth_client_id": "i", "oauth_client_secret": "s"}
    opened(snowflake, ACCOUNT | client | {"authenticator": "oauth", "token": "t"})
    assert vendor.connect.call_args.kwargs["token"] is vendor.access_token.return_value


def test_snowflake_is_quiet_and_tagged(vendor):
    opened(snowflake, ACCOUNT)
    parameters = vendor.connect.call_args.kwargs["session_parameters"]
    assert (parameters["CLIENT_TELEMETRY_ENABLED"], parameters["QUERY_TAG"]) == (False, "firedamp")
    assert snowflake.os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] == "true"


FEDERATED = {
    "workload_pool_provider_path": "p",
    "token_endpoint": {"request_url": "u", "request_data": "d"},
}


@pytest.mark.parametrize(
    ("method", "keys", "maker"),
    [
        ("oauth-secrets", {"token": "t"}, lambda google: google.Credentials),
        (
            "service-account",
            {"keyfile": "f"},
            lambda google: google.Credentials.from_service_account_file,
        ),
        (
            "service-account-json",
            {"keyfile_json": {"private_key": "k"}},
            lambda google: google.Credentials.from_service_account_info,
        ),
        ("external-oauth-wif", FEDERATED, lambda google: google.Credentials),
    ],
)
def test_bigquery_asks_the_machine_for_nothing(vendor, method, keys, maker):
    opened(bigquery, {"method": method, "project": "data", "execution_project": "billed"} | keys)
    assert vendor.Client.call_args.args == ("billed", maker(vendor).return_value)
    vendor.default.assert_not_called()


def test_bigquery_takes_ambient_credentials_when_it_is_told_to(vendor):
    vendor.default.return_value = ("mine", "ambient")
    opened(bigquery, {"method": "oauth", "impersonate_service_account": "robot"})
    assert vendor.Credentials.call_args.args[:2] == ("mine", "robot")
    assert vendor.Client.call_args.args[0] == "ambient"


@pytest.mark.parametrize(("reason", "jobs"), [("rateLimitExceeded", 3), ("invalidQuery", 1)])
def test_bigquery_sends_a_job_again_only_if_it_may_then_pass(vendor, monkeypatch, reason, jobs):
    monkeypatch.setattr(bigquery.time, "sleep", lambda _: None)
    session = bigquery.Session({"method": "oauth-secrets", "project": "p", "retries": 2}, True)
    session.open()
    result = vendor.Client.return_value.query.return_value.result
    result.side_effect = RuntimeError()
    result.side_effect.errors = [{"reason": reason}]
    with pytest.raises(RuntimeError):
        session.run("select 1")
    assert result.call_count == jobs


WORKSPACE = {"host": "h", "http_path": "/p", "connection_parameters": {"enable_telemetry": True}}


@pytest.mark.parametrize(
    ("keys", "way"),
    [
        ({"client_id": "i", "client_secret": "s"}, "oauth-m2m"),
        ({"azure_client_id": "i", "azure_client_secret": "s"}, "azure-client-secret"),
        ({"auth_type": "oauth"}, "external-browser"),
        ({"auth_type": "env-oidc"}, "env-oidc"),
    ],
)
def test_databricks_names_its_way_in(vendor, keys, way):
    opened(databricks, WORKSPACE | keys)
    assert vendor.Config.call_args.kwargs["auth_type"] == way


def test_databricks_with_a_token_is_quiet(vendor):
    opened(databricks, WORKSPACE | {"token": "t", "catalog": "main"})
    expected = {"access_token": "t", "catalog": "main", "enable_telemetry": False}
    assert vendor.connect.call_args.kwargs.items() >= expected.items()
    vendor.Config.assert_not_called()


def test_sparks_methods(vendor):
    opened(spark, {"method": "http", "host": "h", "token": "t", "cluster": "c"})
    vendor.THttpClient.assert_called_once_with("https://h:443/sql/protocolv1/o/0/c")
    opened(spark, {"method": "odbc", "host": "h", "token": "t", "endpoint": "e", "driver": "d"})
    assert {"PWD=t", "HTTPPath=/sql/1.0/endpoints/e"} <= set(
        vendor.connect.call_args.args[0].split(";")
    )
    with pytest.raises(HostError, match="thrift, http or odbc"):
        opened(spark, {"method": "session"})
