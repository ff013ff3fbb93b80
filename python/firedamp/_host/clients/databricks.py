"""Databricks, through the connector and the SDK that dbt-databricks installs."""

from typing import Any

from firedamp._host.clients import TAG, Client, Rows, rows_of
from firedamp._host.environment import require


class Session(Client):
    def _login(self) -> dict[str, Any]:
        """Each way is named, or the SDK would try whatever the machine has."""
        target = self.target
        if "token" in target:
            return {"access_token": target["token"]}
        way = {"client_id": "dbt-databricks"} | self.given("client_id", "client_secret")
        if target.get("auth_type") in ("env-oidc", "file-oidc"):
            way |= self.given("auth_type", "oidc_token_filepath")
        elif "azure_client_secret" in target:
            way = self.given("azure_client_id", "azure_client_secret")
            way["auth_type"] = "azure-client-secret"
        else:
            way["auth_type"] = "oauth-m2m" if "client_secret" in target else "external-browser"
        config = require("databricks.sdk.core", "databricks").Config(host=target["host"], **way)
        return {"credentials_provider": lambda: config.authenticate}

    def arguments(self) -> dict[str, Any]:
        target = self.target
        settings = target.get("session_properties", {})
        own = dict(target.get("connection_parameters", {}))
        return {
            "server_hostname": target["host"],
            "http_path": target["http_path"],
            "catalog": target.get("catalog") or target.get("database") or "hive_metastore",
            "http_headers": list(own.pop("http_headers", {}).items()),
            "session_configuration": settings | ({"timezone": "UTC"} if self.read_only else {}),
            "user_agent_entry": TAG,
            "use_cloud_fetch": False,  # That would contact the cloud's storage too.
            **self._login(),
            **own,
            "enable_telemetry": False,
        }

    def open(self) -> None:
        self.connection = require("databricks.sql", "databricks").connect(**self.arguments())
        self.cursor = self.connection.cursor()

    def run(self, sql: str) -> Rows:
        self.cursor.execute(f"/* {TAG} */ {sql}")
        return rows_of(self.cursor)

    def cancel(self) -> None:
        self.cursor.cancel()

    def explain(self, error: Exception) -> dict[str, Any]:
        message = str(getattr(error, "message", error)).split("\n\tat ")[0]
        return {"message": message, "is_lost": type(error).__name__ == "RequestError"}
