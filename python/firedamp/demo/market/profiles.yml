market:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: market.duckdb
