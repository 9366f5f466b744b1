"""Asking for a finding: "any outages?", "how is X doing?", "versus yesterday". Each becomes a `diagnose` span."""

from orchestration.language.grammar.references import THE_INCIDENT, NthIncident
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.spans import Match, Rules, Span, Spans, having, without

_IN_CLAUSE = "[^ stop comma]"

rules: Rules[Surroundings] = Rules()


def _asking(span: Span, what: str) -> Span:
    return span.but(role="diagnose", value=what)


@rules.on("the? ordinal chatter", "chatter hash? (number|one) (?! times|event|noun)", "that chatter (?! chatter)")
def _one_of_the_incidents(match: Match, around: Surroundings) -> Spans | None:
    word = match.one("chatter")
    if word.value != "incident" or word.plural:
        return None
    return match.become(
        "row", THE_INCIDENT if match.has("that") else NthIncident(match.value("ordinal") or match.value("number", 1))
    )


@rules.on(
    "(?<! chatter) chatter (?! chatter)",
    "(any|article|everything|which|rank|latest|last) (unknown|event|identifier)? chatter (?! chatter)",
    "(?<! [^ stop comma]) chatter (?= on|in|at|time)",
    "(when|unsupported|show|which) (is|has)? the chatter (?! chatter)",
)
def _incidents(match: Match, around: Surroundings) -> Spans | None:
    """ "The outage" is talk, or a period."""
    word = match[-1]
    return [*match[:-1], _asking(word, "incident")] if word.value == "incident" and (word.plural or match[1:]) else None


@rules.on("^ .* chatter .* $")
def _digest(match: Match, around: Surroundings) -> Spans | None:
    """ "A summary of T3s by node" is a breakdown, and "for the handover" a purpose."""
    word = next((span for span in having(match, "chatter") if span.value == "digest" and not span.plural), None)
    if not word or match.has("count", "rank", "split", "periodic", "lines", "diagnose"):
        return None
    before, after = match[: match.index(word)], match[match.index(word) + 1 :]
    if having(without(before, "the", "article", "speaker", "time", "unknown")[-1:], "for", "in", "at", "before"):
        return None
    has_object = having(without(after, "of", "the", "all", "time")[:1], "logs", "event")
    if match.has("per", "by", "noun"):
        return [*before, word.but(role="split"), *after] if has_object and match.has("per", "by") else None
    topics = having(match, "logs", "event")
    is_general = all(span.role == "logs" or span.value.kinds == around.knowledge.fault_kinds for span in topics)
    is_digest = not topics or (has_object and is_general)
    return [*before, _asking(word, "digest"), *without(after, "logs")] if is_digest else None


@rules.on(f"{_IN_CLAUSE}* look {_IN_CLAUSE}*")
def _look_at(match: Match, around: Surroundings) -> Spans:
    only_shows = match.has("event", "logs", "lines", "noun", "count", "rank")
    return [(s.but(role="show") if only_shows else _asking(s, "health")) if s.role == "look" else s for s in match]


@rules.on("which is the event (?= on|with|in|at|time|stop|$)")
def _what_is_the_problem(match: Match, around: Surroundings) -> Spans | None:
    is_general = match[-1].value.kinds == around.knowledge.fault_kinds and not match[-1].plural
    return match.become("diagnose", "incidents") if is_general else None


@rules.on("how has time versus")
def _how_does_it_compare(match: Match, around: Surroundings) -> Spans:
    return [match[-1], match[-2]]


@rules.on(
    "how (?= (is|has) (the|that|speaker)? (identifier|it|noun|hash|everywhere|everything|time|speaker) "
    f"(?! {_IN_CLAUSE}* (split|wired|versus|per)))"
)
def _how_is_it(match: Match, around: Surroundings) -> Spans:
    return [_asking(match[0], "health")]


@rules.on("(?<! [^ stop comma]) is the? (identifier|it|everywhere) now? (down|unknown) (?= stop|now|$)")
def _is_it_down(match: Match, around: Surroundings) -> Spans | None:
    return [*match[:-1], _asking(match[-1], "health")] if match.has("down") or match[-1].value == "symptom" else None


rules.delete(f"how (?= {_IN_CLAUSE}* diagnose)")
rules.rename("switch", "how")
rules.rename("diagnose", "everything is? usual", value="incidents")


@rules.on(
    "(versus|than|compare|worse_than) (to|with|on|the)* usual",
    f"(?<! [^ stop comma dash and but]) is {_IN_CLAUSE}* usual (?! of|event|noun|logs|lines)",
    "(?<! [^ stop comma dash]) usual (?= stop|$)",
)
def _than_usual(match: Match, around: Surroundings) -> Spans:
    asked = match[:-1] if match[0].role == "is" else []
    return [*asked, _asking(match[-1], "compare")]


rules.rename("unknown", "usual")


@rules.on(f"versus {_IN_CLAUSE}* time (and|with|to) (on|the|then)* (time|shift)")
def _two_periods(match: Match, around: Surroundings) -> Spans:
    """ "compare T3s today with yesterday"."""
    end = match.index(having(match[:-1], "time")[-1]) + 1
    return [_asking(match[0], "compare"), *match[1:end], match[-1].but(role="against")]


@rules.on("(versus|than|compare|worse_than|on) (to|with|on|in|for|at|the|it|is|then)* (time|shift) (?! .* versus time)")
def _against(match: Match, around: Surroundings) -> Spans | None:
    """ "More than 2 hours" and "more than a day ago" compare nothing."""
    lead, period = match[0], match[-1]
    is_a_length = period.role == "time" and (period.value.first.moment or period.value.first.is_bare_length)
    if (is_a_length and lead.role != "versus") or (lead.role == "on" and lead.value != "against"):
        return None
    return [_asking(lead, "compare"), period.but(role="against")]


@rules.on("^ identifier stop? $")
def _nothing_but_a_name(match: Match, around: Surroundings) -> Spans:
    return [match[0], match[0].but(role="alone")]


@rules.on("^ .* returned .* $")
def _came_back(match: Match, around: Surroundings) -> Spans:
    """A fault that comes back has recurred. A modem that does has recovered."""
    what = "recurrence" if match.has("event", "repair") else "health"
    is_of_many = what == "health" and match.has("which", "count", "who")
    word = match.one("returned")
    return [(s.but(role="unknown") if is_of_many else _asking(s, what)) if s is word else s for s in match]
