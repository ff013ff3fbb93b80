taxi:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: taxi.duckdb
