version: 2

models:
  - name: stg_orders
    columns:
      - name: order_id
        data_tests:
          - not_null

exposures:
  - name: sales_dashboard
    type: dashboard
    owner: {name: Finance}
    depends_on:
      - ref('daily_revenue')
