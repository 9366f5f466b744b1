"""SQL for the time of a `line`: its windows, its bucket, and the parts of it that recur."""

from collections.abc import Sequence
from datetime import datetime

from tools.query.keys import BY_DAY, BY_HOUR, HOUR_OF_DAY, WEEKDAY, WEEKDAYS, bucket_length
from tools.query.values import Window
from tools.store.bindings import Bindings, all_of, any_of
from tools.store.rows import milliseconds

_ROUNDED = {BY_HOUR: "toStartOfHour", BY_DAY: "toStartOfDay"}  # quicker than the sum that serves any length
_TO_MONDAY = 3 * 86_400  # 1970 began on a Thursday


def unix_seconds(bucket: str) -> str:
    """The tools know a bucket by the Unix time of its start, and a result shows that as an ISO time."""
    return bucket if bucket.isdecimal() else str(int(datetime.fromisoformat(bucket).timestamp()))


class TimeSql:
    def __init__(self, bindings: Bindings, zone: str) -> None:
        self._bindings = bindings
        self._zone = zone

    def during(self, windows: Sequence[Window]) -> str:
        return f"(line.dated AND {any_of(map(self._inside, windows))})" if windows else "NOT line.dated"

    def number(self, column: str) -> str:
        """Quick to group by. It is -1 for a line with no time."""
        return f"if(line.dated, toInt64({self._number(column)}), -1)"

    def text(self, column: str, number: str) -> str:
        text = f"{self._bindings.bind(WEEKDAYS)}[{number}]" if column == WEEKDAY else f"toString({number})"
        return f"if({number} < 0, '', {text})"

    def _inside(self, window: Window) -> str:
        edges = ((">=", window.start), ("<", window.end))
        return all_of(f"line.ts {test} {self._bindings.time(milliseconds(time))}" for test, time in edges if time)

    def _number(self, column: str) -> str:
        zone = self._bindings.bind(self._zone)
        if column in (HOUR_OF_DAY, WEEKDAY):
            return f"{'toHour' if column == HOUR_OF_DAY else 'toDayOfWeek'}(toTimeZone(line.ts, {zone}))"
        if column in _ROUNDED:
            return f"toUnixTimestamp({_ROUNDED[column]}(line.ts, {zone}))"

        def offset(seconds: str) -> str:
            return f"timeZoneOffset(toDateTime({seconds}, {zone}))"

        length = bucket_length(column)
        assert length
        seconds = "toInt64(toUnixTimestamp(line.ts))"
        into = f"({seconds} + {offset(seconds)} + {_TO_MONDAY}) % {self._bindings.bind(int(length.total_seconds()))}"
        # The bucket starts that long ago by the clock, which may have been changed since.
        return f"({seconds} - {into} + {offset(seconds)} - {offset(f'{seconds} - {into}')})"
