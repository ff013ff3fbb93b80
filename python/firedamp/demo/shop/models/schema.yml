version: 2

models:
  - name: stg_customers
    columns:
      - name: customer_id
        data_tests: [unique, not_null]

  - name: stg_orders
    columns:
      - name: order_id
        data_tests: [unique, not_null]
      - name: customer_id
        data_tests: [not_null]

  - name: orders
    columns:
      - name: tier
        data_tests: [not_null]
      - name: amount
        data_tests: [not_null]
