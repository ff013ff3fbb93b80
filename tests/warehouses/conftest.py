"""A test with `warehouse` runs on every engine, one with `server` on each server, and one with
`cloud` on those of cloud_servers.py. --engines narrows them."""

from contextlib import ExitStack
from types import SimpleNamespace

import duckdb
import pytest
from cloud_servers import BigQuery, Snowflake, Spark
from preloaded_dbt import preloaded_dbt, preloaded_programs  # noqa: F401
from servers import Postgres, Trino


class DuckDb:
    name = "duckdb"

    def __init__(self, folder):
        self.path = str(folder / "warehouse.duckdb")

    def sql(self, statement):
        with duckdb.connect(self.path) as connection:
            return [list(row) for row in connection.execute(statement).fetchall()]

    run = sql

    def schemas(self):
        return [name for [name] in self.sql("select schema_name from information_schema.schemata")]

    def target(self, schema):
        return {"type": "duckdb", "path": self.path, "schema": schema}


SERVERS = {
    "postgres": Postgres,
    "trino": Trino,
    "spark": Spark,
    "snowflake": Snowflake,
    "bigquery": BigQuery,
}
ENGINES_OF_FIXTURE = {
    "warehouse": ["duckdb", *SERVERS],
    "server": list(SERVERS),
    "cloud": ["spark", "snowflake", "bigquery"],
    **{name: [name] for name in SERVERS},
}


def pytest_addoption(parser):
    parser.addoption("--engines", default="duckdb postgres trino", help="Those to test on")


def pytest_configure(config):
    config.addinivalue_line("markers", "short(*engines): among those that CI runs on these")
    config.addinivalue_line("markers", "gap(engine, why): its emulator cannot show this")


def pytest_generate_tests(metafunc):
    for fixture, names in ENGINES_OF_FIXTURE.items():
        if fixture in metafunc.fixturenames:
            metafunc.parametrize(fixture, names, indirect=True, scope="module")


def pytest_collection_modifyitems(config, items):
    wanted = set(config.getoption("engines").split())

    def is_wanted(item):
        given = getattr(item, "callspec", SimpleNamespace(params={})).params
        names = {name for fixture, name in given.items() if fixture in ENGINES_OF_FIXTURE}
        for gap in item.iter_markers("gap"):
            if gap.args[0] in names:
                item.add_marker(pytest.mark.skip(f"{gap.args[0]}'s emulator {gap.args[1]}"))
        short = item.get_closest_marker("short")
        if config.getoption("markexpr") == "short" and short and short.args:
            return names <= wanted & set(short.args)
        return names <= wanted

    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def engines(tmp_path_factory):
    """Gives an engine by name. A server starts when it is first asked for."""
    started = {"duckdb": DuckDb(tmp_path_factory.mktemp("duckdb"))}
    with ExitStack() as running:

        def engine(name):
            if name not in started:
                started[name] = running.enter_context(SERVERS[name]())
            return started[name]

        yield engine


def engine_fixture(name):
    @pytest.fixture(scope="module", name=name)
    def engine(request, engines):
        return engines(request.param)

    return engine


globals().update({name: engine_fixture(name) for name in ENGINES_OF_FIXTURE})


@pytest.fixture
def reference(tmp_path):
    """A DuckDB of the test's own."""
    return DuckDb(tmp_path)
