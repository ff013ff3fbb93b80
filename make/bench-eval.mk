.PHONY: bench-eval
bench: bench-eval

bench-eval: install
	$(BIN)/firedamp eval
