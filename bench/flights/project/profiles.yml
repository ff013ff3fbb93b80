flights:
  target: dev
  outputs:
    dev: {type: duckdb, path: flights.duckdb}
