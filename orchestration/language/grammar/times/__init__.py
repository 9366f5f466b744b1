"""The grammar of time. Its rules apply in the order lengths, clocks, days, phrases."""
