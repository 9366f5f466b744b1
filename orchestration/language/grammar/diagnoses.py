"""Asking for a finding: "any outages?", "how is X doing?", "versus yesterday". Each becomes a `diagnose` span."""

from dataclasses import replace

from config.knowledge import MODEM
from orchestration.language.grammar.references import THE_INCIDENT, NthIncident
from orchestration.language.grammar.state import ONLINE
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.spans import Match, Rules, Span, Spans, having, without
from tools.query.keys import CAUSE, KIND, STATE, is_reading
from tools.query.model import Is

SYMPTOMS = ("symptom", "incidental", "remarkable")  # the unknown words that a diagnosis accounts for
_IN_CLAUSE = "[^ stop comma]"
_NO_OBJECT = "(?= on|in|at|for|with|time|everywhere|now|stop|comma|$)"
_AROUND_A_NAME = "(diagnose|which|now|is|of|on|for|the)"
_DOCUMENTS = {"digest": "digest", "analysis": "why"}

rules: Rules[Surroundings] = Rules()


def _asking(span: Span, what: str) -> Span:
    return span.but(role="diagnose", value=what)


def _is_any_fault(span: Span, around: Surroundings) -> bool:
    return span.role == "event" and span.value == Is(KIND, around.knowledge.fault_kinds)


@rules.on(
    "(?<! [^ identifier noun]) look show? (?= identifier? (comma|stop) (who|count|which) [^ stop]* (state|trait))"
)
def _heading_of_a_state_check(match: Match, around: Surroundings) -> Spans | None:
    """ "X status check, anyone offline?"."""
    return [] if match[0].words == "status" else None


@rules.on(f"everything is? unknown {_NO_OBJECT}", f"(?<= any|article) (unknown|usual) (logs|event) {_NO_OBJECT}")
def _anything_remarkable(match: Match, around: Surroundings) -> Spans | None:
    """ "anything odd?", "any major problems?"."""
    is_general = all(_is_any_fault(event, around) for event in having(match, "event"))
    is_remarkable = match.has("usual") or match.value("unknown") == "remarkable"
    return match.become("diagnose", "incidents") if is_general and is_remarkable else None


@rules.on(
    f"(which|everything) (failing|affected speaker) {_NO_OBJECT}",
    "^ which (?= (on|in|at|everywhere)* time (on|in|at|everywhere|time)* stop? $)",  # its verb was filler
    "which is behind (?= (all|the|those)* (event|chatter))",
)
def _what_failed(match: Match, around: Surroundings) -> Spans | None:
    """ "Which failed?" asks for modems instead."""
    what = "why" if match.has("behind") else "incidents"
    return match.become("diagnose", what) if match.value("which", "what") == "what" else None


@rules.on(
    "(?<= look|diagnose) (of|for)? the? time chatter",
    "(?<! in|after|before|since) time possessive identifier? chatter",
    "(?<= is|has) the? time chatter (?= stop|$|began|ended)",
    "(?<! in|after|before|since) the chatter (?= (on|in|at|of)? (time|identifier))",
    "(?<! in|after|before|since) the identifier chatter",
)
def _incident_by_its_time_or_place(match: Match, around: Surroundings) -> Spans | None:
    """ "explain yesterday's outage" and "the outage on X" need no earlier answer to point at."""
    word = match[-1]
    the = word.but(role="the", end=word.start)
    return [*having(match, "time", "identifier"), the, _asking(word, "incident")] if word.value == "incident" else None


@rules.on("ordinal (?= chatter)")
def _first_of_all(match: Match, around: Surroundings) -> Spans | None:
    return match.become("earliest") if match[0].value == 1 and not around.in_thread else None


@rules.on(
    "the? ordinal chatter (?! speaker|all_time|on|in|at|time)",
    "chatter hash? (number|one) (?! times|event|noun)",
    "that chatter (?! chatter)",
)
def _one_of_the_incidents(match: Match, around: Surroundings) -> Spans | None:
    word = match.one("chatter")
    if word.value != "incident" or word.plural:
        return None
    if match.has("that") and not around.in_thread:  # the message itself says which
        return [match[0].but(role="the"), _asking(word, "incident")]
    return match.become(
        "row", THE_INCIDENT if match.has("that") else NthIncident(match.value("ordinal") or match.value("number", 1))
    )


@rules.on(
    "(?<! chatter) chatter (?! chatter)",
    "(any|article|everything|which|rank|latest|last) (unknown|event|identifier)? chatter (?! chatter)",
    "(?<! [^ stop comma]) is chatter (?= on|in|at|time|stop|$)",
    "(?<! [^ stop comma]) chatter (?= on|in|at|time)",
    "(when|where|unsupported|show|which) (is|has)? the chatter (?! chatter)",
    "where has speaker has chatter (?! chatter)",
)
def _incidents(match: Match, around: Surroundings) -> Spans | None:
    """ "The outage" is talk, or a period."""
    word = match[-1]
    return [*match[:-1], _asking(word, "incident")] if word.value == "incident" and (word.plural or match[1:]) else None


@rules.on("^ .* chatter .* $")
def _digest(match: Match, around: Surroundings) -> Spans | None:
    """ "A summary of T3s by node" is a breakdown, and "for the handover" a purpose."""
    word = next((span for span in having(match, "chatter") if span.value in _DOCUMENTS and not span.plural), None)
    if word and word.words.endswith(" on") and match.has("diagnose"):  # "catch me up on Saturday, any incidents?"
        return [span.but(role="on", value=None) if span is word else span for span in match]
    if not word or match.has("count", "rank", "split", "periodic", "lines", "diagnose"):
        return None
    before, after = match[: match.index(word)], match[match.index(word) + 1 :]
    if having(without(before, "the", "article", "speaker", "time", "unknown")[-1:], "for", "in", "at", "before"):
        return None
    has_object = having(without(after, "of", "the", "all", "time")[:1], "logs", "event")
    if match.has("per", "by", "noun"):
        return [*before, word.but(role="split"), *after] if has_object and match.has("per", "by") else None
    topics = having(match, "logs", "event")
    is_general = all(span.role == "logs" or _is_any_fault(span, around) for span in topics)
    is_digest = not topics or (has_object and is_general)
    return [*before, _asking(word, _DOCUMENTS[word.value]), *without(after, "logs")] if is_digest else None


@rules.on("^ (you|show|which|is|the|now|of|on|for|noun|identifier|possessive|look)+ stop? $")
def _status(match: Match, around: Surroundings) -> Spans | None:
    """It is whether a modem or a place is up."""
    names, asked = having(match, "identifier"), having(match, "look", "noun")
    if not names or [span.value for span in asked] not in (["status"], [STATE]):
        return None
    return [match[0].but(role="is", value=None), *names, asked[0].but(role="state", value=ONLINE)]


rules.on("(?<= state) or diagnose")(
    lambda match, _: [] if match[1].words.endswith(" me") else None
)  # "or is it just me"


@rules.on("(?<= is identifier) diagnose or is (speaker|who) (state|down) (?= stop|$)")
def _ok_or_down(match: Match, around: Surroundings) -> Spans:
    return [match[-1].but(role="state", value=ONLINE)]


@rules.on(f"{_IN_CLAUSE}* look {_IN_CLAUSE}*")
def _look_at(match: Match, around: Surroundings) -> Spans:
    only_shows = match.has("event", "logs", "in_logs", "lines", "count", "rank", "trait")
    is_of_health = match.one("look").words.startswith("health")
    only_shows |= any(noun.plural or noun.value != MODEM or not is_of_health for noun in having(match, "noun"))
    return [(s.but(role="show") if only_shows else _asking(s, "health")) if s.role == "look" else s for s in match]


@rules.on("which is the event (?= on|with|in|at|time|stop|$)")
def _what_is_the_problem(match: Match, around: Surroundings) -> Spans | None:
    is_general = _is_any_fault(match[-1], around) and not match[-1].plural
    return match.become("diagnose", "incidents") if is_general else None


@rules.on("[^ stop]* diagnose [^ stop]*")
def _bad_drop(match: Match, around: Surroundings) -> Spans | None:
    """Of one modem it asks for the card, and of several for the repair list."""
    said = next((span for span in having(match, "diagnose") if span.value == "drop"), None)
    if not said:
        return None
    if not match.has("which", "who", "any", "is", "has"):
        return [span.but(role="unknown", value="symptom") if span is said else span for span in match]
    what = "repairs" if match.has("which", "who", "any") or said.plural else "card"
    return [_asking(span, what) if span is said else span for span in without(match, "those")]


@rules.on("how has time versus")
def _how_does_it_compare(match: Match, around: Surroundings) -> Spans:
    return match[2:]


@rules.on(
    "how (?= (is|has) (the|that|speaker)? (identifier|it|noun|hash|everywhere|everything|time|speaker) "
    f"(?! {_IN_CLAUSE}* (split|wired|versus|per)))"
)
def _how_is_it(match: Match, around: Surroundings) -> Spans:
    return [_asking(match[0], "health")]


@rules.on(
    f"(?<! [^ stop comma]) {_AROUND_A_NAME}* identifier (diagnose|unknown)? (comma|stop|dash) "
    "(?= who|which|count|(show|speaker|is|it|any|now)* (who is)? state)"
)
def _how_is_it_and_who(match: Match, around: Surroundings) -> Spans | None:
    """In "how is X looking, who is offline?" and "X status, is it up?" the second question says what is wanted."""
    name = match.one("identifier")
    if match.values("diagnose") != {"health"} or any("goal" in span.uses for span in match):
        return None
    return [name, match[-1]]


@rules.on("(?<! [^ stop comma]) is the? (identifier|it|everywhere) now? (down|ambiguous|unknown) (?= stop|now|$)")
def _is_it_down(match: Match, around: Surroundings) -> Spans | None:
    is_a_symptom = match[-1].role != "unknown" or match[-1].value in SYMPTOMS
    return [*match[:-1], _asking(match[-1], "health")] if is_a_symptom else None


@rules.on("diagnose .* diagnose it (?= stop|$)")
def _what_caused_it(match: Match, around: Surroundings) -> Spans:
    """ "what happened, and what caused it?"."""
    return match[:-1]


@rules.on("diagnose .* and count noun is? affected (?= stop|$)")
def _how_many_were_affected(match: Match, around: Surroundings) -> Spans | None:
    """An incident says so anyway."""
    is_told = match[0].value in ("incidents", "incident", "why") and having(match, "noun")[-1].value == MODEM
    return match[: match.index(having(match, "and")[-1])] if is_told else None


@rules.on("(?<= rank) diagnose")
def _commonest_cause(match: Match, around: Surroundings) -> Spans | None:
    return match.become("noun", CAUSE) if match[0].words == "cause of" else None


@rules.on("diagnose is (the|it|those|identifier|possessive)* noun")
def _how_is_its_level(match: Match, around: Surroundings) -> Spans | None:
    is_of_a_level = match[0].words == "how" and is_reading(match[-1].value)
    return [match[0].but(role="which", value="what"), *match[1:]] if is_of_a_level else None


rules.rename("show", "search (?= any? diagnose)")
rules.delete(f"how (?= {_IN_CLAUSE}* diagnose)")
rules.delete("when (?= is (identifier|it) diagnose)")  # "when was X last seen?"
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


@rules.on("changed time")
def _changed_since(match: Match, around: Surroundings) -> Spans | None:
    """ "have T3s gone up since Monday?" sets today against Monday."""
    period = match[1].value
    if period.mode != "since" or not period.first.day or period.first.clock:
        return None
    return [match[0], match[1].but(role="against", value=replace(period, mode="at"))]


rules.rename("diagnose", "changed", value="compare")


@rules.on("^ [^ which who rank against]* diagnose [^ which who rank against]* $")
def _course_of_a_level(match: Match, around: Surroundings) -> Spans | None:
    """ "Has its transmit power been climbing?" is answered by the level over time."""
    if not (
        match.values("diagnose") <= {"trend", "improvement", "compare"} and any(map(is_reading, match.values("noun")))
    ):
        return None
    return [span.but(role="periodic", value=None) if span.role == "diagnose" else span for span in match]


@rules.on("(?<! [^ stop comma]) diagnose (the|noun)* (?= event)")
def _trace_a_value(match: Match, around: Surroundings) -> Spans | None:
    return [match[0].but(role="show")] if match[0].words == "trace" else None


@rules.on("^ you? show identifier ((comma|and)+ identifier)+ stop? $")
def _check_several(match: Match, around: Surroundings) -> Spans | None:
    names, types = having(match, "identifier"), around.knowledge.entities
    are_devices = all(name.value.seen_as and not any(types[t].is_place for t in name.value.seen_as) for name in names)
    if match.value("show") != "inspect" or not are_devices:
        return None
    return [_asking(span, "card") if span.role == "show" else span for span in match]


@rules.on("^ (you? show)? identifier stop? $")
def _nothing_but_a_name(match: Match, around: Surroundings) -> Spans | None:
    name = match.one("identifier")
    is_inspected = match.value("show") == "inspect" and MODEM in name.value.seen_as
    return [name, name.but(role="alone")] if is_inspected or not match.has("show") else None


@rules.on(f"has (the|speaker) action {_IN_CLAUSE}* (wired|unknown|help) (?= stop|$)")
def _did_the_fix_hold(match: Match, around: Surroundings) -> Spans | None:
    fix = match[2]
    return [_asking(match[0], "recurrence"), fix.but(role="repair"), *match[3:-1]] if fix.value == "repair" else None


@rules.on("any event since (?= stop|$)")
def _any_since(match: Match, around: Surroundings) -> Spans:
    return [_asking(match[0], "recurrence"), match[1]]


@rules.on("diagnose since (?= stop|$)")
def _fine_since(match: Match, around: Surroundings) -> Spans | None:
    """ "We fixed it on Monday, has it been clean since?"."""
    return match.become("diagnose", "recurrence") if match[0].value in ("health", "recurrence") else None


@rules.on("^ .* returned .* $")
def _came_back(match: Match, around: Surroundings) -> Spans:
    """A fault that comes back has recurred. A modem that does has recovered."""
    is_of_a_fault = match.has("event", "repair") or (match.has("that") and not match.has("noun", "identifier"))
    word = match.one("returned")
    if is_of_a_fault:
        meant = _asking(word, "recurrence")
    elif match.has("which", "count", "who"):
        meant = word.but(role="unknown")
    else:
        meant = word.but(role="state", value=ONLINE)
    return [meant if span is word else span for span in match]
