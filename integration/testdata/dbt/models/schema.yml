models:
  - name: arrivals
    description: One batch of orders
    columns:
      - name: id
        description: The order's number
        data_tests: [unique, not_null]
  - name: orders
    description: Each order as it is now
    columns:
      - name: status
        description: Where it is
        data_tests:
          - accepted_values: {arguments: {values: [placed, shipped]}}
      - name: customer_id
        data_tests:
          - relationships: {arguments: {to: ref('raw_customers'), field: id}}
  - name: revenue
    config:
      contract: {enforced: true}
    columns:
      - {name: name, data_type: string}
      - {name: total, data_type: "decimal(18,2)"}

unit_tests:
  - name: revenue_sums_by_customer
    model: revenue
    given:
      - input: ref('orders')
        rows: [{customer_id: 1, amount: 1.5}, {customer_id: 1, amount: 2}, {customer_id: 2, amount: 9}]
      - input: ref('active_customers')
        format: sql
        rows: select 1 as id, 'Ann' as name
    expect:
      rows: [{name: Ann, total: 3.5}]
