"""Whether 03/04/2026 is in March or in April, decided once for a whole file."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal

from config.errors import UserError
from tools.ingest.timestamps import PLAUSIBLE_YEARS, DayFirst

DateOrder = Literal["day-first", "month-first"]
Survey = Callable[[DayFirst], Iterable[object]]  # reads the file again, asking this about each date

_MONTH_FIRST_ZONES = ("America/", "US/", "Canada/", "Pacific/Honolulu", "UTC", "Etc/")
_OTHER: dict[DateOrder, DateOrder] = {"day-first": "month-first", "month-first": "day-first"}


def _forced(first: int, second: int) -> DateOrder | None:
    return "day-first" if 12 < first <= 31 else "month-first" if 12 < second <= 31 else None


def _is_either_way(first: int, second: int, year: int) -> bool:
    return 1 <= first <= 12 and 1 <= second <= 12 and year in PLAUSIBLE_YEARS


class DateOrderJudge:
    """The file is surveyed only if a date that reads both ways comes before any that reads one way."""

    def __init__(self, stated: DateOrder | None, zone: str, written_on: date, survey: Survey | None) -> None:
        self._order = stated
        self._usual: DateOrder = "month-first" if zone.startswith(_MONTH_FIRST_ZONES) else "day-first"
        self._written_on = written_on
        self._survey = survey
        self._doubt: str | None = None

    @property
    def notes(self) -> list[str]:
        return [self._doubt] if self._doubt else []

    def day_first(self, first: int, second: int, year: int) -> bool:
        if forced := _forced(first, second):
            self._order = self._order or forced
            if forced != self._order and not self._doubt:
                self._doubt = (
                    f"Dates were read {self._order}, but some, such as {first}/{second}/{year}, can only be {forced} "
                    "and were read so. If the file joins two sources, ingest them apart."
                )
            return forced == "day-first"
        if not self._order and first != second and _is_either_way(first, second, year):
            self._order = self._infer(first, second, year)
        return self._order == "day-first"

    def _infer(self, *example: int) -> DateOrder:
        dates = {example}
        proof: list[DateOrder] = []

        def observe(first: int, second: int, year: int) -> bool:
            if forced := _forced(first, second):
                proof.append(forced)
            elif _is_either_way(first, second, year):
                dates.add((first, second, year))
            return first > 12

        with suppress(UserError):  # the real reading reports it, when it gets that far
            for _ in self._survey(observe) if self._survey else ():
                if proof:
                    break
        if proof:
            return proof[0]
        order = min((self._usual, _OTHER[self._usual]), key=lambda order: self._oddness(dates, order))
        self._doubt = (
            f"Its dates, such as {'/'.join(map(str, example))}, could be day-first or month-first, and were read "
            f"{order}. If that is wrong, ingest it again with --date-order {_OTHER[order]}."
        )
        return order

    def _oddness(self, dates: set[tuple[int, ...]], order: DateOrder) -> tuple[bool, timedelta]:
        """A log is not from the future, and its days lie close together."""
        days = [date(year, b, a) if order == "day-first" else date(year, a, b) for a, b, year in dates]
        # With no file to survey the line is a feed's, so it is of today.
        span = max(days) - min(days) if self._survey else abs(self._written_on - days[0])
        return max(days) > self._written_on + timedelta(days=2), span
