"""A bare number after a question with one condition on a number: "under 25", "make it 150", "how about 15?"."""

from orchestration.language.grammar.order import length_of
from orchestration.language.memory import Memory
from orchestration.language.spans import Pattern, Spans, having
from tools.query.catalogue import Catalogue
from tools.query.keys import OUT_OF_SPEC, READING, bucket, bucket_length, is_of_line, is_reading
from tools.query.model import Compare, Is, Predicate
from tools.query.values import Bounds

_AROUND_IT = "(and|switch|only|now|the|filter|to|is|it|that|comma|where)*"
_BARE_LENGTH = Pattern(f"^ {_AROUND_IT} time {_AROUND_IT} stop? $")
_WHO_IS_PAST = Pattern("(who|noun|those) it? is? bounds (?! event|noun|logs|lines)")
_BARE = Pattern(f"^ (which (?= is bounds))? {_AROUND_IT} (bounds|number) {_AROUND_IT} ((which|show) those)? $")


def with_new_value(spans: Spans, memory: Memory, catalogue: Catalogue) -> Spans:
    """The number has become that condition, with the new value."""
    if finer := _finer_steps(spans, memory):
        return finer
    level = getattr(memory.query.measure, "column", "")
    if is_reading(level) and (found_at := _WHO_IS_PAST.search(spans)):  # "who is above 50?"
        bounds = spans[found_at[1] - 1]
        return [s.but(role="trait", value=Compare(level, s.value)) if s is bounds else s for s in spans]
    if not _BARE.search(spans) or memory.query.having or having(spans, "dash"):
        return spans
    [said] = having(spans, "bounds", "number")
    found = [new for old in memory.query.where if (new := _revalued(old, said.value, catalogue))]
    if having(spans, "filter"):  # "the threshold" is no id
        found = [new for new in found if isinstance(new, Compare)]
    if len(found) != 1 or (said.role == "number" and memory.query.limit and not having(spans, "filter")):
        return spans
    condition = said.but(role="event" if is_of_line(found[0].column) else "trait", value=found[0])
    return [said.but(role="switch", value=None, end=said.start), condition, *having(spans, "which", "show")]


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
