"""A bare number in a follow-up is a new value for the last question: "under 25", "make it 150", "the 7th"."""

import re
from datetime import datetime, timedelta

from orchestration.language.grammar.order import length_of
from orchestration.language.grammar.times import days, lengths, phrases
from orchestration.language.memory import Memory
from orchestration.language.spans import Pattern, Spans, having, in_place_of
from tools.query.catalogue import Catalogue
from tools.query.keys import FIELD, OUT_OF_SPEC, READING, bucket, bucket_length, is_of_line, is_reading
from tools.query.model import (
    Compare,
    During,
    Follows,
    Having,
    Is,
    Predicate,
    Query,
    leaves,
)
from tools.query.values import NONE, SOME, Bounds

_AROUND_IT = "(and|switch|only|now|the|filter|on|to|is|it|that|comma|where)*"
_BARE_LENGTH = Pattern(f"^ {_AROUND_IT} time {_AROUND_IT} stop? $")
_WHO_IS_PAST = Pattern("(who|noun|those) it? is? bounds (?! event|noun|logs|lines)")
_BARE = Pattern(f"^ (which (?= is bounds))? {_AROUND_IT} (bounds|number) {_AROUND_IT} ((which|show) those)? $")
_BARE_ID = Pattern("(?<= on|except) number (?! noun|event|logs|lines|times|of)")
_RECENT_STRETCH = re.compile(r"(?i)\b(?:last|past) ?\d+ ?(h|d|w|min)[a-z]*$")
_UNITS_BY_LETTERS = {"min": "minute", "h": "hour", "d": "day", "w": "week"}


def with_new_value(spans: Spans, memory: Memory, catalogue: Catalogue, now: datetime) -> Spans:
    return (
        _finer_steps(spans, memory)
        or _day_of_the_month(spans, memory, now)
        or _new_value(spans, memory, catalogue)
        or _new_length(spans, memory, now)
        or spans
    )


def _new_value(spans: Spans, memory: Memory, catalogue: Catalogue) -> Spans | None:
    """The number has become the question's one condition on a number, with the new value."""
    level = getattr(memory.query.measure, "column", "")
    if is_reading(level) and (found_at := _WHO_IS_PAST.search(spans)):  # "who is above 50?"
        bounds = spans[found_at[1] - 1]
        return [s.but(role="trait", value=Compare(level, s.value)) if s is bounds else s for s in spans]
    if not _BARE.search(spans) or memory.query.having or having(spans, "dash"):
        return None
    [said] = having(spans, "bounds", "number")
    found = [new for old in memory.query.where if (new := _revalued(old, said.value, catalogue))]
    if having(spans, "filter"):  # "the threshold" is no id
        found = [new for new in found if isinstance(new, Compare)]
    if len(found) != 1 or (said.role == "number" and memory.query.limit and not having(spans, "filter")):
        return None
    condition = said.but(role="event" if is_of_line(found[0].column) else "trait", value=found[0])
    return [said.but(role="switch", value=None, end=said.start), condition, *having(spans, "which", "show")]


def with_numbers_named(spans: Spans, last: Query | None, catalogue: Catalogue) -> Spans:
    """In "top channels, leaving out 31", and in "on 31" after a table of channels, the number is a channel's."""
    if not (found := _BARE_ID.search(spans)):
        return spans
    columns = {span.value for span in having(spans, "noun")} | set(last.group_by if last else ())
    numbered = [
        key
        for key in columns
        if key.startswith(FIELD) and catalogue[key].type == "number" and not catalogue[key].is_amount
    ]
    if len(numbered) != 1:
        return spans
    number = spans[found[0]]
    return in_place_of(number, [number.but(role="event", value=Is(numbered[0], (f"{number.value:g}",)))], spans)


def _new_length(spans: Spans, memory: Memory, now: datetime) -> Spans | None:
    """After "the last 8 hours" or "within 20 minutes", "make it 24" is in the same unit."""
    query, numbers = memory.query, having(spans, "number")
    if not (_BARE.search(spans) and numbers and having(spans, "switch")) or query.limit:
        return None
    tests = list(leaves(*query.where))
    tests += leaves(*(part for test in tests if isinstance(test, Having) for part in test.measure.where))
    gaps = [test.within for test in tests if isinstance(test, Follows) and test.within]
    periods = [edit.words for edit in memory.edits if any(isinstance(p, During) for p in getattr(edit, "new", ()))]
    recent = _RECENT_STRETCH.search(periods[-1]) if periods and query.windows else None
    has_a_threshold = any(
        isinstance(test, Compare) or (isinstance(test, Having) and test.bounds not in (SOME, NONE)) for test in tests
    )
    if has_a_threshold or len(gaps) + bool(recent) != 1 or (gaps and gaps[0] >= timedelta(hours=1)):
        return None
    [number] = numbers
    unit = number.but(role="unit", value=_UNITS_BY_LETTERS[recent[1].lower()] if recent else "minute")
    length = [number.but(role="last", value=None, words="last")] * bool(recent) + [number, unit]
    time = phrases.rules.apply(lengths.rules.apply(length, now), now)
    return in_place_of(number, time, spans)


def _day_of_the_month(spans: Spans, memory: Memory, now: datetime) -> Spans | None:
    """After a question about one day, "what about the 7th?" is another, unless the answer has that many rows."""
    rows = max(len(memory.incidents), len(memory.table.names) if memory.table else 0)
    said = [span for span in having(spans, "row") if re.fullmatch(r"the \d+\w\w", span.words) and span.value > rows]
    if len(said) != 1 or not memory.query.windows or having(spans, "time"):
        return None
    day = [said[0].but(role="on", value=None), said[0].but(role="ordinal", words=said[0].words.split()[-1])]
    time = having(phrases.rules.apply(days.rules.apply(day, now), now), "time")
    return in_place_of(said[0], time, spans) if time else None


def _finer_steps(spans: Spans, memory: Memory) -> Spans | None:
    """After a count by hour, "make it 15 minutes" is the length of a step and not of the period."""
    step = next(filter(None, map(bucket_length, memory.query.group_by)), None)
    if not (step and _BARE_LENGTH.search(spans)):
        return None
    [said] = having(spans, "time")
    if not (length := length_of(said)) or length >= step:
        return None
    return [said.but(role="per", value=None, end=said.start), said.but(role="noun", value=bucket(length))]


def _revalued(old: Predicate, value: Bounds | float, catalogue: Catalogue) -> Is | Compare | None:
    match old:
        case Is(column, (level,), False) if column == OUT_OF_SPEC and isinstance(value, Bounds):
            return Compare(READING + level, value)
        case Compare(column, _) if catalogue[column].type == "number" and isinstance(value, Bounds):
            return Compare(column, value)
        case Compare(column, ends) if catalogue[column].type == "number" and None in (ends.low, ends.high):
            return Compare(column, ends.but(high=value) if ends.low is None else ends.but(low=value))
        case Is(column, (_,), False) if catalogue[column].type == "number" and not isinstance(value, Bounds):
            return Is(column, (f"{value:g}",))
    return None
