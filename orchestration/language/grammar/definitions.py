"""Asking what something means: "what is a T3?", "what does 82000400 mean?"."""

from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.spans import Match, Rules, Span, Spans, having
from tools.query.model import LineFilter, Term

_TERM = "(event|status_code|identifier) logs?"
_TERMS = f"{_TERM} ((and|or|comma|versus) article? {_TERM})*"
_END = "(?= stop|comma|dash|$)"

rules: Rules[Surroundings] = Rules()


def _term(span: Span) -> Term | None:
    if span.role == "status_code":
        return Term(form="cm_status", name=str(span.value))
    if span.role == "identifier":
        return Term(form="event_id", name=span.words) if span.words.isdecimal() and not span.value.seen_as else None
    lines: LineFilter = span.value
    if lines.event_ids:
        return Term(form="event_id", name=str(lines.event_ids[0]))
    if lines.texts:
        return Term(form="message", name=lines.texts[0])
    return Term(form="kind", name=lines.kinds[0]) if len(lines.kinds) == 1 else None


@rules.on(
    f"which compare? has (article|the)? {_TERMS} (correction|define) {_END}",
    f"(which is the?)? define (of|between|article|the)* {_TERMS} {_END}",
    f"which compare? is article? {_TERMS} compare? {_END}",
    f"{_TERMS} (comma|stop|dash) which is the define {_END}",
    f"define? which article? {_TERMS} (is|correction) {_END}",
    f"which correction article? {_TERMS} {_END}",
)
def _definition(match: Match, around: Surroundings) -> Spans | None:
    """ "Which are T3s?" asks about the logs instead."""
    terms = [_term(span) for span in having(match, "event", "status_code", "identifier")]
    return match.become("definition", tuple(terms)) if all(terms) and match.value("which", "what") == "what" else None


@rules.on("status_code")
def _status_as_filter(match: Match, around: Surroundings) -> Spans:
    """Lines are stored by kind, which is wider than one code."""
    kinds = [kind.plural for kind in around.knowledge.kinds.values() if match[0].value in kind.cm_status]
    return match.become("ambiguous", tuple(kinds)) if kinds else match.become("unknown")


rules.rename("diagnose", "define", value="why")  # "explain the T3s on X"
