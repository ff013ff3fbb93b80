# Tests that need large programs of their own, and so are no part of CI.
.PHONY: test-wheel test-webkit test-schedulers

test-wheel: wheel
	$(BIN)/pytest -q tests/wheel

test-webkit: install
	scripts/install-packages webkit2gtk-driver xvfb xauth
	$(BIN)/pip install -q selenium
	xvfb-run -a $(BIN)/pytest -q tests/webkit

# The recipes of docs/scheduling.md under real Airflow and Dagster, and the state store on a mock S3.
export SCHEDULERS_PREFIX ?= $(abspath build/schedulers)
test-schedulers: install
	$(BIN)/uv pip install -q -p $(BIN)/python --target $(SCHEDULERS_PREFIX)/airflow 'apache-airflow>=3,<4'
	$(BIN)/uv pip install -q -p $(BIN)/python --target $(SCHEDULERS_PREFIX)/dagster dagster
	$(BIN)/uv pip install -q -p $(BIN)/python --target $(SCHEDULERS_PREFIX)/s3fs s3fs
	$(BIN)/uv pip install -q -p $(BIN)/python --target $(SCHEDULERS_PREFIX)/moto 'moto[server]'
	scripts/loopback-only $(BIN)/pytest -q tests/schedulers
