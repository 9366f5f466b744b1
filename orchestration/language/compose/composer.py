"""Composes a sentence into a Query, or into an edit of the thread's last one."""

from dataclasses import replace
from datetime import datetime, timedelta

from config.knowledge import Knowledge
from orchestration.language.compose.conditions import ConditionReader, Conditions
from orchestration.language.compose.continuity import asks_about_wiring, check_stands_alone, is_follow_up
from orchestration.language.compose.period import bucket_window, needs_a_period_each, read_windows, with_a_period_each
from orchestration.language.compose.scopes import ScopeReader, merge_scopes
from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.compose.shape import INTENTS, OVER_TIME, Shape
from orchestration.language.compose.shaping import read_shape
from orchestration.language.compose.undoing import without_dropped
from orchestration.language.memory import Memory
from orchestration.language.problems import unclear
from tools.query import EVENTS, LINES, TIME_BUCKETS, LineFilter, Query, Scope, View, Window
from tools.store.dataset import Dataset

_HOURLY_UP_TO = timedelta(days=2)


def compose(
    sentence: Sentence, memory: Memory | None, now: datetime, data: Dataset, *, names_zone: bool
) -> tuple[Query, bool]:
    """The Query, and whether it follows on from the last one."""
    scopes = ScopeReader(sentence, memory, data)
    named = scopes.named()
    base = None
    if memory and is_follow_up(sentence, named, memory):
        base = without_dropped(memory.query, sentence, data.knowledge)
    else:
        check_stands_alone(sentence)
    named += scopes.pointed_at()
    for place_type in sentence.values("container"):
        named = scopes.containing(named or (base.scopes if base else ()), place_type)
    those = scopes.those() if base else None
    pointed = [scope for scope in (*named, those) if scope and not scope.excluded]
    shape = read_shape(
        sentence, base, [s.entity_type for s in pointed or (base.scopes if base else ())], data.knowledge
    )

    if shape.view is View.LIST and sentence.role(0) in ("is", "has") and not sentence.has("noun"):
        named = [scope for scope in named if scope.entity_type != shape.subject]  # "is X on Y?" asks where X is
    earlier = Query(view=shape.view, scopes=(those,) if those else (), zone=str(now.tzinfo), dataset=data.name)
    if base and not asks_about_wiring(sentence, shape, base, pointed):
        earlier = _among(those, base, sentence, shape)
        if names_zone and not sentence.items("time") and base.windows:
            raise unclear("Should the window move to that zone? If so, ask again with the time and the zone.")
        earlier = earlier.but(zone=str(now.tzinfo)) if names_zone or sentence.items("time") else earlier
    if scopes.picked_row:
        earlier = _within_row(earlier, *scopes.picked_row, now)
    conditions = _conditions(sentence, shape, earlier, data.knowledge)
    windows: tuple[Window, ...] = ()
    if needs_a_period_each(sentence, shape):
        thresholds = with_a_period_each(conditions.as_thresholds(), sentence, shape, now)
        conditions = Conditions(thresholds=thresholds, per=conditions.per or shape.subject)
    elif (
        sentence.items("time")
        and any(threshold.windows for threshold in conditions.thresholds)
        and not sentence.has("those")
    ):
        raise unclear(
            "The last question had a period for each part, and I can't tell which to change. Can you ask it in full?"
        )
    else:
        windows = read_windows(sentence, earlier.windows, now)
    query = earlier.but(
        **vars(shape),
        scopes=merge_scopes(earlier.scopes, named, sentence),
        windows=windows,
        lines=conditions.lines,
        thresholds=conditions.thresholds,
        thresholds_per=conditions.per,
    )
    _check_answerable(query, sentence, data.knowledge)
    if (
        memory
        and query == memory.query
        and not sentence.has(*INTENTS, "switch", "identifier", "event", "time", "logs", "lines")
    ):
        raise unclear("I can't tell what to change in the last question. Can you say it another way?")
    return _settled(query), base is not None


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


def _check_answerable(query: Query, sentence: Sentence, knowledge: Knowledge) -> None:
    is_paired = any(
        "event" in item.between and {"and", "or"} & set(item.between) for item in sentence.wanted("identifier")
    )
    if is_paired and len(sentence.items("event")) > 1:
        raise unclear("That asks about different events in different places. Can you ask about each in turn?")
    only = query.scopes[0] if len(query.scopes) == 1 else None
    if (
        query.is_topology
        and only
        and only.entity_type == query.subject
        and not (only.excluded or only.from_last_answer)
    ):
        raise unclear(
            f"What would you like to know about {knowledge.entities[only.entity_type].label} `{only.values[0]}`?"
        )
    if query.subject in (*TIME_BUCKETS, OVER_TIME) and sentence.has_threshold:
        raise unclear(
            "I can apply a threshold to a whole period, but not to each hour or day of it. Which period do you mean?"
        )
    if sentence.has_threshold and any(_is_any_such_stretch(item, sentence) for item in sentence.items("time")):
        raise unclear(
            "I can't look for bursts within any such stretch. If you mean the latest one, say “in the last …”."
        )
    for name in (query.subject if query.view in (View.RANK, View.BREAKDOWN) else None, query.measure):
        entity = knowledge.entities.get(name or "")
        if entity and entity.is_behind_modem and query.lines.kinds:
            raise unclear(f"Events are logged for modems, not for {entity.plural}. Ask about modems first.")


def _is_any_such_stretch(time: Item, sentence: Sentence) -> bool:
    """ "5 T3s in 10 minutes", as against "in the last 10 minutes" or "in 24h"."""
    stretch = time.span.value.first.stretch
    is_bare = sentence.role(time.index - 1) == "in" and not time.span.words.startswith(("last", "past", "prev", "this"))
    return bool(is_bare and stretch and stretch[1] - stretch[0] < timedelta(hours=12))


def _settled(query: Query) -> Query:
    if query.subject == OVER_TIME:
        lengths = [window.end - window.start for window in query.windows if window.start and window.end]
        return query.but(subject="hour" if lengths and max(lengths) <= _HOURLY_UP_TO else "day")
    return query.but(measure=EVENTS) if query.measure == query.subject else query
