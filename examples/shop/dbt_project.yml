# The project of docs/walkthrough.md. Its orders are generated.
name: shop
version: '1.0'
profile: shop
flags: {send_anonymous_usage_stats: false}
seeds: {+column_types: {amount: double}}
