VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PACKAGES := g++ cmake ninja-build git python3-dev python3-venv libcli11-dev nlohmann-json3-dev \
	libfmt-dev libsqlite3-dev libxxhash-dev libgtest-dev libgmock-dev
CONFIGURE = cmake -G Ninja -DPython_EXECUTABLE=$(BIN)/python -DFIREDAMP_TESTS=ON --log-level=WARNING
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: demo test test-kills test-thorough test-older install wheel packages dev format lint sanitize

demo: install
	$(BIN)/firedamp demo

test: install
	scripts/install-packages chromium firefox-esr
	cmake --build build/release
	build/release/unit_tests --gtest_brief=1
	$(BIN)/pytest -q -n auto --dist loadfile

# Tests that start dbt many times over.
test-thorough: install
	$(BIN)/pytest -q -n auto --dist loadfile tests/thorough

# Those of them that kill a hunt at seeded moments.
KILLS ?= 40
test-kills: install
	FIREDAMP_KILLS=$(KILLS) $(BIN)/pytest -q tests/thorough/test_hunt_survives.py -k killed

# The demo, or other TESTS, on older releases of DuckDB, which dbt then uses too.
OLDER_DUCKDB ?= 1.1.3 1.5.6
TESTS ?= tests/e2e/test_demo.py
test-older: install
	set -e; for version in $(OLDER_DUCKDB); do \
		$(BIN)/pip install -q --no-deps --upgrade --target build/duckdb-$$version duckdb==$$version; \
		PYTHONPATH="$(abspath build)/duckdb-$$version" $(BIN)/pytest -q $(TESTS); \
	done

install: $(VENV)/.ready
	$(BIN)/pip install -q --no-build-isolation --config-settings=build-dir=build/release \
		--config-settings=cmake.define.FIREDAMP_TESTS=ON --config-settings=build.targets=_core .

# A wheel in dist/ that carries the system libraries which it links.
wheel: $(VENV)/.ready
	$(BIN)/pip install -q auditwheel patchelf
	rm -rf build/wheel
	$(BIN)/pip wheel -q --no-deps --no-build-isolation --config-settings=build-dir=build/release \
		--config-settings=build.targets=_core -w build/wheel .
	PATH="$(BIN):$$PATH" auditwheel repair -w dist build/wheel/firedamp-*.whl

packages:
	scripts/install-packages $(PACKAGES) $(if $(shell command -v npm),,npm)

$(VENV)/.ready: requirements-dev.txt | packages
	python3 -m venv $(VENV)
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@

# An unoptimised build in place. Run it with PYTHONPATH=python.
dev: build/dev/build.ninja
	cmake --build build/dev --target _core

build/dev/build.ninja: | $(VENV)/.ready
	$(CONFIGURE) -B build/dev -DCMAKE_BUILD_TYPE=None -DFIREDAMP_IN_PLACE=ON

format:
	git ls-files -co --exclude-standard '*.cpp' '*.hpp' | xargs $(BIN)/clang-format -i
	$(BIN)/ruff check -q --fix-only . && $(BIN)/ruff format -q .

lint: build/dev/build.ninja
	scripts/install-packages clang-tidy-22
	cmake --build build/dev --target build.ninja
	VENV=$(VENV) scripts/lint $(LAYERS)

sanitize: sanitize-memory sanitize-threads
sanitize-memory: SANITIZERS := address,undefined
sanitize-memory: SANITIZED_LAYERS ?= .*
sanitize-threads: SANITIZERS := thread
# The layers whose tests start threads.
sanitize-threads: SANITIZED_LAYERS ?= core|config|sql|warehouse|dbt|profile

sanitize-%: $(VENV)/.ready
	$(CONFIGURE) -B build/$@ -DCMAKE_BUILD_TYPE=None -DFIREDAMP_SANITIZE=$(SANITIZERS) \
		-DFIREDAMP_LAYERS="$(SANITIZED_LAYERS)"
	cmake --build build/$@ --target unit_tests
	build/$@/unit_tests --gtest_brief=1

-include $(wildcard make/*.mk)
