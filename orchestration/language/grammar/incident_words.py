"""Words that speak of an incident only in some places: "down", "started", "back", "downtime"."""

import re

from orchestration.language.grammar.state import OFFLINE
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.problems import declined
from orchestration.language.spans import Match, Pattern, Rules, Span, Spans, having, without
from tools.query.keys import (
    CAUSE,
    CUSTOMER_MINUTES,
    ELEMENT,
    IS_OPEN,
    LABEL,
)
from tools.query.model import Is

_FROM_ITS_START = "(?<! [^ stop]) [^ stop]*"
_WITHIN_PLACES = Pattern(
    "^ [^ noun]* (count|which) [^ noun]* (on|in|at|except) (the|all|speaker)* (unknown|identifier)? noun"
)

rules: Rules[Surroundings] = Rules()


rules.on("restrictor (?= (article|the)? cause)")(
    lambda match, _: match.become("with") if match[0].words in ("caused by", "due to", "because of") else None
)


@rules.on("cause")
def _cause(match: Match, around: Surroundings) -> Spans:
    """An outage is a word for an incident, and brings its cause along."""
    said = match[0]
    return [said.but(role="chatter", value="incident", uses=frozenset([f"{CAUSE}={said.value}"]))]


@rules.on("chatter chatter")
def _cause_and_noun(match: Match, around: Surroundings) -> Spans | None:
    """ "upstream noise incidents"."""
    is_one = match[0].value == match[1].value == "incident" and not match[1].uses
    return match.become("chatter", "incident", plural=match[1].plural) if is_one else None


rules.on("chatter one")(lambda match, _: match[:1] if causes_in(match[0]) else None)  # "the upstream noise one"


@rules.on("trait chatter")
def _named_after_a_label(match: Match, around: Surroundings) -> Spans | None:
    """ "The Arris incident" is the one that is blamed on that label, not any that hit an Arris."""
    label = match[0].value
    if not (is_an_incident(match[1]) and isinstance(label, Is) and label.column.startswith(LABEL)):
        return None
    return [match[0].but(value=Is(ELEMENT, label.values)), match[1]]


@rules.on("column kind? chatter")
def _blamed_on_a_label(match: Match, around: Surroundings) -> Spans | None:
    """ "The firmware incident"."""
    if not (match[0].value.startswith(LABEL) and is_an_incident(match[-1])):
        return None
    return [match[-1].but(start=match[0].start, uses=frozenset([f"{CAUSE}=shared_label"]))]


@rules.on("aggregate lasting")
def _median_time_to_repair(match: Match, around: Surroundings) -> Spans | None:
    return match.become("mttr", match[0].value) if match[1].words.startswith("time to") else None


@rules.on("total unit of (?= chatter)")
def _total_minutes(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="aggregate", value="sum"), match[1].but(role="lasting", value=None)]


@rules.on("(total|count)? it? chatter unit", "total? chatter")
def _downtime(match: Match, around: Surroundings) -> Spans | None:
    """Also "outage minutes"."""
    said = match.one("chatter")
    is_a_length = said.words == "downtime" or (said.words == "outage" and match[-1].words == "minutes")
    if not is_a_length or re.search(r"(?i)\b(?:any|was there|during|after|before|average)\b", around.question):
        return None
    outages = said.but(uses=frozenset([f"{CAUSE}=outage"]), plural=True)
    return [
        said.but(role="aggregate", value="sum"),
        said.but(role="lasting", value=None),
        outages,
        *having(match, "it"),
    ]


rules.rename("in", "(?<= ended) after (?= [^ stop]{0,4} chatter)")  # "restored after the outage"
rules.rename(  # "not back after the outage"
    "in", "(?<= state) (after|since|from) (?= (the|that)? last? ((day|weekday) possessive?)? identifier? chatter)"
)
rules.rename("chatter", "(?<= kind|faults|severity) storm", value="incident")
rules.rename("unknown", "storm")


@rules.on(f"{_FROM_ITS_START} (state|went_offline) [^ stop]*")
def _a_place_that_is_down(match: Match, around: Surroundings) -> Spans | None:
    """A node that is down has an outage. It is not enough that one of its modems is offline."""
    types, said = around.knowledge.entities, match.one("state", "went_offline")
    nouns = [types.get(noun.value) for noun in having(match, "noun")]
    names = [types[name] for span in having(match, "identifier") for name in span.value.seen_as]
    is_of_places = (
        bool(nouns)
        and all(noun and noun.is_place for noun in nouns)
        and not _WITHIN_PLACES.search(match)
        and not match.has("by", "per", "who", "trait", "same", "everything", "neighbours")
        and not any(span.words.startswith("some") for span in match)
    )
    is_how_often = match.has("times") or "occurrences" in match.values("count")
    is_in_the_past = said.role == "went_offline" or is_how_often or match.has("all_time", "before")
    asks_of_modems = (
        bool(nouns) or match.has("who", "those", "trait", "share") or (match.has("count") and not is_how_often)
    )
    is_of_a_named_one = bool(names) and all(name.is_place for name in names) and is_in_the_past
    is_of_a_named_one &= not (asks_of_modems or match.has("diagnose"))
    if not (is_of_a_named_one or (is_of_places and not names and not match.has("that", "it", "those"))):
        return None
    if said.role == "state" and (said.value != OFFLINE or (match.has("rank") and not match.has("times"))):
        return None
    outage = said.but(role="chatter", value="incident", uses=frozenset([f"{CAUSE}=outage"]), plural=True)
    is_open = said.but(role="trait", value=Is(IS_OPEN, ("yes",)), start=said.end)
    is_now = said.role == "state" and not any(span.words in ("was", "were", "been") for span in match)
    is_now &= not (is_of_a_named_one or match.has("rank"))
    return [
        part for span in without(match, "now") for part in ([outage, *[is_open] * is_now] if span is said else [span])
    ]


@rules.on("(?<! [since from at until after before to] the) (start_of|ended of) (?= [^ stop]{0,4} chatter)")
def _its_start_or_end(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="when", end=match[0].start), match[0].but(role="ended" if match[1:] else "began")]


@rules.on("at? which unit (and times)? (?= [^ stop]* (began|ended|went_offline|state))")
def _at_what_hour(match: Match, around: Surroundings) -> Spans | None:
    is_a_moment = match.has("at", "times") or re.search(r"(?i)\bdid (?:it|that)\b", around.question)
    return match.become("when") if is_a_moment and not match.one("unit").plural else None


rules.on("(began|ended|completion) at which unit (?= stop|$)")(
    lambda match, _: [match[1].but(role="when"), match[0].but(role="began" if match.has("began") else "ended")]
)


@rules.on("(until|over by|^ and? by) when")
def _until_when(match: Match, around: Surroundings) -> Spans:
    return [match[-1], match[0].but(role="ended")]


rules.on("^ and? until (?= stop? $)")(lambda match, _: [match[-1].but(role="when"), match[-1].but(role="ended")])

rules.on("^ and returned (?= stop? $)")(  # after "when did it go down?": "and come back?"
    lambda match, _: (
        [match[0], match[1].but(role="when", value=None), match[1].but(role="ended", value=None)]
        if match[1].words.startswith("come ")
        else None
    )
)


@rules.on("(?<! [^ stop comma]) filler (?= the? (identifier|it|noun|trait|there))")
def _will_it(match: Match, around: Surroundings) -> None:
    if match[0].words == "will":
        raise declined("I can't tell what will happen. “Which modems are getting worse?” shows where it may.")


@rules.on("when [^ stop]*")
def _when_will_it(match: Match, around: Surroundings) -> Spans | None:
    is_to_come = re.search(r"(?i)\b(?:will|going to|gonna)\b|'ll\b", around.question[match[0].start : match[-1].end])
    if is_to_come:
        raise declined("I can't tell when something will happen, only when it did.")
    return None


rules.on("(?<= the|article) (began|ended) (?= for|stop|$|add|courtesy)")(
    lambda match, _: [match[0].but(role="when", end=match[0].start), match[0]]  # "I need the start"
)
rules.on("(?<= when has it) affected (?= stop|$)")(
    lambda match, _: match.become("began") if match[0].words == "hit" else None
)
rules.rename("when", "(?<! [^ stop comma and]) times (?= (it|that)? (began|ended))")  # "time it ended"


@rules.on("when [^ stop]* (filler|completion) (?= stop|$)", "^ and completion (?= stop|$)")
def _back_or_finished(match: Match, around: Surroundings) -> Spans | None:
    """ "What time were they back?"."""
    is_an_end = match[-1].words in ("back", "finish", "finished") and not match.has("event", "column", "kind")
    return [*match[:-1], match[-1].but(role="ended", value=None)] if is_an_end else None


rules.delete("^ is (it|that) (completion|ended|over) stop (?= when)")  # "is it over? when did it stop?"


@rules.on("(?<! [^ stop]) [^ stop event column logs lines not it those]* completion")
def _finished_what(match: Match, around: Surroundings) -> Spans | None:
    """Requests complete. With no word for one before it, it is something else that finishes."""
    return [*match[:-1], match[-1].but(role="ended", value=None)] if match[-1].words.startswith("finish") else None


@rules.on("which column is? (diagnose|the unknown one|unknown) (?= stop|$)")
def _channel_at_fault(match: Match, around: Surroundings) -> Spans | None:
    is_blamed = match.value("diagnose") == "why" or match.value("unknown") == "symptom"
    return match[:2] if is_blamed and match[1].value.endswith("channel") else None


@rules.on("column [^ stop]* (unavailable|unknown) speaker?", "unavailable [^ stop]* column")
def _what_it_cost(match: Match, around: Surroundings) -> Spans | None:
    verb = next((span for span in match if span.words in ("cost", "lost")), None)
    is_in_minutes = CUSTOMER_MINUTES in match.values("column") and verb
    return [span for span in without(match, "speaker") if span is not verb] if is_in_minutes else None


rules.on("restrictor (?= stop? $)")(
    lambda match, _: match.become("diagnose", "why") if match[0].words == "caused by" else None
)


@rules.on("(?<= article|the|of|all|extreme|last|latest) (completion|ended) (?= chatter)")
def _a_finished_one(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="unknown", value=None, words="closed")]


@rules.on("when [^ stop]* returned (after|from) [^ stop]{0,3} chatter", "when [^ stop]* returned")
def _came_back(match: Match, around: Surroundings) -> Spans:
    return [
        s.but(role="ended") if s.role == "returned" else s for s in without(match, "after", "from") if s.words != "its"
    ]


@rules.on("(?<! [^ stop comma you]) ended (?= the? (noun|address|identifier))")
def _resolve_an_address(match: Match, around: Surroundings) -> Spans | None:
    return match.become("show") if match[0].words == "resolve" else None


@rules.on(f"{_FROM_ITS_START} (began|ended) [^ stop]*")
def _mere_verbs(match: Match, around: Surroundings) -> Spans | None:
    """ "Started" and "fixed" ask for a time only beside "when" or an incident."""
    if match.has("when", "lasting") or any(map(is_an_incident, match)):
        return None
    if not without(match, "began", "ended", "and", "at", "it", "that", "has"):  # "began at?", "and ended?"
        return [match[0].but(role="when", value=None, end=match[0].start), match.one("began", "ended")]
    return [s.but(role="unknown", value="incidental") if s.role in ("began", "ended") else s for s in match]


@rules.on("(?<= it|that|chatter) except (?= stop|$)")
def _took_out(match: Match, around: Surroundings) -> Spans | None:
    return match.become("affected") if match[0].words in ("take out", "knock out") else None


rules.on("(?<= it|that) filler out (?= stop|$)")(
    lambda match, _: match.become("affected") if match[0].words == "took" else None
)


def causes_in(span: Span) -> tuple[str, ...]:
    return tuple(use.partition("=")[2] for use in span.uses if use.startswith(CAUSE))


def is_an_incident(span: Span) -> bool:
    return span.role in ("chatter", "diagnose") and span.value == "incident"
