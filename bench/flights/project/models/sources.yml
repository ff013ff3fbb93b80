version: 2
sources:
  - name: raw
    tables:
      - name: flights
      - name: weather
      - name: planes
      - name: airlines
