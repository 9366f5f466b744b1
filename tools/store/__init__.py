"""The log store, and the only ClickHouse SQL."""
