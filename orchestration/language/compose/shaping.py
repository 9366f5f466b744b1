"""Chooses the answer's shape, and gives a bare number its meaning."""

from dataclasses import replace

from config.knowledge import Knowledge
from orchestration.language.compose import findings, listings, rates, tallies
from orchestration.language.compose.nouns import Nouns
from orchestration.language.compose.sentence import Sentence
from orchestration.language.compose.shape import Clues, Shape
from orchestration.language.grammar.amounts import compared
from orchestration.language.problems import instead_of, quote, unclear
from orchestration.language.spans import Pattern
from tools.query.model import ATTRIBUTES, Query, View
from tools.query.values import MAX_ROWS

_NOUN_BY_EVENT = Pattern("(?<! count) noun (on|in|for|identifier|time)* by (count|of|the)* event")
_BEFORE_A_LENGTH = ("rank", "latest", "earliest", "show", "which", "switch", "only", "narrow", "filter", "")


def read_shape(sentence: Sentence, base: Query | None, scope_types: list[str], knowledge: Knowledge) -> Shape:
    nouns = Nouns(sentence, scope_types, knowledge)
    clues = Clues(sentence, nouns, base, scope_types, knowledge)
    shape = findings.shape_of(clues) or rates.shape_of(clues) or _ordinary(clues)
    if shape.subject in ATTRIBUTES and shape.view in (View.LIST, View.COUNT):
        shape = replace(shape, view=View.BREAKDOWN)
    traces_a_path = shape.view is View.LIST and not sentence.items("event") and len(scope_types) == 1
    nouns.check_rest_are_scenery(shape.subject, traces_a_path=traces_a_path)
    return _with_number(shape, sentence, base)


def _ordinary(clues: Clues) -> Shape:
    sentence, nouns = clues.sentence, clues.nouns
    is_grouped = nouns.grouping() is not None
    if sentence.has("rank") or (
        _NOUN_BY_EVENT.search(sentence.spans) and not is_grouped and not sentence.has("sorted")
    ):
        return tallies.ranking(clues)
    if (
        is_grouped
        or sentence.has("split", "periodic", "per")
        or (sentence.has("sorted") and (nouns or clues.earlier_entity))
    ):
        return tallies.breakdown(clues)
    return tallies.count(clues) if sentence.has("count") else listings.listing(clues)


def _with_number(shape: Shape, sentence: Sentence, base: Query | None) -> Shape:
    """A bare number is a length ("top 5"), or a new threshold ("make it 12"). Otherwise it is asked about."""
    numbers = {
        index: 1 if span.value is None else span.value
        for index, span in enumerate(sentence.spans)
        if span.role == "number" or (span.role in ("one", "single") and sentence.role(index - 1) in ("rank", "latest"))
    }
    if not numbers:
        return shape
    index, number = next(iter(numbers.items()))
    lead, follow = sentence.role(sentence.before(index, "the", "to", "it", "is")), sentence.role(index + 1)
    is_usable = isinstance(number, int) and 0 < number <= MAX_ROWS and len(set(numbers.values())) == 1
    is_length = lead in _BEFORE_A_LENGTH or follow in (
        "rank",
        "latest",
        "earliest",
        "noun",
        "offender",
        "logs",
        "lines",
    )
    if is_usable and is_length and shape.view in (View.RANK, View.LINES, View.TREND):
        return replace(shape, limit=number)
    bounded = [t for t in (base.thresholds if base else ()) if t.at_least > 1 or t.at_most or t.strict]
    if (
        is_usable
        and len(bounded) == 1
        and (not bounded[0].at_least or bounded[0].at_most is None)
        and follow != "event"
    ):
        is_floor = bounded[0].at_most is None
        comparisons = ("more_than", "fewer_than") if bounded[0].strict else ("at_least", "at_most")
        sentence.free_bounds = compared(comparisons[not is_floor], number)
        return shape
    if lead == "all":
        return shape  # "all three" only says how many there were
    span = sentence.spans[index]
    wordings = [f"{words} {number}" for words in ("at least", "more than", "exactly") if follow in ("event", "times")]
    raise unclear(
        f"What does {quote(sentence.text, span)} mean here?", *(instead_of(sentence.text, span, w) for w in wordings)
    )
