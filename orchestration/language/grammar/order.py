"""The order of events: "a T4 then a reboot", "within 5 minutes of", "the 3 lines before", "never completed"."""

import re
from datetime import timedelta
from typing import Literal, NamedTuple

from config.knowledge import MODEM
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.spans import Match, Rules, Span, Spans, having, without
from tools.query.keys import bucket_length
from tools.query.model import Matches

SOON = timedelta(minutes=10)
COMPLETION = Matches("complet")
_AROUND = 5  # lines
_BETWEEN = (
    "(comma|and|but|is|has|article|any|that|which|who|those|it|speaker|ordinal|earliest|also|affected|with|not|in)"
)
_LEAD_IN = "(article|any|those|it|speaker|has|is)"
_LENGTH = "(in|compare)? (time|duration)"


class Order(NamedTuple):
    """How the event on its left stands to the one on its right."""

    side: Literal["before", "after", "either"]
    within: timedelta | None = None


class LinesAround(NamedTuple):
    before: int
    after: int


rules: Rules[Surroundings] = Rules()


def length_of(span: Span) -> timedelta | None:
    """Of "5 minutes", but not of "the last 5 minutes"."""
    if span.role == "duration":
        return timedelta(seconds=span.value.total_seconds())
    if span.role != "time" or not span.value.first.is_bare_length:
        return None
    start, end = span.value.first.stretch
    return timedelta(seconds=end.timestamp() - start.timestamp())


@rules.on(
    "(?<= in|compare) (article|the) noun (?= stop|comma|of|after|before|each_other|afterwards|$)",
    "(?<= in|compare) article noun",
)
def _within_an_hour(match: Match, around: Surroundings) -> Spans | None:
    length = bucket_length(match[1].value)
    is_of_order = re.search(r"(?i)\b(?:within|inside|allow|then|after|before|follow)|->", around.question)
    return match.become("duration", length) if length and is_of_order else None


rules.on("(?<= lines|logs) last (?= the|that|it)")(
    lambda match, _: match.become("before") if match[0].words == "preceding" else None
)
_SIDE = "only? (before|after|around|soon)"
_ANCHOR = "(?= (the|that|article|identifier|possessive)* (latest|last|earliest|ordinal|event|it|that|one)|stop|$)"


@rules.on(
    f"the? number? (lines|logs) {_SIDE} and number (lines|logs)? {_SIDE} {_ANCHOR}",
    f"the? number? (lines|logs) (is|that)* {_SIDE} (onwards|(and|or) {_SIDE})? {_ANCHOR}",
)
def _lines_around(match: Match, around: Surroundings) -> Spans:
    sides, lines = {"before": 0, "after": 0}, _AROUND
    for span in match:
        lines = int(span.value) if span.role == "number" else lines
        meant: dict[str, list[str]] = {"around": [*sides], "soon": [span.value or "after"], "onwards": ["after"]}
        sides |= {side: lines for side in meant.get(span.role, [str(span.role)]) if side in sides}
    return [match.one("lines", "logs").but(role="lines"), *match.become("context", LinesAround(**sides))]


rules.delete(
    "(?<= event) (ordinal|earliest) (?= [^ stop]* (sequel|afterwards))", "ordinal (?= article? event [^ stop]* sequel)"
)


rules.rename(
    "sequel", "(?<= event) onwards on? (?= (has|affected|then|that|article)+ event)"
)  # "rebooted and later had a T4"


@rules.on("(sequel|order) article? event on the? same noun")
def _at_one_modem(match: Match, around: Surroundings) -> Spans | None:
    """Events are only ever put in order at one modem."""
    return match[: match.index(match.one("on"))] if match[-1].value == MODEM else None


rules.delete("(?<= time of article|duration of article) last (?= event)")  # "within 5 minutes of a previous T3"
rules.delete("(?<= sequel article|order article) ordinal (?= event)", "(?<= article) ordinal (?= event in .* event)")


@rules.on("one? event and? (sequel|order) article (?! event)")
def _then_another(match: Match, around: Surroundings) -> Spans | None:
    event = match.one("event")
    again = event.but(start=match[-1].start, end=match[-1].end)
    return [event, match[-2], again] if match[-1].words == "another" else None


@rules.on("(?<! between) from article? event to? article? event")
def _from_one_to_another(match: Match, around: Surroundings) -> Spans | None:
    first, second = having(match, "event")
    went_on = match.has("to") or second.words.startswith("to ")
    return [match[0].but(role="has"), first, match[0].but(role="sequel"), second] if went_on else None


@rules.on("event [^ stop sequel order event]* (sequel|order) (?= [^ stop]* event)")
def _then(match: Match, around: Surroundings) -> Spans:
    side: Literal["before", "after"] = "after" if match.value("order") == "after" else "before"
    return [*without(match[:-1], "comma", "and"), match[-1].but(role="ordering", value=Order(side))]


rules.delete("(?<! [^ stop comma dash and but if]) sequel", "sequel (?= by|per)")


@rules.on(f"(?<= event|identifier|time) {_BETWEEN}* {_LENGTH} (of|after|before|from) (?= {_LEAD_IN}* event)")
def _within_of(match: Match, around: Surroundings) -> Spans | None:
    """ "rebooted within 10 minutes of a T4"."""
    order = Order("before" if match.has("before") else "after", length_of(match[-2]))
    return [*having(match, "not"), *Match(match[-2:]).become("ordering", order)] if order.within else None


@rules.on(
    f"event [^ stop event ordering]*? only? (before|after|soon|afterwards) (?= {_LEAD_IN}* event)",
    "event [^ stop event ordering]*? soon (?= the event)",
)
def _before_or_after(match: Match, around: Surroundings) -> Spans | None:
    word, is_just = match[-1], match[-2].words == "just"
    if word.role == "afterwards" and not word.words.endswith(" after"):
        return None
    side: Literal["before", "after"] = "before" if "before" in (word.role, word.value) else "after"
    order = Order(side, SOON if word.role == "soon" or is_just else None)
    return [*match[: -1 - is_just], word.but(role="ordering", value=order)]


@rules.on(f"event {_BETWEEN}+ event switch? (all_time|{_LENGTH})? (afterwards|soon|after (?= stop|comma|$))")
def _afterwards(match: Match, around: Surroundings) -> Spans:
    """ "a sync loss, and a reboot some time later"."""
    within = next(filter(None, map(length_of, match)), SOON if match.has("soon") else None)
    order = match[-1].but(role="ordering", value=Order("before", within))
    return [match[0], *having(match, "not"), order, having(match, "event")[-1]]


@rules.on(f"ordering [^ stop ordering]*? comma? {_LENGTH} (afterwards|each_other)?")
def _within(match: Match, around: Surroundings) -> Spans | None:
    time = match.one("time", "duration")
    if match[0].value.within not in (None, SOON) or not (length := length_of(time)):
        return None
    kept = match[1 : match.index(time)]
    if time.role == "time" and time.value.mode in ("before", "after", "since", "until"):
        return None
    while kept and kept[-1].role in ("in", "compare", "comma"):
        kept.pop()
    return [match[0].but(value=match[0].value._replace(within=length)), *kept]


@rules.on(f"ordering {_BETWEEN}* event soon (?= stop|comma|$)")
def _right_after(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(value=match[0].value._replace(within=SOON)), *match[1:-1]]


@rules.on("event (and|with) has? (article|any)? event in (time|duration) each_other?")
def _near_each_other(match: Match, around: Surroundings) -> Spans | None:
    length = length_of(match.one("time", "duration"))
    is_next = match.one("in").words.endswith(("next", "following"))
    if not length or not (match.has("each_other") or match.one("in").words == "within" or is_next):
        return None
    return [
        match[0],
        match.one("time", "duration").but(role="ordering", value=Order("before" if is_next else "either", length)),
        having(match, "event")[1],
    ]


@rules.on(
    "event (number times|bounds|switch) in (time|duration)",
    "(bounds|number) event in (time|duration) each_other?",
    "(bounds|number) event compare (time|duration) each_other",
)
def _twice_within(match: Match, around: Surroundings) -> Spans | None:
    if match.value("compare", "at_most") not in ("at_most", "fewer_than"):
        return None
    match = Match(without(match, "each_other"))
    length, bounds = length_of(match[-1]), match.value("bounds")
    is_twice = match.value("number") == 2 or match[1].words == "again"
    is_twice |= bool(bounds and bounds.high is None and bounds.low + bounds.strict == 2)
    if not length or not is_twice or (match[-2].words != "within" and length >= timedelta(hours=12)):
        return None
    event = match.one("event")
    return [event, match[-1].but(role="ordering", value=Order("before", length)), event.but(start=event.end)]


@rules.on(f"ordering {_BETWEEN}* event (switch|all_time|afterwards)+")
def _again(match: Match, around: Surroundings) -> Spans | None:
    is_meant = all(span.words == "again" for span in having(match, "switch"))
    return without(match, "switch", "afterwards") if is_meant else None


@rules.on("event [^ stop event]* ordering [^ stop event]* event comma event ordinal (?= stop|$)")
def _which_is_first(match: Match, around: Surroundings) -> Spans | None:
    """ "A reboot within an hour of a T4, T4 first" says so twice."""
    left, right, named = having(match, "event")
    first = {"before": left, "after": right}.get(match.value("ordering").side)
    return match[:-3] if first and first.value == named.value and match[-1].value == 1 else None


rules.delete("(?<= ordering) (those|it|speaker)")  # "after they had rebooted"


rules.on("^ has event all_time? completion stop show (it|the|all)* (logs|lines) .*")(  # its lines show whether it did
    lambda match, _: (
        [*having(match, "show"), *having(match, "logs", "lines"), match[1]]
        if having(match, "event", "identifier", "time", "trait", "number") == [match[1]]
        else None
    )
)


@rules.on("completion")
def _completion(match: Match, around: Surroundings) -> Spans:
    """Logs word it in several ways, and the reply shows the text that was looked for."""
    said = match[0]
    event = said.but(role="event", value=COMPLETION, uses=frozenset(["verb"]))
    return [said.but(role="not", value=None), event] if said.value == "lacking" else [event]


rules.rename("restrictor", "(?<= and comma) (order|soon|afterwards)")  # so that it is not taken for an aside
rules.rename("unknown", "order|sequel|soon|afterwards|each_other")
