"""The history of incidents: "how many outages", "the last one", "how long did it last?", "who is not back?"."""

import re

from config.knowledge import MODEM
from orchestration.language.grammar.order import length_of
from orchestration.language.grammar.state import OFFLINE, WENT
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.problems import declined
from orchestration.language.spans import Match, Pattern, Rules, Span, Spans, having, role_at, without
from tools.query.keys import (
    AFFECTED,
    CAUSE,
    CUSTOMER_MINUTES,
    DURATION,
    ELEMENT,
    END,
    INCIDENT,
    IS_OPEN,
    LABEL,
    START,
    bucket_length,
)
from tools.query.model import INCIDENTS, Compare, Is
from tools.query.values import Bounds

_IN_SENTENCE = "[^ stop]"
_IS_OPEN = {"open": "yes", "ongoing": "yes", "active": "yes", "unresolved": "yes", "closed": "no", "resolved": "no"}
_IS_OPEN |= {"live": "yes", "fixed": "no", "cleared": "no", "restored": "no", "ended": "no"}
_IS_OPEN |= {"closed out": "no", "in progress": "yes", "under way": "yes", "underway": "yes"}
_FROM_ITS_START = "(?<! [^ stop]) [^ stop]*"
_ITS_MODEMS = Pattern("(who|noun) .* (state|affected|ambiguous) (in|by)")  # "who was hit by Monday's outage?"
_WITHIN_PLACES = Pattern("^ [^ noun]* (count|which) [^ noun]* (on|in|at) (the|all|speaker)* (unknown|identifier)? noun")

early: Rules[Surroundings] = Rules()
rules: Rules[Surroundings] = Rules()


@early.on("cause")
def _cause(match: Match, around: Surroundings) -> Spans:
    """An outage is a word for an incident, and brings its cause along."""
    said = match[0]
    return [said.but(role="chatter", value="incident", uses=frozenset([f"{CAUSE}={said.value}"]))]


@early.on("chatter chatter")
def _cause_and_noun(match: Match, around: Surroundings) -> Spans | None:
    """ "upstream noise incidents"."""
    is_one = match[0].value == match[1].value == "incident" and not match[1].uses
    return match.become("chatter", "incident", plural=match[1].plural) if is_one else None


early.on("chatter one")(lambda match, _: match[:1] if causes_in(match[0]) else None)  # "the upstream noise one"


@early.on("trait chatter")
def _named_after_a_label(match: Match, around: Surroundings) -> Spans | None:
    """ "The Arris incident" is the one that is blamed on that label, not any that hit an Arris."""
    label = match[0].value
    if not (_is_an_incident(match[1]) and isinstance(label, Is) and label.column.startswith(LABEL)):
        return None
    return [match[0].but(value=Is(ELEMENT, label.values)), match[1]]


@early.on("column kind? chatter")
def _blamed_on_a_label(match: Match, around: Surroundings) -> Spans | None:
    """ "The firmware incident"."""
    if not (match[0].value.startswith(LABEL) and _is_an_incident(match[-1])):
        return None
    return [match[-1].but(start=match[0].start, uses=frozenset([f"{CAUSE}=shared_label"]))]


@early.on("aggregate lasting")
def _median_time_to_repair(match: Match, around: Surroundings) -> Spans | None:
    return match.become("mttr", match[0].value) if match[1].words.startswith("time to") else None


@early.on("total unit of (?= chatter)")
def _total_minutes(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="aggregate", value="sum"), match[1].but(role="lasting", value=None)]


@early.on("(total|count)? it? chatter unit", "total? chatter")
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


early.rename("in", "(?<= ended) after (?= [^ stop]{0,4} chatter)")  # "restored after the outage"
early.rename(  # "not back after the outage"
    "in", "(?<= state) (after|since|from) (?= (the|that)? last? ((day|weekday) possessive?)? identifier? chatter)"
)
early.rename("chatter", "(?<= kind|faults|severity) storm", value="incident")
early.rename("unknown", "storm")


@early.on(f"{_FROM_ITS_START} (state|went_offline) [^ stop]*")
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


@early.on("(?<! [since from at until after before to] the) (start_of|ended of) (?= [^ stop]{0,4} chatter)")
def _its_start_or_end(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="when", end=match[0].start), match[0].but(role="ended" if match[1:] else "began")]


@early.on("at? which unit (and times)? (?= [^ stop]* (began|ended|went_offline|state))")
def _at_what_hour(match: Match, around: Surroundings) -> Spans | None:
    is_a_moment = match.has("at", "times") or re.search(r"(?i)\bdid (?:it|that)\b", around.question)
    return match.become("when") if is_a_moment and not match.one("unit").plural else None


@early.on("(until|over by|^ and? by) when")
def _until_when(match: Match, around: Surroundings) -> Spans:
    return [match[-1], match[0].but(role="ended")]


early.on("^ and? until (?= stop? $)")(lambda match, _: [match[-1].but(role="when"), match[-1].but(role="ended")])


@early.on("when [^ stop]*")
def _when_will_it(match: Match, around: Surroundings) -> Spans | None:
    is_to_come = re.search(r"(?i)\b(?:will|going to|gonna)\b|'ll\b", around.question[match[0].start : match[-1].end])
    if is_to_come:
        raise declined("I can't tell when something will happen, only when it did.")
    return None


early.on("(?<= the|article) (began|ended) (?= for|stop|$|add|courtesy)")(
    lambda match, _: [match[0].but(role="when", end=match[0].start), match[0]]  # "I need the start"
)
early.on("(?<= when has it) affected (?= stop|$)")(
    lambda match, _: match.become("began") if match[0].words == "hit" else None
)
early.rename("when", "(?<! [^ stop comma and]) times (?= (it|that)? (began|ended))")  # "time it ended"


@early.on("when [^ stop]* (filler|completion) (?= stop|$)", "^ and completion (?= stop|$)")
def _back_or_finished(match: Match, around: Surroundings) -> Spans | None:
    """ "What time were they back?"."""
    is_an_end = match[-1].words in ("back", "finish", "finished") and not match.has("event", "column", "kind")
    return [*match[:-1], match[-1].but(role="ended", value=None)] if is_an_end else None


early.delete("^ is (it|that) (completion|ended|over) stop (?= when)")  # "is it over? when did it stop?"


@early.on("(?<! [^ stop]) [^ stop event column logs lines not it those]* completion")
def _finished_what(match: Match, around: Surroundings) -> Spans | None:
    """Requests complete. With no word for one before it, it is something else that finishes."""
    return [*match[:-1], match[-1].but(role="ended", value=None)] if match[-1].words.startswith("finish") else None


@early.on("which column is? (diagnose|the unknown one) (?= stop|$)")
def _channel_at_fault(match: Match, around: Surroundings) -> Spans | None:
    is_blamed = match.value("diagnose") == "why" or match.value("unknown") == "symptom"
    return match[:2] if is_blamed and match[1].value.endswith("channel") else None


@early.on("column [^ stop]* (unavailable|unknown) speaker?", "unavailable [^ stop]* column")
def _what_it_cost(match: Match, around: Surroundings) -> Spans | None:
    verb = next((span for span in match if span.words in ("cost", "lost")), None)
    is_in_minutes = CUSTOMER_MINUTES in match.values("column") and verb
    return [span for span in without(match, "speaker") if span is not verb] if is_in_minutes else None


early.on("restrictor (?= stop? $)")(
    lambda match, _: match.become("diagnose", "why") if match[0].words == "caused by" else None
)


@early.on("(?<= article|the|of|all|extreme|last|latest) (completion|ended) (?= chatter)")
def _a_finished_one(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="unknown", value=None, words="closed")]


@early.on("when [^ stop]* returned (after|from) (it|the|that)? chatter", "when [^ stop]* returned")
def _came_back(match: Match, around: Surroundings) -> Spans:
    return [
        s.but(role="ended") if s.role == "returned" else s for s in without(match, "after", "from") if s.words != "its"
    ]


@early.on("(?<! [^ stop comma you]) ended (?= the? (noun|address|identifier))")
def _resolve_an_address(match: Match, around: Surroundings) -> Spans | None:
    return match.become("show") if match[0].words == "resolve" else None


@early.on(f"{_FROM_ITS_START} (began|ended) [^ stop]*")
def _mere_verbs(match: Match, around: Surroundings) -> Spans | None:
    """ "Started" and "fixed" ask for a time only beside "when" or an incident."""
    if match.has("when", "lasting") or any(map(_is_an_incident, match)):
        return None
    if not without(match, "began", "ended", "and", "at", "it", "that", "has"):  # "began at?", "and ended?"
        return [match[0].but(role="when", value=None, end=match[0].start), match.one("began", "ended")]
    return [s.but(role="unknown", value="incidental") if s.role in ("began", "ended") else s for s in match]


@early.on("(?<= it|that|chatter) except (?= stop|$)")
def _took_out(match: Match, around: Surroundings) -> Spans | None:
    return match.become("affected") if match[0].words in ("take out", "knock out") else None


def causes_in(span: Span) -> tuple[str, ...]:
    return tuple(use.partition("=")[2] for use in span.uses if use.startswith(CAUSE))


def _is_an_incident(span: Span) -> bool:
    return span.role in ("chatter", "diagnose") and span.value == "incident"


@rules.on(
    "(?<! [^ stop comma]) noun (?= of [^ stop comma]* chatter)",
    "count noun (of chatter)? (?! (has|with|is)? (article|any|not|bounds)? event)",
)
def _how_many_minutes(match: Match, around: Surroundings) -> Spans | None:
    is_a_length = match.one("noun").words in ("minutes", "mins", "min", "hours")
    is_asked = match[0].role == "noun" or "how" in match[0].words
    return match.become("lasting") if is_a_length and is_asked else None


@rules.on("(is|has) not (article|the)? (chatter|diagnose)", "(except|not) (article|the)? (chatter|diagnose)")
def _other_causes(match: Match, around: Surroundings) -> Spans | None:
    """ "incidents that weren't outages"."""
    causes = causes_in(match[-1])
    follows_the_noun = "incident" in around.question[: match[0].start].lower()
    if causes and follows_the_noun:
        return match.become("trait", Is(CAUSE, causes, excluded=True))
    return (
        match.become("restrictor") if match.has("the") and _is_an_incident(match[-1]) else None
    )  # "ignoring the outage"


@rules.on(f"{_IN_SENTENCE}* (chatter|diagnose) {_IN_SENTENCE}*")
def _asked_about(match: Match, around: Surroundings) -> Spans | None:
    """Beside "how many", "when" or "longest", "the outage" is no mere talk."""
    words = [span for span in match if _is_an_incident(span)]
    if not words or _is_a_period(words[0], match):
        return None
    is_tallied = _is_tallied(words[0], match)
    asks_of_one = match.has("when", "lasting", "extreme", "last", "latest", "earliest", "ordinal", "who", "now")
    asks_of_one |= not match.values("noun").isdisjoint({START, END})
    asks_of_one |= match.has("rank") and match.has("that")  # "the outage that hit the most modems"
    asks_of_one |= any(span.words in _IS_OPEN for span in having(match, "unknown", "wired"))
    if not (is_tallied or asks_of_one or words[0].role == "diagnose"):
        return None
    is_of_one = match.has("lasting", "when", "extreme") or DURATION in match.values("noun")
    is_of_one &= not (match.has("aggregate") or words[0].plural)
    first = (
        words[0].but(role="logs", value=INCIDENTS) if is_tallied and not is_of_one else words[0].but(role="diagnose")
    )
    causes = tuple(dict.fromkeys(cause for word in words for cause in causes_in(word)))
    cause = [words[0].but(role="trait", value=Is(CAUSE, causes), start=words[0].end, plural=False)] * bool(causes)
    if match.has("noun", "who") and not match.has("event", "now"):  # "went down in the outage"
        match = Match(s.but(role="affected", value=None) if _went_down(s) else s for s in match)
    if match.has("now") and not match.has("state", "event", "time"):
        match = Match(
            s.but(role="unknown", words="open") if s is match.one("now") else s for s in without(match, "the")
        )
    if match.has("time") and not match.has("when", "lasting"):  # "outages that started on Monday"
        match = Match(without(match, "began"))
    rest = [span if match.has("when") and span.role == "ended" else _beside_an_incident(span) for span in match]
    return [
        part for span in rest for part in ([first, *cause] if span is words[0] else [] if span in words else [span])
    ]


def _is_a_period(word: Span, match: Match) -> bool:
    """ "T3s during the outage"."""
    return match.has("event") and bool(having(match[: match.index(word)][-2:], "in", "after", "before", "since"))


def _is_tallied(word: Span, match: Match) -> bool:
    nouns = having(match, "noun")
    is_of_their_cost = any(noun.value.startswith(INCIDENT) and "amount" in noun.uses for noun in nouns)
    if is_of_their_cost or match.has("count", "split", "periodic", "per", "share", "aggregate", "mttr"):
        return True
    is_of_its_modems = _ITS_MODEMS.search(match[: match.index(word)]) and all(noun.value == MODEM for noun in nouns)
    if is_of_its_modems and match.has("time", "identifier", "last", "latest", "state"):
        return True
    lead = role_at(without(match[: match.index(word)], "of", "the", "speaker")[::-1], 0)
    if nouns and (lead in ("not", "bounds") or match[-1].role == "bounds"):
        return True  # "nodes with no outages"
    if lead in ("earliest", "last", "latest") and not (word.plural or any(noun.plural for noun in nouns)):
        return False  # "on which node was the earliest outage?"
    is_ranked_itself = lead == "which" or not having(match[: match.index(word)], "noun", "who")
    if match.has("rank") and is_ranked_itself and (lead in ("which", "rank") or not word.plural):
        return False  # "which outage hit the most modems?"
    return match.has("by", "which", "rank") and any(map(_groups_incidents, nouns))


def _groups_incidents(noun: Span) -> bool:
    is_a_fact_of_one = noun.value.startswith(INCIDENT) or noun.value.endswith("channel")
    return noun.value == CAUSE or not is_a_fact_of_one


def _went_down(span: Span) -> bool:
    return span.role == "ambiguous" or (span.role == "state" and WENT in span.uses)


def _beside_an_incident(span: Span) -> Span:
    if span.role in ("unknown", "ended", "wired") and span.words in _IS_OPEN:
        return span.but(role="trait", value=Is(IS_OPEN, (_IS_OPEN[span.words],)))
    return span.but(role="earliest") if span.role == "ordinal" and span.value == 1 else span


@rules.on(
    "(?<= logs|diagnose|trait) (that|which|is|has|latest|last|wired|in)* (compare|over|under) "
    "(time|duration|article noun)"
)
def _that_lasted(match: Match, around: Surroundings) -> Spans | None:
    """ "outages longer than an hour"."""
    length = bucket_length(match[-1].value) if match[-1].role == "noun" else length_of(match[-1])
    if not length or not any(word in around.question.lower() for word in ("outage", "incident")):
        return None
    minutes, is_less = (
        length.total_seconds() / 60,
        match.has("under") or match.value("compare") in ("fewer_than", "at_most"),
    )
    is_strict = match.value("compare") not in ("at_least", "at_most")
    bounds = Bounds(high=minutes, strict=is_strict) if is_less else Bounds(low=minutes, strict=is_strict)
    return match.become("trait", Compare(DURATION, bounds))


@rules.on("(logs|diagnose) trait? (that|which|is|has|out|affected|with|except|of)+ bounds noun")
def _that_hit(match: Match, around: Surroundings) -> Spans | None:
    """ "outages that took out more than 50 modems"."""
    if match[0].value not in ("incident", INCIDENTS) or match[-1].value != MODEM:
        return None
    size = Match(match[-2:]).become("trait", Compare(AFFECTED, match[-2].value))
    return [*having(match, "logs", "diagnose", "trait"), *size]


rules.on("article? logs trait has? bounds (?= stop|$)")(  # "gone down more than once"
    lambda match, _: [match[-1], *having(match, "logs", "trait")] if match.value("logs") == INCIDENTS else None
)


@rules.on("(comma|in)+ noun (?= stop|comma|$)")
def _in_minutes(match: Match, around: Surroundings) -> Spans | None:
    """Lengths are given in minutes anyway."""
    if match[-1].words not in ("minutes", "mins"):
        return None
    return [] if re.search(r"(?i)long|length|mttr|time to|repair time|duration|short", around.question) else None


@rules.on(f"lasting {_IN_SENTENCE}*")
def _how_long(match: Match, around: Surroundings) -> Spans:
    """ "How long did it last, in minutes?" needs none of its verb or its unit."""
    kept = [span for span in match if not (span.role == "noun" and span.words in ("minutes", "mins", "hours"))]
    is_the_verb = [
        s
        for i, s in enumerate(kept)
        if s.role == "last" and not having(kept[i + 1 : i + 2], "diagnose", "one", "chatter")
    ]
    is_to_repair = [span.role for span in kept[-2:]] in (["to", "drop"], ["to", "ended"], ["to", "action"])
    kept = [span for span in kept[: -2 if is_to_repair else None] if span not in is_the_verb]
    return [span for span in kept if not span.words.startswith("recover")]


@rules.on(f"when {_IN_SENTENCE}* (over|drop|returned|event) (?= (on? time)? (stop|$))")
def _when_was_it_over(match: Match, around: Surroundings) -> Spans | None:
    is_an_end = match[-1].words in ("over", "clear", "come back", "came back", "recover", "come online")
    return [*match[:-1], match[-1].but(role="ended", value=None)] if is_an_end else None


rules.rename("all_time", "(?<= diagnose|trait) before (?= stop|$)")  # "has it had an outage before?"
rules.rename("when", "lasting ago", "since when", "(?<! [^ stop state]) since (?= stop|$)")


@rules.on("^ [^ rank]* (comma|stop|dash) which (is (it|that)|for) stop? $")
def _what_was_it(match: Match, around: Surroundings) -> Spans:
    asking = match.index(having(match, "which")[-1])
    return [*match[:asking], *Match(match[asking:]).become("diagnose", "incidents")]


@rules.on("(?<= those|count|which) is now? (unknown|ended) (?= stop? $)")
def _still_open(match: Match, around: Surroundings) -> Spans | None:
    return [match[0], _beside_an_incident(match[-1])] if around.in_thread and match[-1].words in _IS_OPEN else None
