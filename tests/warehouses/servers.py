"""Real PostgreSQL and Trino servers, on loopback, each for the length of a `with` block."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from textwrap import dedent

import psycopg2
import trino

LOOPBACK = "127.0.0.1"
PASSWORD = "not-for-reports"


def free_port():
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def wait_until(ready, what, seconds=900):
    """Polls until `ready()` is true."""
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.1)


class Server:
    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="firedamp-server-"))
        self.processes = []

    def __enter__(self):
        try:
            self.configure()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def spawn(self, command, stop_signal, setpriv=()):
        """The kernel stops the server if this process dies first."""
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                ["setpriv", *setpriv, f"--pdeathsig={stop_signal.name[3:]}", *map(str, command)],
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        self.processes.append((process, stop_signal))

    def stop(self):
        while self.processes:
            process, stop_signal = self.processes.pop()
            process.send_signal(stop_signal)
            process.wait()

    def await_success(self, attempt, errors):
        def succeeds():
            if any(process.poll() is not None for process, _ in self.processes):
                raise RuntimeError((self.folder / "log").read_text()[-4000:])
            try:
                attempt()
            except errors:
                return False
            return True

        wait_until(succeeds, type(self).__name__)

    def await_answer(self, probe, errors):
        self.await_success(lambda: self.sql(probe), errors)

    def await_port(self):
        self.await_success(lambda: socket.create_connection((LOOPBACK, self.port)).close(), OSError)

    def tables(self):
        return self.sql("select table_schema, table_name from information_schema.tables")

    def run(self, statement):
        """In the engine's own spelling."""
        return self.sql(statement)


class Postgres(Server):
    name = "postgres"
    database = "postgres"

    def configure(self):
        installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
        self.programs = max(installed, key=lambda path: float(path.parts[-3])).parent
        self.as_owner = []
        (self.folder / "password").write_text(PASSWORD)
        if os.getuid() == 0:  # PostgreSQL refuses to run as root.
            self.as_owner = ["--reuid=postgres", "--regid=postgres", "--init-groups"]
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "postgres")
        # A collation that is not byte order, as on most real servers.
        options = "-D data -U admin -A scram-sha-256 --pwfile=password --no-sync -E UTF8"
        options += " --locale=C.UTF-8 --locale-provider=icu --icu-locale=en-US"
        command = ["setpriv", *self.as_owner, self.programs / "initdb", *options.split()]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = ["-h", LOOPBACK, "-p", self.port, "-k", "", "-F", "-c", "timezone=Asia/Tokyo"]
        command = [self.programs / "postgres", "-D", "data", *options]
        self.spawn(command, signal.SIGINT, self.as_owner)
        self.await_answer("select 1", psycopg2.OperationalError)

    def connect(self, user="admin"):
        connection = psycopg2.connect(
            host=LOOPBACK, port=self.port, user=user, password=PASSWORD, dbname=self.database
        )
        connection.autocommit = True
        return connection

    def sql(self, statement):
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return [list(row) for row in cursor.fetchall()] if cursor.description else []

    def schemas(self):
        return [name for [name] in self.sql("select schema_name from information_schema.schemata")]

    def target(self, schema, **overrides):
        login = {"host": LOOPBACK, "port": self.port, "user": "admin", "password": PASSWORD}
        return {"type": "postgres", **login, "dbname": self.database, "schema": schema} | overrides


class Pooler(Postgres):
    """PgBouncer in front of a Postgres. Each transaction gets the next of its connections."""

    def __init__(self, postgres):
        super().__init__()
        self.postgres = postgres

    def configure(self):
        (self.folder / "users").write_text(f'"admin" "{PASSWORD}"\n')
        settings = f"""
            [databases]
            {self.database} = host={LOOPBACK} port={self.postgres.port}
            [pgbouncer]
            listen_addr = {LOOPBACK}
            listen_port = {self.port}
            unix_socket_dir =
            auth_type = scram-sha-256
            auth_file = users
            pool_mode = transaction
            server_round_robin = 1
            """
        (self.folder / "pooler.ini").write_text(dedent(settings))
        if self.postgres.as_owner:
            shutil.chown(self.folder, "postgres")

    def start(self):
        self.spawn(["/usr/sbin/pgbouncer", "pooler.ini"], signal.SIGKILL, self.postgres.as_owner)
        self.await_answer("select 1", psycopg2.OperationalError)


# Thousands of queries on a few rows each: dividing the work would cost more than doing it.
FOR_SMALL_QUERIES = (
    "task.concurrency=1",
    "task.max-writer-count=1",
    "scale-writers=false",
    "task.scale-writers.enabled=false",
    "redistribute-writes=false",
    "enable-dynamic-filtering=false",
    "optimizer.join-reordering-strategy=ELIMINATE_CROSS_JOINS",
    "join-distribution-type=BROADCAST",
    "collect-plan-statistics-for-all-queries=false",
    "statistics-precalculation-for-pushdown.enabled=false",
)


class Trino(Server):
    """A coordinator that does the work itself, unless it is given `workers`."""

    name = "trino"
    database = "memory"

    def __init__(
        self, workers=0, java=("-Xmx2G", "-XX:+UseParallelGC"), properties=FOR_SMALL_QUERIES
    ):
        super().__init__()
        self.workers, self.java, self.properties = workers, java, properties
        self.prefix = Path(os.environ["TRINO_PREFIX"]).resolve()
        self.home = self.prefix / "opt" / "trino-server"

    def configure(self):
        for name in ("plugin", "catalog"):
            (self.folder / name).mkdir()
        for plugin in ("memory", "tpch"):
            (self.folder / "plugin" / plugin).symlink_to(self.home / "plugin" / plugin)
        memory = "connector.name=memory\nmemory.splits-per-node=1\n"
        catalogs = {"memory": memory, "archive": memory, "tpch": "connector.name=tpch\n"}
        for catalog, settings in catalogs.items():
            (self.folder / "catalog" / f"{catalog}.properties").write_text(settings)

    def start(self):
        for number in range(self.workers + 1):
            settings = [
                "node.environment=test",
                f"node.id=node{number}",
                f"node.bind-ip={LOOPBACK}",
                f"node.internal-address={LOOPBACK}",
                f"plugin.dir={self.folder / 'plugin'}",
                f"catalog.config-dir={self.folder / 'catalog'}",
                f"discovery.uri=http://{LOOPBACK}:{self.port}",
                f"http-server.http.port={free_port() if number else self.port}",
                "http-server.log.enabled=false",
                f"log.levels-file={self.folder / 'levels'}",
                f"coordinator={'false' if number else 'true'}",
                *self.properties,
            ]
            if number == 0:
                settings += [
                    f"node-scheduler.include-coordinator={'false' if self.workers else 'true'}",
                    "query.max-history=20",
                    "query.min-expire-age=10s",
                ]
            (self.folder / "levels").write_text("io.trino=WARN\n")
            config = self.folder / f"node{number}.properties"
            config.write_text("\n".join(settings))
            java = [self.prefix / "bin" / "java", *self.java]
            java += ["-Djdk.attach.allowAttachSelf=true", "-XX:ReservedCodeCacheSize=400M"]
            java += [f"-Dconfig={config}", "-cp", self.home / "lib" / "*"]
            self.spawn([*java, "io.trino.server.TrinoServer"], signal.SIGKILL)
        errors = (trino.exceptions.Error, trino.exceptions.HttpError)
        self.await_answer("select max(name) from tpch.tiny.nation", errors)

    def sql(self, statement):
        with trino.dbapi.connect(
            LOOPBACK, self.port, "admin", catalog=self.database, timezone="UTC", max_attempts=1
        ) as connection:
            return connection.cursor().execute(statement).fetchall()

    def schemas(self):
        """In every catalog."""
        return [name for [name] in self.sql("select table_schem from system.jdbc.schemas")]

    def target(self, schema, **overrides):
        login = {"host": LOOPBACK, "port": self.port, "user": "admin"}
        return {"type": "trino", **login, "database": self.database, "schema": schema} | overrides
