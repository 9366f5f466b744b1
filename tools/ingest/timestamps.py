"""Reading the times that logs carry."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

_MONTHS = {
    name: number
    for number, name in enumerate(
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"], 1
    )
}
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,9})?)?"
_NUMERIC = rf"\d{{4}}-\d{{1,2}}-\d{{1,2}}[T ,] ?{_CLOCK}(?:Z| ?UTC| ?[+-]\d\d:?\d\d)?"
_MONTH_AND_DAY = rf"(?:[A-Z][a-z]{{2}},? )?(?i:{'|'.join(_MONTHS)}) +\d{{1,2}},?"
_WORDED = rf"{_MONTH_AND_DAY} (?:\d{{4}},? (?:@ )?)?{_CLOCK}(?: (?:19|20)\d\d(?= |:|$))?"
TIMESTAMP = f"(?:{_NUMERIC}|{_WORDED})"

_NUMERIC_PARTS = re.compile(r"(\d{4})-(\d+)-(\d+)[T ,] ?(\d+):(.*)")
_WORDED_PARTS = re.compile(
    r"(?:\w{3},? )?([a-z]{3}) +(\d+),? (?:(\d{4}),? (?:@ )?)?(\d+):([\d:.,]+)(?: (\d{4}))?", re.I
)
_PLAUSIBLE_YEARS = range(1998, 2100)  # a modem that has no time of day yet reports 1970


@dataclass(frozen=True)
class TimeReader:
    zone: ZoneInfo  # for times that name none
    written_by: datetime  # a time with no year is its latest occurrence before this

    def read(self, text: str) -> datetime | None:
        """None when it is not a usable time."""
        try:
            time = self._parse(text.strip())
        except (ValueError, KeyError):
            return None
        if not time or time.year not in _PLAUSIBLE_YEARS:
            return None
        return (time if time.tzinfo else time.replace(tzinfo=self.zone)).astimezone(UTC)

    def _parse(self, text: str) -> datetime | None:
        if text[10:11] == "T":
            return datetime.fromisoformat(text)
        if parts := _NUMERIC_PARTS.fullmatch(text):
            year, month, day, hour, rest = parts.groups()
            return _assemble(int(year), int(month), day, hour, rest.replace("UTC", "Z").replace(" ", ""))
        if not (parts := _WORDED_PARTS.fullmatch(text)):
            return None
        month, day, year_before, hour, rest, year_after = parts.groups()
        if year := year_before or year_after:
            return _assemble(int(year), _MONTHS[month.lower()], day, hour, rest)
        in_leap_year = _assemble(2000, _MONTHS[month.lower()], day, hour, rest)
        latest = self.written_by + timedelta(days=2)  # clocks and zones may run ahead of the file's
        if (in_leap_year.month, in_leap_year.day) == (2, 29):
            return in_leap_year.replace(year=(latest - timedelta(days=59)).year // 4 * 4)
        this_year = in_leap_year.replace(year=latest.year, tzinfo=self.zone)
        return this_year if this_year <= latest else this_year.replace(year=latest.year - 1)


def _assemble(year: int, month: int, day: str, hour: str, rest: str) -> datetime:
    return datetime.fromisoformat(f"{year:04}-{month:02}-{day:0>2}T{hour:0>2}:{rest}")
