"""Snowflake, through the connector that dbt-snowflake installs."""

import os
from base64 import b64decode, b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from firedamp._host.clients import TAG, Client, Rows, access_token, rows_of
from firedamp._host.environment import require

_PASSED_ON = (
    "user password database schema warehouse role host port protocol proxy_host proxy_port "
    "authenticator token workload_identity_provider workload_identity_entra_resource insecure_mode"
)


def _pauses() -> Iterator[int]:
    """The connector repeats a request under one id, so that is safe. It would never give up."""
    yield from (1, 1, 2, 4, 8)
    raise ConnectionError("The server did not answer, though it was asked five times.")


class Session(Client):
    def _private_key(self) -> Any:
        keys = require("cryptography.hazmat.primitives.serialization", "snowflake")
        passphrase = str(self.target.get("private_key_passphrase", "")).encode() or None
        text = self.target.get("private_key") or Path(self.target["private_key_path"]).read_text()
        if "-----BEGIN" in text:
            return keys.load_pem_private_key(text.encode(), passphrase)
        return keys.load_der_private_key(b64decode(text), passphrase)

    def _refreshed_token(self, account: str) -> str:
        client = f"{self.target['oauth_client_id']}:{self.target['oauth_client_secret']}"
        return access_token(
            f"https://{account}.snowflakecomputing.com/oauth/token-request",
            urlencode({"grant_type": "refresh_token", "refresh_token": self.target["token"]}),
            {"Authorization": "Basic " + b64encode(client.encode()).decode()},
        )

    def arguments(self) -> dict[str, Any]:
        arguments = self.given(*_PASSED_ON.split())
        arguments["account"] = self.target["account"].replace("_", "-")
        method = self.target.get("authenticator")
        if self.given("private_key", "private_key_path"):
            arguments["private_key"] = self._private_key()
        if method == "oauth" and "oauth_client_secret" in self.target:
            arguments["token"] = self._refreshed_token(arguments["account"])
        if method == "jwt":
            arguments["authenticator"] = "oauth"
        parameters = {
            "QUERY_TAG": self.target.get("query_tag") or TAG,
            "CLIENT_TELEMETRY_ENABLED": False,
            "ABORT_DETACHED_QUERY": True,
        }
        return arguments | {
            "application": TAG,
            "session_parameters": parameters,
            "backoff_policy": _pauses,
            # So that a browser or a phone is asked once, and not for each session.
            "client_store_temporary_credential": method is not None,
            "client_request_mfa_token": method is not None,
            "log_imported_packages_in_telemetry": False,
        }

    def open(self) -> None:
        # Otherwise it asks the metadata addresses of three clouds which one it is in.
        os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"
        self.connection = require("snowflake.connector", "snowflake").connect(**self.arguments())
        self.connection.telemetry_enabled = False

    def run(self, sql: str) -> Rows:
        # The query history drops a comment at the start, and a profile may have a tag of its own.
        return rows_of(self.connection.cursor().execute(f"{sql}\n/* {TAG} */"))

    def column_names(self, sql: str) -> list[str]:
        return [column.name for column in self.connection.cursor().describe(sql)]

    def cancel(self) -> None:
        session = self.connection.session_id
        self.connection.cursor().execute(f"select system$cancel_all_queries({session})")

    def close(self) -> None:
        self.connection.close(retry=False)

    def explain(self, error: Exception) -> dict[str, Any]:
        state = getattr(error, "sqlstate", None)
        is_lost = state is None or state.startswith("08")
        return {"state": state, "code": getattr(error, "errno", None), "is_lost": is_lost}
