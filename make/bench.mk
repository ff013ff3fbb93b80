# `make bench` runs every benchmark. Each make/bench-NAME.mk adds its own to it.
.PHONY: bench bench-hunt
bench: bench-hunt

bench-hunt: install
	$(BIN)/python bench/hunt.py executors $(PROJECT)
	$(BIN)/python bench/hunt.py wide --unpruned
	$(BIN)/python bench/hunt.py deep
