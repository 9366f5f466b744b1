"""Composes a sentence into a Query, or into an edit of the thread's last one."""

from dataclasses import replace
from datetime import datetime, timedelta

from config.knowledge import Knowledge
from orchestration.language.compose import findings
from orchestration.language.compose.baselines import both_sides
from orchestration.language.compose.checks import check_answerable
from orchestration.language.compose.conditions import ConditionReader, Conditions
from orchestration.language.compose.continuity import asks_about_wiring, check_stands_alone, is_follow_up
from orchestration.language.compose.period import (
    bucket_window,
    needs_a_period_each,
    read_windows,
    since_the_repair,
    with_a_period_each,
)
from orchestration.language.compose.scopes import ScopeReader, merge_scopes
from orchestration.language.compose.sentence import Sentence
from orchestration.language.compose.shape import INTENTS, OVER_TIME, Shape
from orchestration.language.compose.shaping import read_shape
from orchestration.language.compose.undoing import without_dropped
from orchestration.language.memory import Episode, Memory
from orchestration.language.problems import Choice, unclear
from orchestration.language.spans import having
from tools.query.model import EVENTS, LINES, TIME_BUCKETS, LineFilter, Query, Scope, View
from tools.query.values import MAX_ROWS, Window
from tools.store.dataset import Dataset

_HOURLY_UP_TO = timedelta(days=3)


class Composer:
    def __init__(
        self, sentence: Sentence, memory: Memory | None, now: datetime, data: Dataset, *, names_zone: bool
    ) -> None:
        self._sentence = sentence
        self._memory = memory
        self._now = now
        self._data = data
        self._names_zone = names_zone
        self._scopes = ScopeReader(sentence, memory, data)
        self.base: Query | None = None  # the question that this one follows on from

    def compose(self) -> Query:
        sentence, knowledge = self._sentence, self._data.knowledge
        if sentence.has("definition"):
            return self._definition()
        named = self._named()
        those = self._scopes.those() if self.base else None
        pointed = [scope for scope in (*named, those) if scope and not scope.excluded]
        scope_types = [scope.entity_type for scope in pointed or (self.base.scopes if self.base else ())]
        shape = read_shape(sentence, self.base, scope_types, knowledge)
        if shape.view is View.LIST and sentence.role(0) in ("is", "has") and not sentence.has("noun"):
            named = [scope for scope in named if scope.entity_type != shape.subject]  # "is X on Y?" asks where X is

        earlier = self._earlier(shape, those, pointed)
        query = earlier.but(**vars(shape), scopes=merge_scopes(earlier.scopes, named, sentence))
        query = self._with_period(query, _conditions(sentence, shape, earlier, knowledge), earlier)
        if query.view.is_finding:
            query = findings.fitted(self._with_all_time(query), sentence, self._data)
        check_answerable(query, sentence, knowledge)
        says_something = sentence.has(*INTENTS, "switch", "identifier", "event", "time", "logs", "lines", "row")
        if self._memory and query == self._memory.query and not says_something:
            raise unclear("I can't tell what to change in the last question. Can you say it another way?")
        return self._settled(query)

    def _fresh(self, view: View) -> Query:
        return Query(view=view, zone=str(self._now.tzinfo), dataset=self._data.name)

    def _definition(self) -> Query:
        if self._sentence.has("identifier", "event", "time", "count", "rank", "diagnose"):
            raise unclear("That is two questions in one. Can you ask them one at a time?")
        terms = (term for span in having(self._sentence.spans, "definition") for term in span.value)
        return self._fresh(View.EXPLAIN).but(terms=tuple(dict.fromkeys(terms)))

    def _named(self) -> list[Scope]:
        """The scopes that the sentence names or points at. They also settle whether it is a follow-up."""
        sentence, scopes = self._sentence, self._scopes
        named = scopes.named()
        if self._memory and is_follow_up(sentence, named, self._memory):
            self.base = without_dropped(self._memory.query, sentence, self._data.knowledge)
        else:
            check_stands_alone(sentence)
        named += scopes.pointed_at()
        if self.base and sentence.has("diagnose") and not (named or sentence.has("those", "everywhere")):
            named = scopes.found()
        for place_type in sentence.values("container"):
            named = scopes.containing(named or (self.base.scopes if self.base else ()), place_type)
        return named

    def _earlier(self, shape: Shape, those: Scope | None, pointed: list[Scope]) -> Query:
        """What is kept of the last question."""
        sentence, base = self._sentence, self.base
        earlier = self._fresh(shape.view).but(scopes=(those,) if those else ())
        if base and not asks_about_wiring(sentence, shape, base, pointed):
            earlier = findings.carried_over(_among(those, base, sentence, shape), shape, sentence, self._data.knowledge)
            if self._names_zone and not sentence.items("time") and base.windows:
                raise unclear("Should the window move to that zone? If so, ask again with the time and the zone.")
            if self._names_zone or sentence.items("time"):
                earlier = earlier.but(zone=str(self._now.tzinfo))
            if incident := self._scopes.picked_incident or self._implied_incident(shape, base):
                earlier = incident.narrow(earlier, with_kinds=not shape.view.is_finding)
        return _within_row(earlier, *self._scopes.picked_row, self._now) if self._scopes.picked_row else earlier

    def _implied_incident(self, shape: Shape, base: Query) -> Episode | None:
        """After one incident, "which modems?" and "show the lines" are about it."""
        sentence, memory = self._sentence, self._memory
        leaves_it = sentence.has("identifier", "time", "shift", "everywhere", "all_time", "whichever", "undo")
        if not memory or base.view is not View.INCIDENTS or shape.view in (View.INCIDENTS, View.DIGEST) or leaves_it:
            return None
        if not memory.incident and memory.incidents and shape.names_entities and not sentence.items("event"):
            choices = (
                Choice(label=incident.label, question=f"{sentence.text.rstrip('?')} for #{number}")
                for number, incident in enumerate(memory.incidents[:5], 1)
            )
            raise unclear("In which incident?", *choices)
        return memory.incident

    def _with_period(self, query: Query, conditions: Conditions, earlier: Query) -> Query:
        sentence, shape, now = self._sentence, Shape.of(query), self._now
        windows: tuple[Window, ...] = ()
        knows_the_repair = earlier.view is View.RECURRENCE and earlier.windows
        if needs_a_period_each(sentence, shape):
            thresholds = with_a_period_each(conditions.as_thresholds(), sentence, shape, now)
            conditions = Conditions(thresholds=thresholds, per=conditions.per or shape.subject)
        elif sentence.items("time") and any(t.windows for t in conditions.thresholds) and not sentence.has("those"):
            raise unclear(
                "The last question had a period for each part, and I can't tell which to change. "
                "Can you ask it in full?"
            )
        elif sentence.has("repair") or (query.view is View.RECURRENCE and not knows_the_repair):
            windows = since_the_repair(sentence, now)
        else:
            windows = read_windows(sentence, earlier.windows, now)
        against = earlier.against if windows == earlier.windows and not sentence.has("diagnose") else ()
        if sentence.has("against"):
            windows, against = both_sides(sentence, windows, now)
        lines, thresholds, per = conditions.lines, conditions.thresholds, conditions.per
        return query.but(windows=windows, against=against, lines=lines, thresholds=thresholds, thresholds_per=per)

    def _with_all_time(self, query: Query) -> Query:
        """With no window a finding covers only recent logs, so "ever", or "why?" of all the logs, must name them."""
        explains_all = self.base and not self.base.view.is_finding and self.base.covers_all_time and self.base.lines
        is_asked_for = self._sentence.has("all_time") or (explains_all and "why" in self._sentence.values("diagnose"))
        if query.windows or not is_asked_for or not (first := self._data.coverage.first):
            return query
        return query.but(windows=(Window(start=first.replace(second=0, microsecond=0)),))

    def _settled(self, query: Query) -> Query:
        if self._sentence.has("export") and query.view is View.COUNT:
            query = query.but(view=View.LIST if query.subject else View.LINES, limit=None)
        if self._sentence.has("export") and query.view is View.LINES and not self._sentence.has("number"):
            query = query.but(limit=MAX_ROWS)
        if query.subject == OVER_TIME:
            return query.but(subject="hour" if self._span_of(query.windows) <= _HOURLY_UP_TO else "day")
        return query.but(measure=EVENTS) if query.measure == query.subject else query

    def _span_of(self, windows: tuple[Window, ...]) -> timedelta:
        coverage = self._data.coverage
        start = (windows[0].start if windows else None) or coverage.first or self._now
        return ((windows[-1].end if windows else None) or coverage.last or self._now) - start


def _among(those: Scope | None, base: Query, sentence: Sentence, shape: Shape) -> Query:
    """The last question, narrowed to "those": the entities that it found, or else those behind its events."""
    names_events, names_time = bool(sentence.items("event")), bool(sentence.items("time"))
    if (
        those
        and not those.excluded
        and (names_events or (base.is_topology and (names_time or not shape.names_entities)))
    ):
        return base.but(scopes=(those,), lines=LineFilter(), thresholds=(), thresholds_per=None)
    if those and (those.excluded or base.view is View.RANK or names_time):
        return base.but(scopes=(*(s for s in base.scopes if those.excluded or not s.from_last_answer), those))
    if not those and sentence.has("those") and names_events and (base.lines or base.thresholds):
        implied = shape.subject if shape.names_entities and not sentence.has("is") else None
        if per := sentence.items("those")[0].span.value or implied:
            return base.but(lines=LineFilter(), thresholds=Conditions.of(base).as_thresholds(), thresholds_per=per)
    return base


def _within_row(query: Query, attribute: str, name: str, now: datetime) -> Query:
    if attribute in TIME_BUCKETS:
        return query.but(windows=(bucket_window(attribute, name, now),))
    return query.but(lines=query.lines.but(**{"kinds" if attribute == "kind" else "severities": (name,)}))


def _conditions(sentence: Sentence, shape: Shape, earlier: Query, knowledge: Knowledge) -> Conditions:
    base, reader = Conditions.of(earlier), ConditionReader(sentence, shape, knowledge)
    if not (base.lines or base.thresholds) and _means_faults(sentence, shape):
        base = Conditions(LineFilter(kinds=knowledge.fault_kinds))
    if not (base.thresholds and not base.lines and sentence.has("those") and sentence.items("event")):
        return reader.read(base)
    added = reader.read(Conditions())  # the earlier thresholds say who "those" are, and stay as they were
    if shape.names_entities:
        return replace(base, thresholds=base.thresholds + added.as_thresholds())
    return replace(base, lines=added.lines, thresholds=base.thresholds + added.thresholds)


def _means_faults(sentence: Sentence, shape: Shape) -> bool:
    """ "Worst" and a bare "top" rank by faults."""
    styles = sentence.values("rank")
    if not styles or "busiest" in styles or sentence.has("logs", "lines") or sentence.wanted("event"):
        return False
    return shape.measure in (EVENTS, LINES) or sentence.has("affected") or "worst" in styles
