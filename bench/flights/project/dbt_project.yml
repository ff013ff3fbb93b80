name: flights
version: "1.0"
profile: flights
# Every model is a view, so a replay needs no rebuild after loading a day.
