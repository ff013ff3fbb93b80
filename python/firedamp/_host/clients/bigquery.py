"""BigQuery, through the client that dbt-bigquery installs."""

import json
import time
from base64 import b64decode
from concurrent.futures import CancelledError
from types import ModuleType, SimpleNamespace
from typing import Any

from firedamp._host import HostError
from firedamp._host.clients import PAGE_ROWS, TAG, Client, Rows, access_token
from firedamp._host.environment import require

# Drive is for the tables that read a spreadsheet.
_SCOPES = [
    f"https://www.googleapis.com/auth/{name}" for name in ("bigquery", "cloud-platform", "drive")
]
_SECONDS_OF_RETRIES = 120
_TRANSIENT = (
    "rateLimitExceeded",
    "jobRateLimitExceeded",
    "backendError",
    "jobBackendError",
    "internalError",
    "jobInternalError",
)


def _google(module: str) -> ModuleType:
    return require(f"google.{module}", "bigquery")


class Session(Client):
    job: Any = None

    def _own_credentials(self, scopes: list[str]) -> Any:
        target = self.target
        accounts = _google("oauth2.service_account").Credentials
        match target["method"]:
            case "oauth":  # The one method that asks the machine who it is.
                credentials, project = _google("auth").default(scopes=scopes)
                target.setdefault("project", project)
                return credentials
            case "oauth-secrets":
                secrets = self.given("refresh_token", "client_id", "client_secret", "token_uri")
                return _google("oauth2.credentials").Credentials(
                    target.get("token"), scopes=scopes, **secrets
                )
            case "service-account":
                return accounts.from_service_account_file(target["keyfile"], scopes=scopes)
            case "service-account-json":
                key = target["keyfile_json"]
                key = json.loads(b64decode(key)) if isinstance(key, str) else key
                key = key | {"private_key": key["private_key"].replace("\\n", "\n")}
                return accounts.from_service_account_info(key, scopes=scopes)
            case "external-oauth-wif":
                asked = [target["token_endpoint"][key] for key in ("request_url", "request_data")]
                return _google("auth.identity_pool").Credentials(
                    audience=target["workload_pool_provider_path"],
                    subject_token_type="urn:ietf:params:oauth:token-type:jwt",
                    subject_token_supplier=SimpleNamespace(
                        get_subject_token=lambda *_: access_token(*asked)
                    ),
                    scopes=scopes,
                    **self.given("service_account_impersonation_url"),
                )
        raise HostError(f"BigQuery has no method {target['method']}. Check it with `dbt debug`.")

    def credentials(self) -> Any:
        scopes = self.target.get("scopes", _SCOPES)
        own = self._own_credentials(scopes)
        other = self.target.get("impersonate_service_account")
        if other is None:
            return own
        return _google("auth.impersonated_credentials").Credentials(own, other, scopes)

    def project(self) -> str:
        return str(self.target.get("database") or self.target["project"])

    def open(self) -> None:
        self.api = _google("cloud.bigquery")
        credentials = self.credentials()
        patience = self.target.get("job_retry_deadline_seconds", _SECONDS_OF_RETRIES)
        self.retry = self.api.DEFAULT_RETRY.with_deadline(float(patience))
        self.connection = self.api.Client(
            self.target.get("execution_project") or self.project(),
            credentials,
            location=self.target.get("location"),
            client_options={
                "api_endpoint": self.target.get("api_endpoint"),
                "quota_project_id": self.target.get("quota_project"),
            },
        )
        self.dry_run("select 1")

    def _start(self, sql: str, **options: Any) -> Any:
        config = self.api.QueryJobConfig(labels={"tool": TAG}, **options)
        if self.target.get("maximum_bytes_billed"):
            config.maximum_bytes_billed = self.target["maximum_bytes_billed"]
        if self.target.get("priority") == "batch":
            config.priority = "BATCH"
        if "reservation" in self.target:
            config.reservation = self.target["reservation"]
        limit = self.given("timeout_seconds", "job_execution_timeout_seconds")
        for seconds in limit.values():
            config.job_timeout_ms = int(seconds) * 1000
        # With any job_retry, the client would call a server that is down for 40 minutes.
        return self.connection.query(sql, config, retry=self.retry, job_retry=None)

    def run(self, sql: str) -> Rows:
        """A job that fails has changed nothing, so it is safe to send again."""
        for attempt in range(int(self.target.get("job_retries", self.target.get("retries", 3)))):
            try:
                return self._run_once(sql)
            except Exception as error:
                if self.explain(error).get("code") not in _TRANSIENT or self.is_cancelled:
                    raise
            time.sleep(2**attempt)
        return self._run_once(sql)

    def _run_once(self, sql: str) -> Rows:
        self.job = self._start(sql)
        if self.is_cancelled:
            self.cancel()
            raise CancelledError
        rows = self.job.result(page_size=PAGE_ROWS, retry=self.retry, job_retry=None)
        self.bytes_billed = (self.bytes_billed or 0) + (self.job.total_bytes_billed or 0)
        return (row.values() for row in rows)

    def dry_run(self, sql: str) -> dict[str, Any]:
        job = self._start(sql, dry_run=True, use_query_cache=False)
        fields = [field.to_api_repr() for field in job.schema or []]
        return {"schema": {"fields": fields}, "totalBytesProcessed": job.total_bytes_processed}

    def table(self, name: str) -> Any:
        reference = self.api.TableReference.from_string(name, default_project=self.project())
        return self.connection.get_table(reference, retry=self.retry).to_api_repr()

    def datasets(self, project: str) -> list[str]:
        return [
            each.dataset_id for each in self.connection.list_datasets(project, retry=self.retry)
        ]

    def cancel(self) -> None:
        self.job.cancel(retry=None)

    def explain(self, error: Exception) -> dict[str, Any]:
        for detail in getattr(error, "errors", None) or []:
            return {"code": detail.get("reason"), "message": detail.get("message", str(error))}
        return {"is_lost": isinstance(error, OSError | _google("api_core.exceptions").RetryError)}
