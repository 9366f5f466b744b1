"""The windows of a question: those that it names, or those that it keeps or shifts from the last one."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise

from config.knowledge import MODEM
from orchestration.language.compose.baselines import both_sides, either_side
from orchestration.language.compose.clues import counted_column, lists_things
from orchestration.language.compose.conditions import Conditions, counted_lines
from orchestration.language.compose.draft import Draft
from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.compose.windows import Calendar
from orchestration.language.grammar.order import length_of
from orchestration.language.grammar.times.values import DAY, TimePhrase, midnight
from orchestration.language.problems import NotAQueryError, Problem, quote, unclear
from orchestration.language.spans import having
from tools.query.model import (
    AsOf,
    Define,
    Diagnose,
    Diagnosis,
    During,
    Follows,
    Having,
    HitBy,
    MemberOf,
    Not,
    Predicate,
    Query,
    Select,
    Where,
    form_of,
    is_topology,
    leaves,
)
from tools.query.values import NONE, Window

_TIMELESS = (Diagnosis.CARD, Diagnosis.RECURRENCE, Diagnosis.TREND, Diagnosis.FIELDS, Diagnosis.OVERVIEW)


def covers_all_time(query: Query) -> bool:
    """It is about a period, and names none."""
    is_timeless = is_topology(query) or isinstance(query, Define) or form_of(query) in _TIMELESS
    return not (query.windows or _has_a_period_each(query) or is_timeless)


def _has_a_period_each(query: Query) -> bool:
    measures = (leaf.measure for leaf in leaves(*query.having) if isinstance(leaf, Having))
    return any(isinstance(predicate, During) for measure in measures for predicate in measure.where)


def read_period(draft: Draft, sentence: Sentence, earlier: Query, now: datetime) -> None:
    """`earlier` is what was kept of the last question."""
    query, items = draft.query, sentence.items("time")
    words = [*(index for item in items for index in item.words), *sentence.places("against", "either_side")]
    length = length_of(items[0].span) if len(items) == 1 and not sentence.has("ordering") else None
    says_within = sentence.says("in", "within") or sentence.says("switch", "allow")  # "make it ..." sets no new limit
    if length and (widened := tuple(_within(p, length, says_within) for p in query.where)) != query.where:
        return draft.change(query.where, widened, words)
    if _needs_a_period_each(sentence, query):
        conditions = Conditions.of(query)
        having = conditions.as_having(conditions.per or counted_column(query) or MODEM)
        each = _with_a_period_each(having, sentence, query, now)
        return draft.become(query.without(*conditions.where).during().narrowed(*each), words)
    if items and _has_a_period_each(query) and not sentence.has("those"):
        raise unclear(
            "The last question had a period for each part, and I can't tell which to change. Can you ask it in full?"
        )
    knows_the_repair = form_of(earlier) is Diagnosis.RECURRENCE and earlier.windows
    if sentence.has("repair") or (form_of(query) is Diagnosis.RECURRENCE and not knows_the_repair):
        windows = _since_the_repair(sentence, now)
    else:
        windows = _read_windows(sentence, earlier.windows or _other_times(earlier, sentence), now)
    if isinstance(query, Diagnose):
        is_kept = isinstance(earlier, Diagnose) and earlier.name is query.name and not sentence.has("diagnose")
        against = earlier.against if isinstance(earlier, Diagnose) and is_kept and windows == earlier.windows else ()
        if sentence.has("against", "either_side"):
            windows, against = (
                either_side(sentence, now) if sentence.has("either_side") else both_sides(sentence, windows, now)
            )
        draft.show(query.but(against=against), words)
    moved = (_moved(p, earlier.windows, windows) if p in earlier.where else p for p in query.where)
    return draft.become(query.but(where=tuple(moved)).during(*windows), words)


def _other_times(earlier: Query, sentence: Sentence) -> tuple[Window, ...]:
    """After "at 5pm on Monday", "and at 6pm?" is on Monday too, and after an incident "that day" is its day."""
    if sentence.has("then") and (hit := next((p for p in earlier.where if isinstance(p, HitBy)), None)):
        return Select(hit.incident).windows
    moments = (p.moment for p in earlier.where if isinstance(p, AsOf) and sentence.has("time", "then"))
    return tuple(Window(start=moment, end=moment + timedelta(seconds=1)) for moment in moments)


def _within(predicate: Predicate, length: timedelta, sets_one: bool) -> Predicate:
    match predicate:
        case Follows(within=within) if within or sets_one:
            return predicate.but(within=length)
        case Not(part):
            return Not(_within(part, length, sets_one))
        case Having(_, measure):
            return predicate.but(measure=measure.but(where=tuple(_within(p, length, sets_one) for p in measure.where)))
    return predicate


def _moved(predicate: Predicate, old: tuple[Window, ...], new: tuple[Window, ...]) -> Predicate:
    """The worst modem of the period is another's when the period changes."""
    is_of_the_period = isinstance(predicate, MemberOf) and predicate.select.windows == old
    return (
        MemberOf(predicate.select.during(*new)) if isinstance(predicate, MemberOf) and is_of_the_period else predicate
    )


def _since_the_repair(sentence: Sentence, now: datetime) -> tuple[Window, ...]:
    """A repair that is known only by its day counts from the end of it: that day's faults are why it was made."""
    repair, times = sentence.first("repair"), sentence.items("time")
    for item in times:
        if item.span.value.mode == "since" and item.span.value.first.day and not item.span.value.first.clock:
            sentence.remarks.append("I counted from the start of that day, so some may be from before the repair.")
    if repair is None and times:
        return _read_windows(sentence, (), now)
    dated = [item for item in times if repair is not None and item.index > repair] or times
    if not dated:
        message = "When was the repair? Reply with a time, such as “yesterday 3pm”."
        end = sentence.spans[-1 if repair is None else repair].end
        lead = sentence.text[:end] + " since the repair" * (repair is None)
        raise NotAQueryError(Problem(status="clarify", message=message, around_a_time=(lead, sentence.text[end:])))
    said = dated[0]
    phrase: TimePhrase = said.span.value
    onwards = phrase if phrase.mode == "since" else replace(phrase, mode="after")
    first, last = Calendar(sentence.text, now, is_list=False).interval(onwards)
    start = last if phrase.second else first
    if start >= now or len(times) > 1:
        raise unclear("I need the time of the repair, and no other. Ask again with it, as in “since 10am”.")
    if phrase.mode != "since" and not phrase.first.clock and start != phrase.first.moment:
        sentence.remarks.append(f"I counted from the end of {quote(sentence.text, said.span)}, not knowing the hour.")
    return (Window(start=start, end=now),)


def _read_windows(sentence: Sentence, earlier: tuple[Window, ...], now: datetime) -> tuple[Window, ...]:
    items, wanted = sentence.items("time"), sentence.wanted("time")
    calendar = Calendar(sentence.text, now, is_list=any(item.is_listed for item in items))
    for word in having(sentence.spans, "shift", "then"):
        if not earlier and all(item.span.value.first.lacks_day for item in items):
            raise unclear(f"Which time do you mean by {quote(sentence.text, word)}?")
        if word.role == "shift" and not items:
            return calendar.shifted(earlier, word.value)
        if word.role == "shift":
            raise unclear(f"I can't combine {quote(sentence.text, word)} with another time. Which day do you mean?")
        if len(wanted) == 1 and (day := wanted[0].span.value.first.day) and earlier and earlier[0].start:
            return calendar.shifted(
                earlier, (day - earlier[0].start.astimezone(now.tzinfo).date()).days
            )  # "same hours on Monday"
    if not items and sentence.says("then", "that day", "same day") and (start := earlier[0].start):
        day = midnight(start.astimezone(now.tzinfo).date(), now)
        return (Window(start=day, end=day + DAY),) if (earlier[-1].end or now) <= day + DAY else earlier
    if not items:
        return earlier
    if not wanted and any(item.stance == "drop" for item in items):
        if not earlier:
            raise unclear(f"Should I leave out {quote(sentence.text, items[0].span)}? If so, say “except”.")
        return ()
    unwanted = [item.span.value for item in items if not item.is_wanted]
    widen = sentence.has("add") and not sentence.items("event")
    return calendar.windows([item.span.value for item in wanted], unwanted, earlier, widen=widen)


def bucket_window(length: timedelta, start: str, now: datetime) -> Window:
    """Of a table's row. Days go by the clock, and anything shorter by elapsed time."""
    first = datetime.fromisoformat(start)
    return Window(start=first, end=(first.astimezone(now.tzinfo) if length >= timedelta(days=1) else first) + length)


def _needs_a_period_each(sentence: Sentence, query: Query) -> bool:
    items, events = sentence.items("time"), sentence.items("event")
    is_paired = len(events) > 1 and any("event" in item.between for item in items)  # "T3s today and T4s yesterday"
    is_contrast = any(item.stance == "not" for item in items) and not sentence.has(
        "switch"
    )  # "today but not yesterday"
    is_in_both = (sentence.has("both") or any("also" in item.between for item in items)) and len(events) < 2
    return len({item.span.words for item in items}) > 1 and (
        is_paired or (lists_things(query) and (is_contrast or is_in_both))
    )


def _with_a_period_each(conditions: Where, sentence: Sentence, query: Query, now: datetime) -> Where:
    times, events = sentence.items("time"), sentence.items("event")
    having = [condition for condition in conditions if isinstance(condition, Having)]
    if len(events) == 1 == len(conditions) == len(having):
        having = [having[0] if time.is_wanted else having[0].but(bounds=NONE) for time in times]
        events *= len(times)
    else:
        by_order = [item.span.role for item in sorted(times + events, key=lambda item: item.index)]
        alternates = all(first != second for first, second in pairwise(by_order)) and all(t.is_wanted for t in times)
        having = [one for event in events for one in having if alternates and _is_for(one, event)]
    if not lists_things(query) or not len(having) == len(times) == len(events):
        raise unclear(
            "I can't tell which period goes with which part. Ask about one, then follow up with “which of those …”."
        )
    calendar = Calendar(sentence.text, now, is_list=False)
    periods = (During(calendar.windows([time.span.value], [], [], widen=False)) for time in times)
    return tuple(
        one.but(measure=one.measure.but(where=(*counted_lines(one), period)))
        for one, period in zip(having, periods, strict=True)
    )


def _is_for(having: Having, event: Item) -> bool:
    return counted_lines(having) == (event.span.value,) and (having.bounds != NONE) == event.is_wanted
