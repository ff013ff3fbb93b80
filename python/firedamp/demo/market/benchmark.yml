# The cases of `firedamp eval`; docs/eval.md describes the keys.
title: a shop with seven sources and joins
rows_per_size: 0.25
as_of: "2024-04-01 06:00"
windows:
  day: {from: "2024-02-14", days: 1}
  week: {from: "2024-01-22", days: 7}
  month: {from: "2024-03-01", days: 31}

faults:
  - name: product costs in cents
    type: dimension
    edits: [{table: products, fault: scale, column: unit_cost, by: 100}]
    expect: [{root: products, columns: [unit_cost]}]

  - name: product weights in pounds
    type: dimension
    edits: [{table: products, fault: scale, column: weight_kg, by: 2.20462}]
    expect: [{root: products, columns: [weight_kg]}]

  - name: product categories in upper case
    type: dimension
    edits: [{table: products, fault: change_case, column: category}]
    expect: [{root: products, columns: [category]}]

  - name: a fifth of products lost
    type: dimension
    edits: [{table: products, fault: lose_rows, percent: 20}]
    expect: [{root: products, columns: []}]

  - name: a quarter of stores lose their region
    type: dimension
    edits: [{table: stores, fault: blank, column: region, percent: 25}]
    expect: [{root: stores, columns: [region]}]

  - name: store regions padded
    type: dimension
    edits: [{table: stores, fault: pad, column: region, percent: 50}]
    expect: [{root: stores, columns: [region]}]

  - name: a new customer segment
    type: dimension
    edits: [{table: customers, fault: new_code, column: segment, value: "'unknown'", percent: 10}]
    expect: [{root: customers, columns: [segment]}]

  - name: a tenth of customers lost
    type: dimension
    edits: [{table: customers, fault: lose_rows, percent: 10}]
    expect: [{root: customers, columns: []}]

  - name: exchange rates x1.1
    type: dimension
    windows: [day, week]
    edits: [{table: fx_rates, fault: scale, column: usd_rate, by: 1.1}]
    expect: [{root: fx_rates, columns: [usd_rate]}]

  - name: exchange rates missing
    type: dimension
    windows: [day]
    edits: [{table: fx_rates, fault: lose_rows}]
    expect: [{root: fx_rates, columns: []}]

  - name: exchange rates x1.04, which only the margin shows
    type: magnified
    windows: [week]
    edits: [{table: fx_rates, fault: scale, column: usd_rate, by: 1.04}]
    expect: [{root: fx_rates, columns: [usd_rate]}]

  - name: prices x1.04, which only the margin shows
    type: magnified
    edits: [{table: order_items, fault: scale, column: unit_price, by: 1.04}]
    expect: [{root: order_items, columns: [unit_price]}]

  - name: a tenth of products loaded twice
    type: fan-out
    edits: [{table: products, fault: double_rows, percent: 10}]
    expect: [{root: products, columns: []}]

  - name: a tenth of stores loaded twice
    type: fan-out
    edits: [{table: stores, fault: double_rows, percent: 10}]
    expect: [{root: stores, columns: []}]

  - name: a twentieth of customers loaded twice
    type: fan-out
    edits: [{table: customers, fault: double_rows, percent: 5}]
    expect: [{root: customers, columns: []}]

  - name: exchange rates loaded twice
    type: fan-out
    windows: [week]
    edits: [{table: fx_rates, fault: double_rows}]
    expect: [{root: fx_rates, columns: []}]

  - name: payments loaded twice
    type: fan-out
    windows: [day]
    edits: [{table: payments, fault: double_rows}]
    expect: [{root: payments, columns: []}]

  - name: model joins orders to their lines
    type: fan-out
    edits:
      - model: fct_orders
        replace: left join lines on
        with: >-
          left join "market"."main"."fct_order_lines" as each_line
          on each_line.order_id = orders.order_id left join lines on
    expect: [{root: fct_orders, columns: []}]

  - name: payments in dollars, not cents
    type: one of several sources
    windows: [week]
    edits: [{table: payments, fault: scale, column: amount_cents, by: 0.01}]
    expect: [{root: payments, columns: [amount_cents]}]

  - name: a currency in lower case drops out of a join
    type: one of several sources
    windows: [week]
    edits: [{table: orders, fault: change_case, column: currency, percent: 30}]
    expect: [{root: orders, columns: [currency]}]

  - name: order times five hours late
    type: one of several sources
    edits: [{table: orders, fault: shift_hours, column: ordered_at, by: 5}]
    expect: [{root: orders, columns: [ordered_at]}]

  - name: a fifth of orders lost
    type: one of several sources
    windows: [week]
    edits: [{table: orders, fault: lose_rows, percent: 20}]
    expect: [{root: orders, columns: []}]

  - name: a tenth of order items lost
    type: one of several sources
    edits: [{table: order_items, fault: lose_rows, percent: 10}]
    expect: [{root: order_items, columns: []}]

  - name: costs in cents, and payment methods missing
    type: two faults
    windows: [week]
    edits:
      - {table: products, fault: scale, column: unit_cost, by: 100}
      - {table: payments, fault: blank, column: method, percent: 50}
    expect:
      - {root: products, columns: [unit_cost]}
      - {root: payments, columns: [method]}

  - name: rates and prices both raise revenue
    type: two faults
    windows: [month]
    edits:
      - {table: fx_rates, fault: scale, column: usd_rate, by: 1.2}
      - {table: order_items, fault: scale, column: unit_price, by: 1.25}
    expect:
      - {root: fx_rates, columns: [usd_rate]}
      - {root: order_items, columns: [unit_price]}

  - name: a new channel, and shipping in cents, in one table
    type: two faults
    windows: [week]
    edits:
      - {table: orders, fault: new_code, column: channel, value: "'kiosk'", percent: 20}
      - {table: orders, fault: scale, column: shipping_fee, by: 100}
    expect:
      - {root: orders, columns: [channel]}
      - {root: orders, columns: [shipping_fee]}

  - name: orders lost, and stores loaded twice
    type: two faults
    windows: [week]
    edits:
      - {table: orders, fault: lose_rows, percent: 50}
      - {table: stores, fault: double_rows, percent: 10}
    expect:
      - {root: orders, columns: []}
      - {root: stores, columns: []}

  - name: a source fault, and a model bug in another column
    type: two faults
    windows: [week]
    edits:
      - {table: orders, fault: blank, column: shipping_fee, percent: 50}
      - {model: stg_payments, replace: amount_cents / 100, with: amount_cents / 1000}
    expect:
      - {root: orders, columns: [shipping_fee]}
      - {root: stg_payments, columns: [amount]}

  - name: two model bugs
    type: two faults
    edits:
      - {model: fct_order_lines, replace: items.quantity * products.weight_kg, with: products.weight_kg}
      - {model: daily_sales, replace: sum(shipping_fee), with: avg(shipping_fee)}
    expect:
      - {root: fct_order_lines, columns: [weight_kg]}
      - {root: daily_sales, columns: [shipping]}

  - name: model adds the discount, beside prices +1%
    type: model bug beside a harmless change
    edits:
      - {table: order_items, fault: scale, column: unit_price, by: 1.01}
      - {model: fct_order_lines, replace: 1 - orders.discount_rate, with: 1 + orders.discount_rate}
    expect: [{root: fct_order_lines, columns: [revenue]}]

  - name: model ignores quantity in cost, beside shipping +2%
    type: model bug beside a harmless change
    edits:
      - {table: orders, fault: scale, column: shipping_fee, by: 1.02}
      - {model: fct_order_lines, replace: items.quantity * products.unit_cost, with: products.unit_cost}
    expect: [{root: fct_order_lines, columns: [cost]}]

  - name: model forgets cents, beside payments +1%
    type: model bug beside a harmless change
    edits:
      - {table: payments, fault: scale, column: amount_cents, by: 1.01}
      - {model: stg_payments, replace: amount_cents / 100, with: amount_cents / 1}
    expect: [{root: stg_payments, columns: [amount]}]

  - name: model drops unpaid orders, beside shipping +2%
    type: model bug beside a harmless change
    edits:
      - {table: orders, fault: scale, column: shipping_fee, by: 1.02}
      - {model: fct_orders, replace: left join __dbt__cte__, with: join __dbt__cte__}
    expect: [{root: fct_orders, columns: []}]

  - name: model adds cost to margin, beside costs +1%
    type: model bug beside a harmless change
    edits:
      - {table: products, fault: scale, column: unit_cost, by: 1.01}
      - {model: daily_margin, replace: revenue - cost, with: revenue + cost}
    expect: [{root: daily_margin, columns: [margin]}]

  - name: model doubles shipping, beside shipping +2%
    type: model bug beside a harmless change
    windows: [week]
    edits:
      - {table: orders, fault: scale, column: shipping_fee, by: 1.02}
      - model: fct_orders
        replace: orders.shipping_fee,
        with: orders.shipping_fee * case when {window} then 2 else 1 end as shipping_fee,
        day_column: orders.order_date
    expect: [{root: fct_orders, columns: [shipping_fee]}]

  - name: model sums a window, beside exchange rates +1%
    type: model bug beside a harmless change
    edits:
      - {table: fx_rates, fault: scale, column: usd_rate, by: 1.01}
      - {model: revenue_trend, replace: avg(sum(revenue)), with: sum(sum(revenue))}
    expect: [{root: revenue_trend, columns: [weekly_average]}]

  - name: a source drops a column
    type: schema change
    edits: [{table: customers, select: "select * exclude (email) from {table}"}]
    expect: [{root: customers, columns: [email]}]

  - name: a source gains a column
    type: schema change
    edits: [{table: products, select: "select *, 'acme' as supplier from {table}"}]
    expect: [{root: products, columns: [supplier]}]

  - name: a source renames a column
    type: schema change
    edits: [{table: customers, select: "select customer_id, email as contact, segment from {table}"}]
    expect: [{root: customers, columns: [contact, email]}]

  - name: a number becomes text
    type: schema change
    edits:
      - {table: stores, select: "select * replace (cast(floor_area as varchar) as floor_area) from {table}"}
    expect: [{root: stores, columns: [floor_area]}]

  - name: a fraction becomes an integer
    type: schema change
    edits:
      - {table: orders, select: "select * replace (cast(shipping_fee as integer) as shipping_fee) from {table}"}
    expect: [{root: orders, columns: [shipping_fee]}]

  - name: model drops a column
    type: schema change
    edits: [{model: fct_orders, replace: "orders.channel,", with: ""}]
    expect: [{root: fct_orders, columns: [channel]}]

controls:
  - name: rebuild with no change
    same_rows: true
  - name: orders shuffled
    same_rows: true
    edits: [{table: orders, select: "select * from {table} order by md5(order_id::varchar)"}]
  - name: order items shuffled
    same_rows: true
    edits: [{table: order_items, select: "select * from {table} order by md5(item_id::varchar)"}]
  - name: dimensions reversed
    same_rows: true
    edits:
      - {table: products, select: "select * from {table} order by product_id desc"}
      - {table: customers, select: "select * from {table} order by customer_id desc"}
      - {table: stores, select: "select * from {table} order by store_id desc"}
  - name: rebuild on 2 threads
    same_rows: true
    threads: 2
  - name: rebuild on 7 threads
    same_rows: true
    threads: 7
  - name: refactor that reorders a product
    same_rows: true
    edits:
      - model: fct_order_lines
        replace: items.quantity * items.unit_price * (1 - orders.discount_rate) * rates.usd_rate
        with: rates.usd_rate * (items.unit_price - items.unit_price * orders.discount_rate) * items.quantity
  - name: refactor that splits a sum
    same_rows: true
    edits: [{model: daily_margin, replace: sum(revenue - cost), with: sum(revenue) - sum(cost)}]
  - name: refactor that rewrites a filter
    same_rows: true
    edits: [{model: daily_sales, replace: "status <> 'cancelled'", with: "status in ('delivered', 'returned')"}]
  - name: shipping +2%
    edits: [{table: orders, fault: scale, column: shipping_fee, by: 1.02}]
  - name: prices +1%
    edits: [{table: order_items, fault: scale, column: unit_price, by: 1.01}]
  - name: refactor beside shipping +2%
    edits:
      - {table: orders, fault: scale, column: shipping_fee, by: 1.02}
      - {model: daily_sales, replace: sum(shipping_fee), with: count(*) * avg(shipping_fee)}
  - name: three new products
    edits:
      - table: products
        select: >-
          select * from {table} union all
          select * replace (product_id + 500 as product_id) from {table} where product_id <= 3
  - name: a customer changes address
    edits:
      - table: customers
        select: >-
          select * replace (case when customer_id = 7 then 'moved@example.com' else email end as email)
          from {table}
