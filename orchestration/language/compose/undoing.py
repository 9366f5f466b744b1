"""The last question, less the filters that a follow-up drops."""

from config.knowledge import MODEM, Knowledge
from orchestration.language.compose.sentence import Sentence
from orchestration.language.problems import Choice, unclear
from tools.query.model import TIME_BUCKETS, Query

_LINE_FILTERS = {"kind": "kinds", "severity": "severities", "text": "texts"}
_EVERY_FILTER = {"scope", "time", "threshold", *_LINE_FILTERS}


def without_dropped(query: Query, sentence: Sentence, knowledge: Knowledge) -> Query:
    dropped = _dropped(query, sentence, knowledge)
    lines = query.lines
    for what, name in _LINE_FILTERS.items():
        if what in dropped:
            lines = lines.but(**{name: ()})
        if dropped & {what, "exclusion"}:
            lines = lines.but(**{f"without_{name}": ()})
    if dropped & {"kind", "exclusion"}:
        lines = lines.but(event_ids=() if "kind" in dropped else lines.event_ids, without_event_ids=())
    if "threshold" in dropped and "kind" not in dropped and query.thresholds and not lines:
        lines = query.thresholds[0].lines
    is_lifted = {"scope"} | ({"exclusion"} & dropped)
    return query.but(
        scopes=tuple(
            scope
            for scope in query.scopes
            if scope.entity_type not in dropped and dropped.isdisjoint(is_lifted if scope.excluded else {"scope"})
        ),
        lines=lines,
        windows=() if "time" in dropped else query.windows,
        thresholds=() if "threshold" in dropped else query.thresholds,
        limit=None if "limit" in dropped else query.limit,
    )


def _dropped(query: Query, sentence: Sentence, knowledge: Knowledge) -> set[str]:
    dropped: set[str] = sentence.values("undo") | sentence.values("whichever")
    if "filter" in dropped:
        dropped.add(_the_only_filter(query))
    if "filters" in dropped:
        dropped |= _EVERY_FILTER
    if sentence.has("all_time") or dropped & set(TIME_BUCKETS):
        dropped.add("time")
    wants_all_logs = sentence.has("all") and sentence.has("logs", "lines") and not sentence.has("the", "those", "event")
    if sentence.has("everything") or wants_all_logs:
        dropped |= {"kind", "severity", "threshold"}
    # "across all nodes" lifts the place, even if that was a pod or a modem.
    unscoped_types = (dropped & knowledge.entities.keys()) - {scope.entity_type for scope in query.scopes}
    if sentence.has("everywhere") or unscoped_types - ({MODEM} if sentence.has("it", "those", "row") else set()):
        dropped.add("scope")
    return dropped


def _the_only_filter(query: Query) -> str:
    present = [what for what, name in _LINE_FILTERS.items() if getattr(query.lines, name)]
    present += ["kind"] * bool(query.lines.event_ids) + ["scope"] * bool(query.scopes) + ["time"] * bool(query.windows)
    if len(present) > 1:
        requests = ("everywhere" if what == "scope" else f"drop the {what} filter" for what in present)
        raise unclear("Which filter should I drop?", *(Choice(label=words, question=words) for words in requests))
    return next(iter(present), "threshold")
