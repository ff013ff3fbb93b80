"""Spark, through the Thrift or ODBC client that dbt-spark installs."""

import logging
import ssl
import time
from base64 import b64encode
from contextlib import suppress
from typing import Any

from firedamp._host import HostError
from firedamp._host.clients import TAG, Client, Rows, rows_of
from firedamp._host.environment import require


def _is_lost(error: Exception) -> bool:
    return isinstance(error, ConnectionError | EOFError) or "TTransport" in type(error).__name__


class Session(Client):
    cursor: Any = None

    def settings(self) -> dict[str, str]:
        own = self.target.get("server_side_parameters", {})
        settings = {str(key): str(value) for key, value in own.items()}
        return settings | {"spark.sql.ansi.enabled": "false"}  # As dbt-spark always asks.

    def _http_path(self) -> str:
        if "endpoint" in self.target:
            return f"/sql/1.0/endpoints/{self.target['endpoint']}"
        return f"/sql/protocolv1/o/{self.target.get('organization', 0)}/{self.target['cluster']}"

    def _http_transport(self, host: str, port: int) -> Any:
        url = f"https://{host.removeprefix('https://')}:{port}{self._http_path()}"
        transport = require("thrift.transport.THttpClient", "spark").THttpClient(url)
        login = b64encode(f"token:{self.target['token']}".encode()).decode()
        transport.setCustomHeaders({"Authorization": f"Basic {login}"})
        return transport

    def _tls_transport(self, hive: Any, host: str, port: int) -> Any:
        # As in dbt-spark, which has no key for a certificate authority.
        context = ssl.create_default_context()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        sockets = require("thrift.transport.TSSLSocket", "spark")
        socket = sockets.TSSLSocket(host, port, ssl_context=context)
        if self.target.get("auth") == "NOSASL":
            return require("thrift.transport.TTransport", "spark").TBufferedTransport(socket)
        mechanism = "GSSAPI" if self.target.get("auth") == "KERBEROS" else "PLAIN"
        login = {
            "service": self.target.get("kerberos_service_name"),
            "username": self.target.get("user", TAG),
            "password": self.target.get("password", "x"),
        }
        return require("thrift_sasl", "spark").TSaslClientTransport(
            lambda: hive.get_installed_sasl(host, mechanism, **login), mechanism, socket
        )

    def odbc_string(self, host: str, port: int) -> str:
        keys = {"DRIVER": self.target["driver"], "HOST": host, "PORT": port, "SSL": 1}
        keys |= {"ThriftTransport": 2, "UserAgentEntry": TAG, "LCaseSspKeyName": 0}
        if "token" in self.target:
            keys |= {"UID": "token", "PWD": self.target["token"], "AuthMech": 3}
            keys |= {"SparkServerType": 3, "HTTPPath": self._http_path()}
        keys |= {f"SSP_{key}": f"{{{value}}}" for key, value in self.settings().items()}
        parts = [f"{key}={value}" for key, value in keys.items()]
        return ";".join([*parts, *self.given("connection_string_suffix").values()])

    def _connect(self) -> Any:
        method = self.target["method"]
        if method not in ("thrift", "http", "odbc"):
            raise HostError(
                f"Firedamp cannot use Spark by the method {method}, as it must share a server with "
                "dbt. Pass --target with a target whose method is thrift, http or odbc."
            )
        host, port = self.target["host"].rstrip("/"), int(self.target.get("port", 443))
        if method == "odbc":
            odbc = require("pyodbc", "spark-odbc")
            return odbc.connect(self.odbc_string(host, port), autocommit=True)
        hive = require("pyhive.hive", "spark")
        logging.getLogger("thrift").setLevel(logging.CRITICAL)  # It prints what it also raises.
        if method == "http":
            way = {"thrift_transport": self._http_transport(host, port)}
        elif self.target.get("use_ssl"):
            way = {"thrift_transport": self._tls_transport(hive, host, port)}
        else:
            way = {"host": host, "port": port, "username": self.target["user"]}
            way |= self.given("auth", "password", "kerberos_service_name")
        return hive.connect(configuration=self.settings(), **way)

    def _start(self) -> None:
        self.connection, self.cursor = self._connect(), None
        if self.read_only:  # A Thrift server ignores such a setting when it comes with the login.
            self._execute("set time zone 'UTC'")

    def open(self) -> None:
        for _ in range(int(self.target.get("connect_retries", 0))):
            try:
                return self._start()
            except (HostError, KeyError):
                raise
            except Exception:  # A cluster may take minutes to start.
                time.sleep(int(self.target.get("connect_timeout", 10)))
        self._start()

    def _execute(self, sql: str) -> None:
        self.cursor = self.cursor or self.connection.cursor()
        if self.target["method"] == "odbc":
            self.cursor.execute(sql)
            return
        # A Thrift socket is for one thread, so this one also cancels. A poll waits on the server.
        states = require("TCLIService.ttypes", "spark").TOperationState
        self.cursor.execute(sql, async_=True)
        while (status := self.cursor.poll(False)).operationState != states.FINISHED_STATE:
            if self.is_cancelled:
                self.cursor.cancel()
                raise InterruptedError
            if status.operationState in (
                states.ERROR_STATE,
                states.CANCELED_STATE,
                states.CLOSED_STATE,
            ):
                raise RuntimeError(status.errorMessage or "The server cancelled the query.")
            if status.operationState == states.TIMEDOUT_STATE:
                raise RuntimeError("The query passed the server's time limit.")

    def run(self, sql: str) -> Rows:
        tagged = f"/* {TAG} */ {sql}"
        try:
            self._execute(tagged)
        except Exception as error:
            if not _is_lost(error) or not sql.startswith(("select", "with", "describe")):
                raise
            with suppress(Exception):
                self.connection.close()
            self._start()
            self._execute(tagged)
        return rows_of(self.cursor)

    def cancel(self) -> None:
        if self.target["method"] == "odbc":
            self.cursor.cancel()

    def explain(self, error: Exception) -> dict[str, Any]:
        status = getattr(error.args[0], "status", None) if error.args else None
        message = getattr(status, "errorMessage", None) or str(error) or repr(error)
        message = message.split("\n\tat ")[0].split("Error running query: ")[-1]
        return {"message": message, "is_lost": _is_lost(error)}
