proved:
  target: dev
  outputs:
    dev: {type: duckdb, path: proved.duckdb}
    ci: {type: duckdb, path: elsewhere.duckdb, schema: ci}
