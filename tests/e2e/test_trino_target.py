"""The keys of a dbt-trino target reach Trino's client as dbt-trino passes them."""

from unittest.mock import MagicMock

import pytest
from firedamp._host.clients import trino as trino_client

TARGET = {"host": "127.0.0.1", "port": 1, "user": "me", "database": "hive", "schema": "s"}
LDAP = {"method": "ldap", "password": "p"}


@pytest.fixture
def trino(monkeypatch):
    client = MagicMock()
    client.constants.DEFAULT_MAX_ATTEMPTS = 3
    monkeypatch.setattr(trino_client, "require", lambda *_: client)
    return client


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, {"user": "me", "http_scheme": "http", "max_attempts": 3}),
        ({"retries": 9}, {"max_attempts": 9}),
        ({"session_user": "other", "impersonation_user": "other"}, {"user": "me"}),
        (LDAP | {"impersonation_user": "other"}, {"user": "other", "http_scheme": "https"}),
        (LDAP, {"verify": None}),
        (LDAP | {"cert": True}, {"verify": True}),
        (LDAP | {"cert": "ca.pem"}, {"verify": "ca.pem"}),
    ],
)
def test_connection(trino, keys, expected):
    trino_client.connection_for(TARGET | keys)
    assert trino.dbapi.connect.call_args.kwargs.items() >= expected.items()


def test_mutual_authentication(trino):
    for method, given, made_by, expected in [
        ("kerberos", True, trino.auth.KerberosAuthentication, True),
        ("gssapi", "required", gssapi := trino.auth.GSSAPIAuthentication, gssapi.MUTUAL_REQUIRED),
    ]:
        keys = {"method": method, "mutual_authentication": given}
        trino_client.connection_for(TARGET | keys)
        assert made_by.call_args.kwargs["mutual_authentication"] is expected
