"""How a query names a column. The key says where its values come from, so a query can be read without the logs.

| Key | Column |
|---|---|
| `rpd`, `cm_mac` | An entity type |
| `kind`, `severity`, `event_id`, `message`, `raw` | What every line has |
| `field:Logger`, `field:channel` | A line's field: found in the logs, or declared in YAML |
| `label:Vendor` | A modem's label |
| `time:900`, `time:weekday` | A bucket of that many seconds, or a part of the time that recurs |
| `reading:state`, `reading:us_snr` | A modem's state or level: its latest or, in a window, each poll's |
| `incident:cause`, `incident:duration` | Of an incident |
"""

from datetime import timedelta

KIND, SEVERITY, EVENT_ID, MESSAGE, RAW = OF_EVERY_LINE = ("kind", "severity", "event_id", "message", "raw")
FIELD, LABEL, TIME = "field:", "label:", "time:"
READING, INCIDENT = "reading:", "incident:"
STREET_OF = "street of "  # before the name of a label of addresses, it names a label that is made from them
NOT_THE_STREET = r"(?i)^\W*\d+\w?\W+|,.*|\s+(?:(?:apt|unit|suite|ste)\b|#).*"  # the house, the flat and the town
STATE, MAC_STATE, SINCE, LAST_SEEN = (READING + name for name in ("state", "mac_state", "since", "last_seen"))
OUT_OF_SPEC, POLLED_CHANNEL = f"{READING}out_of_spec", f"{READING}polled_channel"
CAUSE, ELEMENT, START, END, DURATION, IS_OPEN, AFFECTED = (
    INCIDENT + name for name in ("cause", "element", "start", "end", "duration", "open", "modems_affected")
)
CUSTOMER_MINUTES, CHANNEL = f"{INCIDENT}customer_minutes", f"{FIELD}channel"
HOUR_OF_DAY, WEEKDAY = f"{TIME}hour_of_day", f"{TIME}weekday"
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")  # the values of WEEKDAY
BUSINESS_DAYS, BUSINESS_HOURS = WEEKDAYS[:5], tuple(map(str, range(9, 17)))


def bucket(length: timedelta) -> str:
    return f"{TIME}{int(length.total_seconds())}"


def bucket_length(column: str | None) -> timedelta | None:
    """None for any other column."""
    seconds = column.removeprefix(TIME) if column and column.startswith(TIME) else ""
    return timedelta(seconds=int(seconds)) if seconds.isdecimal() else None


BY_HOUR, BY_DAY = bucket(timedelta(hours=1)), bucket(timedelta(days=1))


def is_entity(column: str | None) -> bool:
    return column is not None and ":" not in column and column not in OF_EVERY_LINE


def is_of_modem(column: str | None) -> bool:
    """An entity or a label: it has values whether or not anything was logged."""
    return is_entity(column) or (column or "").startswith(LABEL)


def is_reading(column: str | None) -> bool:
    return (column or "").startswith(READING)


def is_of_line(column: str) -> bool:
    return column in OF_EVERY_LINE or column.startswith(FIELD)
