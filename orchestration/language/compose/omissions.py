"""Follow-ups that leave out what they ask about: "and the lowest?", "for all outages?", "on which nodes?"."""

from config.knowledge import MODEM
from orchestration.language.compose.incidents import is_of_incidents
from orchestration.language.problems import unclear
from orchestration.language.spans import Pattern, Spans, having, in_place_of, without
from tools.query.keys import DURATION, is_reading
from tools.query.model import INCIDENTS, Query, Select, column_of, is_over_incidents

_BARE_TRAIT = Pattern("^ trait stop? $")
_BARE_FIGURE = Pattern("^ (and|switch|which|is|the|it)* (rank|aggregate|now) (it|is|has|in|on|time|stop)* $")
_ALL_INCIDENTS = Pattern("^ (and|switch)+ (for|of|over) all? diagnose trait? (everywhere|on|identifier|stop)* $")
_WHERE = Pattern("^ and? (on|in|at)? which noun (is|those|on|in|at|stop)* $")
_EXTREMES = {"lowest": "min", "highest": "max"}


def with_topic(spans: Spans, last: Query) -> Spans:
    """It is the last question's."""
    if _BARE_TRAIT.search(spans) and column_of(spans[0].value) == DURATION and not is_of_incidents(last):
        raise unclear("Longer or shorter than that in what? Can you ask it in full?")
    return _same_level(spans, last) or _same_figure(spans, last) or _of_those_incidents(spans, last) or spans


def _same_level(spans: Spans, last: Query) -> Spans | None:
    level = getattr(last.measure, "column", "")
    if not (is_reading(level) and _BARE_FIGURE.search(spans)) or last.group_by:
        return None
    [word] = having(spans, "rank", "aggregate", "now")
    noun = word.but(role="noun", value=level, words=level, start=word.end, uses=frozenset(["amount"]))
    if word.role == "now":
        return in_place_of(word, [noun.but(role="it", value=None), noun, word], without(spans, "it"))
    if not (function := word.value if word.role == "aggregate" else _EXTREMES.get(word.words)):
        return None
    figure = [word.but(role="aggregate", value=function), noun, noun.but(role="switch", value=None)]
    return in_place_of(word, figure, spans)


def _same_figure(spans: Spans, last: Query) -> Spans | None:
    if not (isinstance(last, Select) and is_over_incidents(last) and last.measure and _ALL_INCIDENTS.search(spans)):
        return None
    return [span for span in spans if not (span.role == "diagnose" and span.value == "incident")]


def _of_those_incidents(spans: Spans, last: Query) -> Spans | None:
    if last.unit != INCIDENTS or not _WHERE.search(spans):
        return None
    which, noun = having(spans, "which", "noun")
    incidents = [noun.but(role="has", value=None), noun.but(role="logs", value=INCIDENTS)]
    return None if noun.value == MODEM else [which, noun, *incidents, noun.but(role="same", value=None)]
