"""Real Spark, and emulators of Snowflake and BigQuery. `make test-NAME` installs each of them."""

import os
import signal
import socket
from contextlib import closing
from pathlib import Path

import sqlglot
from servers import LOOPBACK, PASSWORD, Server, free_port

# The vendors' clients read these when they are imported, or when they first connect.
os.environ |= {"SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true", "NO_GCE_CHECK": "true"}


class CloudServer(Server):
    """`sql` takes DuckDB's spelling, as the shared tests are written in it. `run` takes its own."""

    types = {"uuid": "varchar"}  # noqa: RUF012
    lacking_specimens = frozenset(["token"])  # It has no such type.

    def __init__(self):
        if [name for _, name in socket.if_nameindex() if is_up(name)] != ["lo"]:
            raise RuntimeError(
                f"Run this with `make test-{self.name}`, which cuts off the network."
            )
        super().__init__()
        self.prefix = Path(os.environ["CLOUD_PREFIX"]) / self.name

    def configure(self):
        pass

    def translated(self, statement):
        return sqlglot.transpile(statement, read="duckdb", write=self.name)[0]

    def sql(self, statement):
        return self.run(self.translated(statement))


def is_up(interface):
    """A new network namespace may hold tunnels that are down."""
    return interface == "lo" or interface in Path("/proc/net/route").read_text().split()


class Spark(CloudServer):
    name = "spark"
    database = None

    # Thousands of stages on a few rows each: dividing or compiling them costs more than it saves.
    SETTINGS = (
        "spark.ui.enabled=false",
        "spark.ui.showConsoleProgress=false",
        "spark.sql.adaptive.enabled=false",
        "spark.sql.codegen.wholeStage=false",
        "spark.sql.codegen.factoryMode=NO_CODEGEN",
        "spark.sql.shuffle.partitions=1",
        "spark.default.parallelism=1",
        "spark.databricks.delta.snapshotPartitions=1",
        "spark.sql.catalogImplementation=in-memory",
        "spark.sql.session.timeZone=Asia/Tokyo",
        "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
        f"spark.driver.host={LOOPBACK}",
    )

    def __init__(self, memory="2g", settings=SETTINGS):
        super().__init__()
        self.memory, self.settings = memory, settings

    def start(self):
        [home] = self.prefix.glob("lib/python*/site-packages/pyspark")
        command = ["env", f"SPARK_HOME={home}", f"SPARK_LOCAL_IP={LOOPBACK}"]
        command += [home / "bin" / "spark-submit", "--master", "local[2]"]
        command += ["--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"]
        command += ["--driver-memory", self.memory, "--driver-class-path", self.prefix / "jars/*"]
        (self.folder / "log4j2.properties").write_text("rootLogger.level = off\n")
        java = "-XX:+UseParallelGC -Dlog4j2.configurationFile=log4j2.properties"
        command += ["--driver-java-options", java]
        for setting in self.settings:
            command += ["--conf", setting]
        command += ["spark-internal", "--hiveconf", f"hive.server2.thrift.port={self.port}"]
        command += ["--hiveconf", f"hive.server2.thrift.bind.host={LOOPBACK}"]
        # So that a file's mode binds it, even as root.
        bound = ["--bounding-set=-dac_override,-dac_read_search"]
        self.spawn(command, signal.SIGKILL, bound)
        self.await_port()

    def run(self, statement):
        from pyhive import hive

        with closing(hive.connect(LOOPBACK, self.port, username="admin")) as connection:
            cursor = connection.cursor()
            cursor.execute("set time zone 'UTC'")
            cursor.execute(statement)
            return [list(row) for row in cursor.fetchall()] if cursor.description else []

    def tables(self):
        return [
            row[:2] for schema in self.schemas() for row in self.run(f"show tables in {schema}")
        ]

    def files_of(self, table):
        schema, name = table.split(".")
        return list((self.folder / "spark-warehouse" / f"{schema}.db" / name).rglob("*.parquet"))

    def schemas(self):
        return [name for [name] in self.run("show schemas")]

    def target(self, schema, **overrides):
        login = {"method": "thrift", "host": LOOPBACK, "port": self.port, "user": "admin"}
        return {"type": "spark", **login, "schema": schema, "poll_interval": 0} | overrides


class Snowflake(CloudServer):
    name = "snowflake"
    database = "analytics"
    # Only a value shows that a VARIANT holds lists.
    lacking_specimens = CloudServer.lacking_specimens | {("vacant", "nested.length")}

    def start(self):
        # Unlike Snowflake, the emulator would create the schema that a login names.
        program = (
            "import uvicorn; from fakesnow.server import app, shared_fs;"
            "shared_fs.create_schema_on_connect = False;"
            f"uvicorn.run(app, host='{LOOPBACK}', port={self.port})"
        )
        self.spawn([self.prefix / "bin" / "python", "-c", program], signal.SIGKILL)
        self.await_port()

    def login(self):
        place = {"host": LOOPBACK, "port": self.port, "protocol": "http", "account": "emulated"}
        return place | {"user": "admin", "password": PASSWORD, "database": self.database}

    def translated(self, statement):
        # DuckDB's names are blind to letter case, even between quotes.
        tree = sqlglot.parse_one(statement, read="duckdb")
        for name in tree.find_all(sqlglot.exp.Identifier):
            name.set("this", name.this.upper())
        return tree.sql("snowflake")

    def run(self, statement):
        import snowflake.connector

        silent = {"CLIENT_TELEMETRY_ENABLED": False}
        options = {"session_parameters": silent, "backoff_policy": lambda: iter([0])}
        with snowflake.connector.connect(**self.login(), **options) as connection:
            return [list(row) for row in connection.cursor().execute(statement).fetchall()]

    def schemas(self):
        return [row[1].lower() for row in self.run(f"show schemas in database {self.database}")]

    def target(self, schema, **overrides):
        return {"type": "snowflake", **self.login(), "schema": schema} | overrides


class BigQuery(CloudServer):
    name = "bigquery"
    database = "emulated-project"
    types = CloudServer.types | {"decimal(30, 4)": "bigdecimal"}

    def configure(self):
        # The emulator needs an extension that DuckDB would download, so a package brings it.
        [extension] = self.prefix.glob("lib/python*/site-packages/duckdb_extension_spatial/*/*/*")
        install = f"import duckdb; duckdb.sql(\"install '{extension}'\")"
        self.spawn(
            ["env", f"HOME={self.folder}", self.prefix / "bin/python", "-c", install],
            signal.SIGKILL,
        )
        self.processes.pop()[0].wait()

    def start(self):
        command = ["env", f"HOME={self.folder}", "BQEMU_ENABLE_FORMAT_EXTENSIONS=false"]
        command += ["BQEMU_QUERY_CACHE_TTL_SECONDS=0", self.prefix / "bin" / "bqemulator", "start"]
        command += ["--rest-port", self.port, "--grpc-port", free_port(), "--log-level", "error"]
        self.spawn([*command, "--project", self.database], signal.SIGKILL)
        self.await_port()

    def client(self):
        from google.auth.credentials import AnonymousCredentials
        from google.cloud import bigquery

        address = {"api_endpoint": f"http://{LOOPBACK}:{self.port}"}
        return bigquery.Client(self.database, AnonymousCredentials(), client_options=address)

    def run(self, statement):
        with self.client() as client:
            return [list(row) for row in client.query(statement).result()]

    def tables(self):
        with self.client() as client:
            return [
                table.full_table_id for name in self.schemas() for table in client.list_tables(name)
            ]

    def schemas(self):
        with self.client() as client:
            return [dataset.dataset_id for dataset in client.list_datasets()]

    def target(self, schema, **overrides):
        login = {"method": "oauth-secrets", "token": PASSWORD, "project": self.database}
        address = {"api_endpoint": f"http://{LOOPBACK}:{self.port}"}
        return {"type": "bigquery", **login, **address, "dataset": schema} | overrides
