"""Trino, through the client that dbt-trino installs."""

import os
import warnings
from typing import Any

from firedamp._host import HostError
from firedamp._host.clients import TAG, Client, Rows, rows_of
from firedamp._host.environment import require

_KERBEROS_KEYS = (
    "principal",
    "force_preemptive",
    "hostname_override",
    "delegate",
    "sanitize_mutual_error_response",
)


def _authentication(auth: Any, target: dict[str, Any]) -> Any:
    method = target.get("method", "none")
    if method == "kerberos" and target.get("keytab"):
        os.environ["KRB5_CLIENT_KTNAME"] = target["keytab"]
    kerberos = {key: target[key] for key in _KERBEROS_KEYS if key in target}
    kerberos |= {"config": target.get("krb5_config"), "ca_bundle": target.get("cert")}
    mutual = target.get("mutual_authentication", False)
    match method:
        case "ldap":
            return auth.BasicAuthentication(target["user"], target["password"])
        case "jwt":
            return auth.JWTAuthentication(target["jwt_token"])
        case "certificate":
            return auth.CertificateAuthentication(
                target["client_certificate"], target["client_private_key"]
            )
        case "kerberos":
            return auth.KerberosAuthentication(
                service_name=target.get("service_name", "trino"),
                mutual_authentication=mutual,
                **kerberos,
            )
        case "gssapi":
            mode = getattr(
                auth.GSSAPIAuthentication, f"MUTUAL_{mutual or 'disabled'}".upper(), None
            )
            if mode is None:
                raise ValueError("mutual_authentication must be REQUIRED, OPTIONAL or DISABLED")
            return auth.GSSAPIAuthentication(
                service_name=target.get("service_name"), mutual_authentication=mode, **kerberos
            )
        case "oauth":
            return auth.OAuth2Authentication()
        case "oauth_console":
            return auth.OAuth2Authentication(auth.ConsoleRedirectHandler())
    return None


def connection_for(target: dict[str, Any]) -> Any:
    """Contacts nothing yet."""
    trino = require("trino", "trino")
    try:
        auth = _authentication(trino.auth, target)
        impersonated = target.get("impersonation_user") if target.get("method") == "ldap" else None
        if target.get("suppress_cert_warning"):
            warnings.filterwarnings("ignore", "Unverified HTTPS request")
        return trino.dbapi.connect(
            host=target["host"],
            port=int(target["port"]),
            user=impersonated or target.get("user"),
            catalog=target.get("database") or target["catalog"],
            schema=target["schema"],
            http_scheme="https" if auth else target.get("http_scheme", "http"),
            auth=auth,
            verify=target.get("cert"),
            max_attempts=target.get("retries") or trino.constants.DEFAULT_MAX_ATTEMPTS,
            timezone=target.get("timezone") or "UTC",
            source=TAG,
            legacy_primitive_types=True,
            **{
                key: target.get(key)
                for key in ("client_tags", "roles", "http_headers", "session_properties")
            },
        )
    except (ValueError, OSError, RuntimeError) as error:
        raise HostError(f"The Trino target is unusable: {error}. Try `dbt debug`.") from error


class Session(Client):
    def open(self) -> None:
        self.connection = connection_for(self.target)
        self.cursor = self.connection.cursor()
        list(self.run("select 1"))

    def run(self, sql: str) -> Rows:
        self.cursor.execute(sql)
        return rows_of(self.cursor)

    def cancel(self) -> None:
        self.cursor.cancel()

    def explain(self, error: Exception) -> dict[str, Any]:
        return {
            "state": getattr(error, "error_type", None),
            "code": getattr(error, "error_name", None),
            "message": getattr(error, "message", None) or str(error),
        }
