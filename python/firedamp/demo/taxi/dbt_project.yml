name: taxi
version: "1.0"
profile: taxi

flags:
  send_anonymous_usage_stats: false

models:
  taxi:
    +materialized: table
