"""The words for a Query's parts."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from config.knowledge import Knowledge
from orchestration.language.problems import quoted
from tools.query.model import EVENTS, LINES, LineFilter, Scope, Threshold
from tools.query.values import ResultRow, Window
from tools.severity import LEVELS, or_worse

_MOST_NAMED = 4
_SEVERITY_NOUNS = {or_worse("error"): "error", ("warning",): "warning", ("notice",): "notice"}


def code(name: object) -> str:
    return "`" + str(name).replace("`", "'") + "`"


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def some_names(names: Sequence[object], total: int | None = None, conjunction: str = "and") -> str:
    total = len(names) if total is None else total
    if total <= _MOST_NAMED:
        return listed(map(code, names), conjunction)
    return listed([*map(code, names[: _MOST_NAMED - 1]), f"{total - _MOST_NAMED + 1:,} more"], conjunction)


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def first_few(lines: Sequence[str], most: int) -> list[str]:
    """One more is shown rather than counted, as that takes no more room."""
    rest = len(lines) - most
    return list(lines) if rest <= 1 else [*lines[:most], f"and {rest:,} more"]


def cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return f"{capitalised(text)}."


def moment(when: datetime, zone: str, *, year: bool = False) -> str:
    local = when.astimezone(ZoneInfo(zone))
    seconds = f":{local:%S}" if local.second else ""
    return f"{local:%a %b} {local.day}{f', {local.year}' if year else ''} {local:%H:%M}{seconds}"


def minute(when: datetime, zone: str, *, year: bool = False) -> str:
    return moment(when.replace(second=0), zone, year=year)


def day(when: datetime) -> str:
    return f"{when:%a %b} {when.day}"


def window(period: Window, zone: str) -> str:
    start, end = (edge and edge.astimezone(ZoneInfo(zone)) for edge in (period.start, period.end))
    if start and end and start.time() == end.time() == time() and end.date() - start.date() == timedelta(days=1):
        return f"{day(start)}, {start.year} 00:00 to 24:00"
    if start and end:
        offsets = [f" {edge:%Z}" if start.utcoffset() != end.utcoffset() else "" for edge in (start, end)]
        first, last = moment(start, zone, year=True), moment(end, zone, year=start.year != end.year)
        return f"{first}{offsets[0]} to {last}{offsets[1]}"
    return (
        f"from {moment(start, zone, year=True)}" if start else f"before {moment(end, zone, year=True)}" if end else ""
    )


class Wording:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def noun(self, subject: str, number: int = 2) -> str:
        if entity := self._knowledge.entities.get(subject):
            return entity.label if number == 1 else entity.plural
        plurals = {"severity": "severities"}
        singular = {EVENTS: "event", LINES: "line"}.get(subject, subject)
        return singular if number == 1 else plurals.get(singular, singular + "s")

    def number_of(self, number: int, subject: str) -> str:
        return f"{number:,} {self.noun(subject, number)}"

    def kind(self, name: str, number: int = 2) -> str:
        kind = self._knowledge.kinds.get(name)
        return name if not kind else kind.label if number == 1 else kind.plural

    def kind_labels(self, rows: Sequence[ResultRow]) -> dict[str, str]:
        return {kind: self.kind(kind, 1) for row in rows if isinstance(kind := row.get("kind"), str)}

    def events(self, lines: LineFilter, number: int = 2, unit: str = EVENTS) -> str:
        """Such as "critical T3 timeouts containing “unicast”"."""
        noun = self.noun(unit, number)
        levels = self._levels(lines.severities)
        if lines.kinds:
            kinds = self._kinds(lines.kinds, 1 if unit == LINES else number, "or")
            words = f"{kinds} {noun}" if unit == LINES else kinds
            words = f"{levels} {words}" if levels else words
        elif unit == EVENTS and (severity := _SEVERITY_NOUNS.get(lines.severities)):
            words = severity + "s" * (number != 1)
        else:
            words = f"{levels} {noun}".strip()
        if lines.event_ids:
            words += f" with id {some_names(lines.event_ids, conjunction='or')}"
        if lines.texts:
            words += " containing " + listed(map(quoted, lines.texts), "or" if lines.any_text else "and")
        unwanted = [
            *([self._kinds(lines.without_kinds, 2, "and")] if lines.without_kinds else []),
            *([f"{self._levels(lines.without_severities)} lines"] if lines.without_severities else []),
            *(f"event {code(event_id)}" for event_id in lines.without_event_ids),
            *(f"lines containing {quoted(text)}" for text in lines.without_texts),
        ]
        return f"{words} other than {listed(unwanted)}" if unwanted else words

    def threshold(self, threshold: Threshold) -> str:
        low, high = threshold.at_least, threshold.at_most
        if threshold.strict and high != 0:
            amount = f"more than {low - 1:,} " if high is None else f"fewer than {high + 1:,} "
        elif high is None:
            amount = "" if low == 1 else f"at least {low:,} "
        else:
            amount = "no " if high <= 0 else f"exactly {low:,} " if low == high else f"{low:,} to {high:,} "
        if threshold.measure in (EVENTS, LINES):
            return amount + self.events(threshold.lines, unit=threshold.measure)
        return (
            amount + self.noun(threshold.measure) + (f" with {self.events(threshold.lines)}" if threshold.lines else "")
        )

    def scope(self, scope: Scope) -> str:
        number = len(scope.values)
        if scope.from_last_answer and number > _MOST_NAMED:
            return f"the {self.number_of(number, scope.entity_type)} found earlier"
        if not number:
            return f"no {self.noun(scope.entity_type)}"
        return f"{self.noun(scope.entity_type, number)} {some_names(scope.values)}"

    def where(self, scopes: Sequence[Scope]) -> str:
        """Starts with a space unless it is empty."""

        def preposition(scope: Scope) -> str:
            return (
                "leaving out"
                if scope.excluded
                else "on"
                if self._knowledge.entities[scope.entity_type].is_place
                else "for"
            )

        ordered = sorted(scopes, key=lambda scope: scope.excluded)
        return "".join(f"{',' * scope.excluded} {preposition(scope)} {self.scope(scope)}" for scope in ordered)

    def _kinds(self, kinds: Sequence[str], number: int, conjunction: str) -> str:
        faults = self._knowledge.fault_kinds
        if set(faults) <= set(kinds):
            return listed(
                ["fault" + "s" * (number != 1), *(self.kind(k, number) for k in kinds if k not in faults)], conjunction
            )
        return listed((self.kind(kind, number) for kind in kinds), conjunction)

    def _levels(self, severities: Sequence[str]) -> str:
        if len(severities) > 1 and set(severities) == set(LEVELS[: len(severities)]):
            return f"{LEVELS[len(severities) - 1]}-or-worse"
        return listed(severities, "or")
