"""The typed question that words become, and that the tools answer."""

from enum import StrEnum
from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict

from config.knowledge import Severity

FLEET = "fleet"
MAX_ROWS = 10_000
TIME_BUCKETS = ("hour", "day")
# What can be grouped by, and what can be tallied, apart from entity types.
ATTRIBUTES = ("kind", "severity", *TIME_BUCKETS)
EVENTS, LINES = "events", "lines"

ResultRow = dict[str, str | int | float | None]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class View(StrEnum):
    LINES = "lines"
    COUNT = "count"
    LIST = "list"
    RANK = "rank"
    BREAKDOWN = "breakdown"
    INCIDENTS = "incidents"
    CARD = "card"
    COMPARE = "compare"
    RECURRENCE = "recurrence"
    TREND = "trend"
    DIGEST = "digest"
    EXPLAIN = "explain"

    @property
    def is_finding(self) -> bool:
        """It has a tool and a report of its own, where the others show or tally the lines that match."""
        return self not in (View.LINES, View.COUNT, View.LIST, View.RANK, View.BREAKDOWN)


class Window(Value):
    """The start is included and the end is not."""

    start: AwareDatetime | None = None
    end: AwareDatetime | None = None


class Scope(Value):
    """Any of these entities or, when excluded, none of them."""

    entity_type: str
    values: tuple[str, ...]
    excluded: bool = False
    from_last_answer: bool = False


class LineFilter(Value):
    """What a line itself must be. An empty field asks for nothing."""

    kinds: tuple[str, ...] = ()
    without_kinds: tuple[str, ...] = ()
    event_ids: tuple[int, ...] = ()
    without_event_ids: tuple[int, ...] = ()
    severities: tuple[Severity, ...] = ()
    without_severities: tuple[Severity, ...] = ()
    texts: tuple[str, ...] = ()
    any_text: bool = False
    without_texts: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())


class Threshold(Value):
    """How often one entity must have logged something: "both X and Y" is two of these, "never Y" is at most 0."""

    lines: LineFilter
    windows: tuple[Window, ...] = ()  # instead of the question's
    measure: str = EVENTS
    at_least: int = 0
    at_most: int | None = None
    strict: bool = False  # it was put as "more than" or "fewer than", which "make it 12" keeps


class Term(Value):
    """Something to explain."""

    form: Literal["kind", "event_id", "cm_status", "message"]
    name: str


class Query(Value):
    view: View
    subject: str | None = None  # the entity type or attribute that is counted, listed, ranked or split by
    measure: str = EVENTS  # what is tallied: events, lines, or the distinct entities of a type
    scopes: tuple[Scope, ...] = ()
    lines: LineFilter = LineFilter()
    windows: tuple[Window, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    thresholds_per: str | None = None
    against: tuple[Window, ...] = ()  # what a comparison is with; by default, the same hours of earlier days
    per_modem: bool = False  # tallies are divided by each place's number of modems
    terms: tuple[Term, ...] = ()
    limit: int | None = None
    order: Literal["descending", "ascending"] = "descending"  # most or newest first, or the reverse
    zone: str = "UTC"
    dataset: str = FLEET

    @property
    def asks_about_events(self) -> bool:
        return bool(self.lines or self.windows or self.thresholds)

    @property
    def covers_all_time(self) -> bool:
        """It is about a period, and names none."""
        has_its_own = self.windows or any(threshold.windows for threshold in self.thresholds)
        is_timeless = self.is_topology or self.view in (View.CARD, View.RECURRENCE, View.TREND, View.EXPLAIN)
        return not (has_its_own or is_timeless)

    @property
    def entity_subject(self) -> str | None:
        return None if self.subject in ATTRIBUTES else self.subject

    @property
    def is_topology(self) -> bool:
        """It asks how things are connected now, rather than what they logged."""
        if self.asks_about_events or not self.entity_subject or self.view.is_finding:
            return False
        return self.view in (View.COUNT, View.LIST) or self.measure not in (EVENTS, LINES)
