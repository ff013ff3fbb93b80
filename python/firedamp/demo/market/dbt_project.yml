name: market
version: "1.0"
profile: market

flags:
  send_anonymous_usage_stats: false

models:
  market:
    +materialized: table
