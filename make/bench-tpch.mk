# `make bench-tpch` profiles TPC-H at scale 1 on a Trino coordinator with a separate worker. It is
# no part of `make bench`, as the worker needs a heap of 14 GB.
.PHONY: bench-tpch
bench-tpch: install servers
	PYTHONPATH=tests/e2e:tests/warehouses $(BIN)/python bench/tpch/profile_tpch.py
