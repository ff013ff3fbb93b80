# `make test-spark`, `test-snowflake` and `test-bigquery` each install a server and run the
# conformance suite on it, with no network but loopback. Narrow them with ONLY.
export CLOUD_PREFIX ?= $(abspath build/cloud)
CLOUDS := spark snowflake bigquery
MAVEN ?= https://repo.maven.apache.org/maven2
DELTA_VERSION := 4.0.0

.PHONY: $(CLOUDS:%=test-%) test-cloud-share cloud-servers bench-warehouses

$(CLOUDS:%=test-%): test-%: install $(CLOUD_PREFIX)/%/.ready $(CLOUD_PREFIX)/.clients
	scripts/loopback-only $(BIN)/pytest -q -rs tests/warehouses --engines $* $(if $(ONLY),-k "$(ONLY)")

# What CI runs of them.
test-cloud-share: install cloud-servers
	scripts/loopback-only $(BIN)/pytest -q -rs tests/warehouses --engines "$(CLOUDS)" -m short

# Spark's profile of 10 million rows, or with PROJECT a hunt of that project on ENGINE.
ENGINE ?= spark
bench-warehouses: install servers cloud-servers
	PYTHONPATH=tests/warehouses:tests/e2e scripts/loopback-only $(BIN)/python bench/warehouses.py \
		--engine $(ENGINE) $(if $(PROJECT),--hunt $(PROJECT))

cloud-servers: $(CLOUDS:%=$(CLOUD_PREFIX)/%/.ready) $(CLOUD_PREFIX)/.clients

$(CLOUD_PREFIX)/.clients: tests/warehouses/requirements-cloud.txt $(VENV)/.ready
	scripts/install-packages iproute2 util-linux
	$(BIN)/uv pip install -q -p $(BIN)/python -r $< -r tests/warehouses/requirements.txt
	mkdir -p $(@D) && touch $@

# Each server has an environment of its own, since they need other releases of DuckDB and sqlglot.
$(CLOUD_PREFIX)/%/.ready: tests/warehouses/installs/%.txt $(VENV)/.ready
	$(BIN)/uv venv -q --clear -p $(BIN)/python $(@D)
	$(BIN)/uv pip install -q -p $(@D)/bin/python -r $<
	$(if $(filter spark,$*),$(FETCH_DELTA))
	touch $@

define FETCH_DELTA
command -v java >/dev/null || scripts/install-packages default-jre-headless
for name in delta-spark_2.13 delta-storage; do \
	curl -fsS --create-dirs -o $(@D)/jars/$$name.jar \
		$(MAVEN)/io/delta/$$name/$(DELTA_VERSION)/$$name-$(DELTA_VERSION).jar; \
done
cd $(@D)/jars && sha256sum --quiet -c $(abspath tests/warehouses/installs/delta.sha256)
endef
