# `make bench` runs every benchmark. Each make/bench-NAME.mk adds its own to it.
.PHONY: bench bench-hunt bench-review peers
bench: bench-hunt bench-review

# The tools that Firedamp is timed beside, in an environment of their own.
PEERS = $(abspath build/peers)
peers:
	python3 -m venv $(PEERS)
	$(PEERS)/bin/pip install -q deadcanary==0.2.1 upstrace==0.2.0 'dbt-core<1.12' dbt-duckdb

# LARGE lists more projects, each as FOLDER:MODEL_FILE, to hunt before and after an edit of that model.
bench-hunt: install peers
	$(BIN)/python bench/hunt.py executors $(PROJECT)
	$(if $(PROJECT),$(BIN)/python bench/hunt.py peer $(PROJECT) $(PEERS)/bin/deadcanary)
	$(foreach each,$(LARGE),$(BIN)/python bench/hunt.py large $(subst :, ,$(each)) &&) true
	$(BIN)/python bench/hunt.py wide 100
	$(BIN)/python bench/hunt.py wide 1000 --unpruned
	$(BIN)/python bench/hunt.py deep

bench-review: install
	$(BIN)/python bench/review.py executors $(PROJECT)
	$(BIN)/python bench/review.py wide
