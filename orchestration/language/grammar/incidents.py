"""The history of incidents: "how many outages", "the last one", "how long did it last?", "who is not back?"."""

import re

from config.knowledge import MODEM
from orchestration.language.grammar.incident_words import causes_in, is_an_incident
from orchestration.language.grammar.order import length_of
from orchestration.language.grammar.state import WENT
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.spans import Match, Pattern, Rules, Span, Spans, having, role_at, without
from tools.query.keys import (
    AFFECTED,
    CAUSE,
    DURATION,
    END,
    INCIDENT,
    IS_OPEN,
    START,
    bucket_length,
)
from tools.query.model import INCIDENTS, Compare, Is
from tools.query.values import Bounds

_IN_SENTENCE = "[^ stop]"
_IS_OPEN = {"open": "yes", "ongoing": "yes", "active": "yes", "unresolved": "yes", "closed": "no", "resolved": "no"}
_IS_OPEN |= {"live": "yes", "fixed": "no", "cleared": "no", "restored": "no", "ended": "no"}
_IS_OPEN |= {"closed out": "no", "in progress": "yes", "under way": "yes", "underway": "yes"}
_ITS_MODEMS = Pattern("(who|noun) .* (state|affected|ambiguous) (in|by)")  # "who was hit by Monday's outage?"

rules: Rules[Surroundings] = Rules()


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
        match.become("restrictor") if match.has("the") and is_an_incident(match[-1]) else None
    )  # "ignoring the outage"


@rules.on(f"{_IN_SENTENCE}* (chatter|diagnose) {_IN_SENTENCE}*")
def _asked_about(match: Match, around: Surroundings) -> Spans | None:
    """Beside "how many", "when" or "longest", "the outage" is no mere talk."""
    words = [span for span in match if is_an_incident(span)]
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
    "(time|duration|article noun)",
    "^ and? compare time (?= stop? $)",
)
def _that_lasted(match: Match, around: Surroundings) -> Spans | None:
    """ "outages longer than an hour"."""
    length = bucket_length(match[-1].value) if match[-1].role == "noun" else length_of(match[-1])
    is_an_edit = around.in_thread and match[0].start == 0 and re.search("longer|shorter", match[0].words)
    if not length or not (is_an_edit or re.search("(?i)outage|incident", around.question)):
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
