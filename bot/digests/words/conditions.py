"""What a watch waits for. Its words are cut down to a question, which the ordinary reader then reads."""

import re
from datetime import timedelta
from typing import Literal

from bot.digests.words.phrases import QUOTED
from bot.digests.words.times import LENGTH, NUMBER, length, number
from config.errors import UserError
from tools.query import Query, Value

_DEFAULT_PERIOD = timedelta(hours=1)
_SHORTEST_PERIOD, _LONGEST_PERIOD = timedelta(minutes=2), timedelta(days=7)

PERIOD = re.compile(
    rf"\b(?:(?:with)?in|over|during|for(?: more than| over)?) "
    r"(?:the (?:last|past|same) |any one |a(?:ny)? (?:single )?(?=\d|hour|day))?"
    rf"(?P<length>{LENGTH})(?: window| period)?|(?:\b(?:per|an?|each|every) |/)(?P<unit>{LENGTH})",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    rf"(?:\b(?:(?:goe?s?|gets?|rises?|climbs?|is|are) )?"
    r"(?:more than|greater than|over|above|exceeds?|pass(?:es)?)\b|>) ?"
    rf"(?P<above>[\d,]{{1,9}}|{NUMBER})\b"
    rf"|(?:\b(?:at least|reach(?:es)?|hits?) |>= ?)(?P<least>[\d,]{{1,9}}|{NUMBER})\b"
    rf"|(?<![\w:.-])(?P<or_more>{NUMBER})(?: or more\b|\+)",
    re.IGNORECASE,
)
_TOO_FEW = re.compile(
    r"\b(?:fewer|less|under|below|at most|no more|no|not|never|stops?|without)\b|n't|<", re.IGNORECASE
)
_EACH_OF = re.compile(r"(?:any(?: one| single)?|an?|some) (?!total)", re.IGNORECASE)
_FEED = re.compile(r"\b(?:feeds?|syslog|logs|logging|ingest)\b", re.IGNORECASE)
_SILENT = re.compile(
    r"\b(?:silent|silence|quiet|stops?|stalls?|stalled|stale|dies|dead|down|dr(?:y|ies) up|no(?: new)?)\b",
    re.IGNORECASE,
)
_INCIDENT = re.compile(
    r"\b(?:incidents?|outages?|(?:any|some)thing(?: is| goes|'s)? (?:wrong|breaks|happens)|goe?s? (?:down|offline))\b",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"(?<!\S)(?:there(?:'s| is| are)?|we|you|has|have|sees?|gets?|goe?s?|gone|is|are|an?|any|all|every|the|new|another"
    r"|starts?|opens?|happens?|occurs?|arriving|coming(?: in)?|sending|again)(?!\S)",
    re.IGNORECASE,
)
_TIMELESS = re.compile(
    r"\b(?:again|ever|next|from now on|in (?:the )?future|starts?|happens?|occurs?)\b", re.IGNORECASE
)


class Condition(Value):
    words: str
    form: Literal["total", "each", "incidents", "silence"]
    question: str  # for silence, a part of the feed's name
    period: timedelta | None = None
    at_least: int = 1  # of a total; a question about each modem or place has its threshold in it
    query: Query | None = None  # the question as it was read, with no window


def condition_of(words: str) -> Condition:
    found = PERIOD.search(words)
    period = length(found["length"] or found["unit"]) if found else None
    if period is not None and not _SHORTEST_PERIOD <= period <= _LONGEST_PERIOD:
        raise UserError("A watch looks back over 2 minutes to 7 days. Choose a period in that range.")
    rest = _tidy(PERIOD.sub(" ", words, count=1))
    outside_quotes = QUOTED.sub(" ", rest)
    if _FEED.search(outside_quotes) and _SILENT.search(outside_quotes):
        feed = _tidy(_FILLER.sub(" ", _SILENT.sub(" ", _FEED.sub(" ", rest)))).removeprefix("from ")
        feed = feed or ("syslog" if "syslog" in rest.lower() else "")
        return Condition(words=words, form="silence", question=feed, period=period)
    if _INCIDENT.search(outside_quotes):
        return _incidents(words, rest, period)
    if _TOO_FEW.search(outside_quotes):
        raise UserError("A watch fires on too many events, not on too few. For silence, watch “a feed goes silent”.")
    return _threshold(words, _tidy(_TIMELESS.sub(" ", rest)), period or _DEFAULT_PERIOD)


def _incidents(words: str, rest: str, period: timedelta | None) -> Condition:
    if period or _AMOUNT.search(rest):
        raise UserError("A watch on incidents takes a place, but no threshold or period: “alert me on incidents on X”.")
    place = _tidy(_FILLER.sub(" ", _INCIDENT.sub(" ", rest)))
    joint = "on " if place and not re.match(r"(?:on|in|for|at|with|except)\b", place) else ""
    return Condition(words=words, form="incidents", question=f"incidents {joint}{place}".strip())


def _threshold(words: str, rest: str, period: timedelta) -> Condition:
    if each := _EACH_OF.match(rest):
        return Condition(words=words, form="each", question=f"count {rest[each.end() :]}", period=period)
    at_least = 1
    if amount := _AMOUNT.search(rest):
        at_least = number(amount[amount.lastgroup or 0].replace(",", "") or "0") + (amount.lastgroup == "above")
        rest = _tidy(_AMOUNT.sub(" ", rest, count=1))
    if not at_least:
        raise UserError("That is always so. Choose a threshold of at least 1.")
    return Condition(words=words, form="total", question=f"count {rest}", period=period, at_least=at_least)


def _tidy(words: str) -> str:
    return " ".join(words.split()).strip(" ,")
