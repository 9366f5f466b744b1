"""Comparisons with a number: "more than 5", "3 or fewer", "twice"."""

import re

from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.roles import Role
from orchestration.language.spans import Match, Rules, Spans
from tools.query.values import Bounds

_ENDS_THERE = re.compile(r"(?i) ?(?:db(?:mv)?)?(?:[?.,]|$)")
COMPARISON_OF_ROLE: dict[Role, str] = {
    "over": "more_than",
    "or_more": "at_least",
    "or_fewer": "at_most",
    "under": "fewer_than",
}


def compared(comparison: str, number: float) -> Bounds:
    return {
        "more_than": Bounds(low=number, strict=True),
        "at_least": Bounds(low=number),
        "fewer_than": Bounds(high=number, strict=True),
        "at_most": Bounds(high=number),
        "exactly": Bounds(number, number),
    }[comparison]


rules: Rules[Surroundings] = Rules()


@rules.on("times")
def _once_or_twice(match: Match, around: Surroundings) -> Spans | None:
    return [match[0].but(role="number"), match[0].but(value=None)] if match[0].value else None


@rules.on("(?<= compare|over|under|switch) (dash|or_more) number")
def _signed(match: Match, around: Surroundings) -> Spans | None:
    sign = {"-": -1, "+": 1}.get(around.question[match[0].start : match[1].start])
    return match.become("number", sign * match[1].value) if sign else None


@rules.on("(?<! number|times) (or_more|or_fewer) than? (?= number)")
def _and_more_than(match: Match, around: Surroundings) -> Spans:
    """In "T4s and more than 5 T3s" the "and" is a conjunction."""
    comparison = "more_than" if match.has("or_more") else "fewer_than"
    conjunction = match[0].words.split()[0]
    return [match[0].but(role="or" if conjunction == "or" else "and"), match[-1].but(role="compare", value=comparison)]


@rules.on("(compare|over|under) number (?! share) times?", "number times? (or_more|or_fewer) times?")
def _bounds(match: Match, around: Surroundings) -> Spans | None:
    number = match.value("number")
    comparison = match.value("compare") or COMPARISON_OF_ROLE[match.one(*COMPARISON_OF_ROLE).role]
    is_alone = around.in_thread and _ENDS_THERE.match(around.question, match[-1].end)  # a level's, and not a count's
    is_a_count = isinstance(number, int) and number >= 0
    return match.become("bounds", compared(comparison, number)) if is_a_count or is_alone else None


@rules.on("number event (or_more|or_fewer)")
def _bounds_around(match: Match, around: Surroundings) -> Spans | None:
    """ "5 T3s or more"."""
    bounds = _bounds(Match([match[0], match[2]]), around)
    return bounds and [bounds[0].but(end=match[0].end), match[1]]


@rules.on("bounds (and|but) bounds")
def _two_bounds(match: Match, around: Surroundings) -> Spans | None:
    floor, ceiling = sorted((match[0].value, match[2].value), key=lambda bounds: bounds.low is None)
    if floor.low is None or ceiling.high is None:
        return None
    if floor.strict == ceiling.strict:
        return match.become("bounds", floor.but(high=ceiling.high))
    return match.become("bounds", Bounds(floor.low + floor.strict, ceiling.high - ceiling.strict))


@rules.on("number (?= event|noun? state)")
def _zero(match: Match, around: Surroundings) -> Spans | None:
    return match.become("not") if match[0].value == 0 else None


rules.delete("(?<= event) count (of|is)? (?= bounds)")  # "a T3 count over 10"
rules.rename("compare", "under (?= time|duration)", value="fewer_than")
rules.rename("on", "under")
rules.delete("repeatedly (?= comma? bounds)")
rules.rename("bounds", "repeatedly times?", value=Bounds(low=2))
rules.rename("bounds", "only (one|article single) (?= event)", value=Bounds(1, 1))
rules.delete("(?<= not) has? (article? single|one) (?= event|of)")
