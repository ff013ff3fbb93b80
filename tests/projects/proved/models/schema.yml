sources:
  - name: files
    tables:
      - name: rates
        config: {meta: {external_location: data/rates.csv}}
        columns:
          - name: rate
            data_tests: [not_null]

models:
  - name: orders
    description: One row for each order.
    columns:
      - name: id
        data_tests:
          - unique:
              config: {severity: error, error_if: ">0"}
      - name: status
        data_tests:
          - accepted_values:
              name: status_known
              arguments: {values: [placed, shipped]}
      - name: amount
        data_tests:
          - not_null:
              config: {where: "1 = 1"}
