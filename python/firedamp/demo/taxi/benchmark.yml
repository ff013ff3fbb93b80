# The cases of `firedamp eval`; docs/eval.md describes the keys.
title: a taxi pipeline with one source
rows_per_size: 1
as_of: "2024-04-01 06:00"
windows:
  day: {from: "2024-02-14", days: 1}
  week: {from: "2024-01-22", days: 7}
  month: {from: "2024-03-01", days: 31}

faults:
  - name: distance x{size}
    type: scaled distance
    sizes: {large: 1.609, medium: 1.25, small: 1.05}
    windows: [day, week, month]
    edits: [{table: trips, fault: scale, column: trip_distance, by: "{size}"}]
    expect: [{root: trips, columns: [trip_distance]}]

  - name: fare x{size}
    type: scaled fare
    sizes: {large: 1.5, medium: 1.2, small: 1.03}
    windows: [day, week, month]
    edits: [{table: trips, fault: scale, column: fare_amount, by: "{size}"}]
    expect: [{root: trips, columns: [fare_amount]}]

  - name: passenger count NULL in {size}%
    type: missing values
    sizes: {large: 100, medium: 50, small: 10}
    windows: [day, week, month]
    edits: [{table: trips, fault: blank, column: passenger_count, percent: "{size}"}]
    expect: [{root: trips, columns: [passenger_count]}]

  - name: payment type 7 in {size}%
    type: new code
    sizes: {large: 100, medium: 50, small: 10}
    windows: [day, week, month]
    edits: [{table: trips, fault: new_code, column: payment_type, value: "7", percent: "{size}"}]
    expect: [{root: trips, columns: [payment_type]}]

  - name: "{size}% of rows lost"
    type: lost rows
    sizes: {large: 50, medium: 20, small: 5}
    windows: [day, week, month]
    edits: [{table: trips, fault: lose_rows, percent: "{size}"}]
    expect: [{root: trips, columns: []}]

  - name: flag lowercased
    type: changed case
    windows: [day, week, month]
    edits: [{table: trips, fault: change_case, column: store_and_fwd_flag}]
    expect: [{root: trips, columns: [store_and_fwd_flag]}]

  - name: distance rounded
    type: lost precision
    windows: [day, week, month]
    edits: [{table: trips, fault: round, column: trip_distance}]
    expect: [{root: trips, columns: [trip_distance]}]

  - name: model calls every trip clean
    type: model bug
    edits:
      - model: fct_trips
        replace: not (has_no_distance or has_unknown_payment or has_total_below_fare)
        with: "true"
    expect: [{root: fct_trips, columns: [is_clean]}]

  - name: model multiplies total by {size}
    type: model bug
    sizes: {large: 1.5, medium: 1.2, small: 1.05}
    windows: [month]
    edits:
      - model: fct_trips
        replace: total_amount,
        with: case when {window} then total_amount * {size} else total_amount end as total_amount,
        day_column: pickup_at
    expect: [{root: fct_trips, columns: [total_amount]}]

  - name: model blanks passenger count
    type: model bug
    windows: [month]
    edits:
      - model: fct_trips
        replace: "passenger_count,\n    distance_miles"
        with: case when not {window} then passenger_count end as passenger_count, distance_miles
        day_column: pickup_at
    expect: [{root: fct_trips, columns: [passenger_count]}]

controls:
  - name: rebuild with no change
    same_rows: true
  - name: tips +3%
    edits: [{table: trips, fault: scale, column: tip_amount, by: 1.03}]
  - name: extras +2%
    edits: [{table: trips, fault: scale, column: extra, by: 1.02}]
  - name: tips +4.5%
    edits: [{table: trips, fault: scale, column: tip_amount, by: 1.045}]
