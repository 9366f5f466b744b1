"""The grammar of small phrases: "modem X", "T3 timeouts", "warning or worse", "more than 5", "the second one"."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from config.knowledge import MODEM, MODEM_IP, Knowledge, Severity
from orchestration.language.spans import Match, Rules, Span, Spans
from orchestration.language.tagger import Identifier, Tagger
from tools.query import LineFilter
from tools.severity import LEVELS, or_milder, or_worse

TICKET = re.compile(r"[a-z]{0,8}[-#]?\d{4,}", re.IGNORECASE)
# Nouns whose entity type depends on the rest of the question.
ANY_IP, ANY_MAC, ANY_DEVICE = "ip", "mac", "device"
_OWNED = {
    (MODEM, ANY_IP): MODEM_IP,
    ("cpe_mac", ANY_IP): "cpe_ip",
    (MODEM, ANY_MAC): MODEM,
    ("cpe_mac", ANY_MAC): "cpe_mac",
}


class Bounds(NamedTuple):
    at_least: int = 0
    at_most: int | None = None


@dataclass(frozen=True)
class Surroundings:
    question: str
    knowledge: Knowledge
    tagger: Tagger


# These run before the grammar of time, which would otherwise take their words and numbers.
early_rules: Rules[Surroundings] = Rules()
rules: Rules[Surroundings] = Rules()


@early_rules.on("containing (the|search|stop|logs|lines)* quoted_identifier")
def _quoted_as_text(match: Match, around: Surroundings) -> Spans:
    return [*match[:-1], match[-1].but(role="text", value=match[-1].value.text)]


@early_rules.on("quoted_identifier")
def _quoted_as_name(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="identifier")]


@early_rules.on("containing stop? (?! (the|search|logs|lines|for|in|stop)* text) [^ stop comma]+")
def _unquoted_text(match: Match, around: Surroundings) -> Spans | None:
    """It runs up to the words that lead to an identifier or a time."""
    body = [span for span in match[1:] if span.role != "stop"]
    if not body or match.has("text") or (match[0].words.startswith("contain") and body[0].role == "rank"):
        return None
    ends = (
        "identifier",
        "day",
        "weekday",
        "month",
        "written_date",
        "last",
        "overnight",
        "since",
        "between",
        "courtesy",
    )
    length = next((index for index, span in enumerate(body) if index and span.role in ends), len(body))
    if length < len(body):
        while length > 1 and body[length - 1].role in ("on", "for", "in", "from", "over", "the", "noun"):
            length -= 1
    return [
        match[0],
        *Match(body[:length]).become("text", around.question[body[0].start : body[length - 1].end]),
        *body[length:],
    ]


early_rules.delete("filler|courtesy", "(?<! [^ stop comma dash]) (interjection|agree|greeting|thanks|now)+")
early_rules.delete("greeting|thanks", "^ part (?= comma|stop|dash)")
early_rules.rename("unknown", "interjection|agree")
early_rules.delete("(?<= is|has) there", "there (?= is|has)")


@early_rules.on("chatter (count|hash|stop|is)* (identifier|number) (?! times|unit|meridiem)")
def _ticket_number(match: Match, around: Surroundings) -> Spans | None:
    is_name = match[-1].role == "identifier" and (match[-1].value.seen_as or match[-1].value.is_address)
    return None if is_name or len(match[-1].words) < 3 else match.become("ticket")


@early_rules.on("hash (identifier|number)", "(?<! noun) identifier")
def _bare_ticket_number(match: Match, around: Surroundings) -> Spans | None:
    is_name = match[-1].role == "identifier" and (match[-1].value.seen_as or match[-1].value.is_address)
    looks_like_one = TICKET.fullmatch(match[-1].words) and (len(match) > 1 or not match[-1].words.isdigit())
    return match.become("ticket") if looks_like_one and not is_name else None


@early_rules.on("noun (hash|count)? number (?! unit|meridiem|rank|times|or_more|to|dash|identifier|noun)")
def _numbered_entity(match: Match, around: Surroundings) -> Spans | None:
    identifier = around.tagger.identify(match[-1].words)
    if match[0].value not in identifier.seen_as and around.knowledge.entities[match[0].value].format != "number":
        return None
    return [match[0], match[-1].but(role="identifier", value=identifier)]


@early_rules.on("between (number|one) and number (?= times|kind|faults|severity|noun|logs|lines)")
@early_rules.on("number (to|dash) number (?= times|kind|faults|severity|noun|logs|lines)")
def _between_amounts(match: Match, around: Surroundings) -> Spans:
    low, high = sorted(int(span.value or 1) for span in match if span.role in ("number", "one"))
    return match.become("bounds", Bounds(low, high))


rules.delete("(on|for|in|with)? (the|that)? ticket")
rules.rename("count", "hash of", "hash (?= noun|kind|faults|severity|logs|lines)")
rules.rename("periodic", "(by|per) times")


@rules.on("address|attribute|unit")
def _noun(match: Match, around: Surroundings) -> Spans | None:
    is_other_unit = match[0].role == "unit" and match[0].value not in ("hour", "day")
    return None if is_other_unit else [match[0].but(role="noun")]


@rules.on("noun possessive noun")
def _owned(match: Match, around: Surroundings) -> Spans | None:
    owned = _OWNED.get((match[0].value, match[2].value))
    if owned == MODEM_IP:
        return None  # the modem may yet turn out to be "that modem"
    return match.become("noun", owned, plural=match[2].plural) if owned else None


@rules.on("noun of (the|article)? noun (?! identifier)")
def _address_of(match: Match, around: Surroundings) -> Spans | None:
    owned = _OWNED.get((match[-1].value, match[0].value))
    return match.become("noun", owned, plural=match[-1].plural) if owned else None


def _fits(noun: Span, identifier: Identifier, around: Surroundings) -> bool:
    """Whether the noun just says what the identifier is, rather than what is asked about it."""
    types = around.knowledge.entities
    if noun.value in identifier.seen_as or not identifier.seen_as:
        return noun.value in types or noun.value in (ANY_IP, ANY_MAC, ANY_DEVICE)
    formats = {types[name].format for name in identifier.seen_as}
    if noun.value in (ANY_IP, ANY_MAC):
        return noun.words == "address" or any(name.startswith(noun.value) for name in formats)
    is_near_modem = not any(types[name].is_place for name in identifier.seen_as)
    return is_near_modem and not noun.plural and noun.value in (MODEM, ANY_DEVICE, "cpe_mac")


@rules.on(*["(?<! which|count|who) noun (is|at|with|stop|dash|hash|possessive)? identifier"] * 2)
def _named(match: Match, around: Surroundings) -> Spans | None:
    identifier = match[-1].value
    if not _fits(match[0], identifier, around) or (match[0].plural and not identifier.seen_as and len(match) > 2):
        return None
    called = identifier.called or (match[0].value if match[0].value in around.knowledge.entities else None)
    return [match[-1].but(value=replace(identifier, called=called))]


@rules.on("identifier noun")
def _named_afterwards(match: Match, around: Surroundings) -> Spans | None:
    return match[:1] if match[1].value in match[0].value.seen_as and not match[1].plural else None


@rules.on("(?<! which|count|who|rank|per|by) noun unknown (?= stop|comma|time|$)")
def _unseen_name(match: Match, around: Surroundings) -> Spans | None:
    entity = around.knowledge.entities.get(match[0].value)
    text = around.question[match[1].start : match[1].end]
    if not entity or match[0].plural or not entity.is_place or text.islower():
        return None
    return [match[1].but(role="identifier", value=Identifier(text, {}, match[0].value))]


@rules.on("(?<= logs|lines|kind|faults|severity|noun|count) number (?= identifier|time|that|it)")
def _four_for(match: Match, around: Surroundings) -> Spans | None:
    return match.become("for") if match[0].words == "4" else None


@rules.on("kind (failing|faults|severity|ambiguous|drop)+")
def _kind_with_suffix(match: Match, around: Surroundings) -> Spans | None:
    suffix = Match(match[:1])
    for span in match[1:]:
        is_suffix = span.value == "error" if span.role == "severity" else span.start <= suffix[-1].end + 9
        if not is_suffix or suffix[-1].plural or not around.knowledge.kinds[match[0].value].fault:
            break
        suffix.append(span)
    return [*suffix.become("kind", match[0].value, plural=suffix[-1].plural), *match[len(suffix) :]]


@rules.on("(?<! which|count|per|by|rank|split) noun (is|of|stop|as)? (?= severity|kind|compare|worse_than)")
@rules.on("(?<= severity) noun (?! split|count)")
def _attribute_label(match: Match, around: Surroundings) -> Spans | None:
    return [] if match[0].value in ("kind", "severity") else None


@rules.on(
    "(compare|worse_than|over)? severity (logs|lines)? (comma|stop)? (or_more|or_fewer)",
    "(compare|worse_than)? severity",
)
def _severity(match: Match, around: Surroundings) -> Spans:
    level: Severity = match.value("severity")
    levels = or_worse(level) if level in ("error", "critical") else (level,)
    comparison = "more_than" if match.has("worse_than") else match.value("compare")
    if match.has("or_more") or comparison in ("at_least", "more_than"):
        levels = or_worse(level)
    elif match.has("or_fewer") or comparison in ("at_most", "fewer_than"):
        levels = or_milder(level)
    elif comparison == "exactly":
        levels = (level,)
    if comparison in ("more_than", "fewer_than"):
        levels = tuple(other for other in levels if other != level)
    event = match.become("event", LineFilter(severities=levels or LEVELS[:1]), plural=match.one("severity").plural)
    return [*event, *(span for span in match if span.role in ("logs", "lines"))]


@rules.on("kind|faults", "(containing|search) (the|search|logs|lines|for|in|stop)* text", "text")
def _event(match: Match, around: Surroundings) -> Spans:
    if match.has("text"):
        nouns = [span for span in match if span.role in ("logs", "lines")]
        is_request = match[0].words.startswith(("grep", "search", "look"))
        asking = [match[0].but(role="show")] if is_request else []
        return [*asking, *nouns, match[-1].but(role="event", value=LineFilter(texts=(match[-1].value,)))]
    kinds = (match[0].value,) if match.has("kind") else around.knowledge.fault_kinds
    return [match[0].but(role="event", value=LineFilter(kinds=kinds))]


@rules.on("times")
def _once(match: Match, around: Surroundings) -> Spans | None:
    return [match[0].but(role="number"), match[0].but(value=None)] if match[0].value else None


@rules.on("(compare|over) number times?", "number times? (or_more|or_fewer) times?", "on number times?", "one or_more")
def _bounds(match: Match, around: Surroundings) -> Spans | None:
    number = match.value("number", 1)
    if number != int(number) or (match.has("on") and match[0].words != "under"):
        return None
    by_role = {"over": "more_than", "or_more": "at_least", "or_fewer": "at_most", "on": "fewer_than"}
    comparison = match.value("compare") or next(by_role[span.role] for span in match if span.role in by_role)
    bounds = {
        "more_than": Bounds(at_least=int(number) + 1),
        "at_least": Bounds(at_least=int(number)),
        "fewer_than": Bounds(at_most=int(number) - 1),
        "at_most": Bounds(at_most=int(number)),
        "exactly": Bounds(int(number), int(number)),
    }
    return match.become("bounds", bounds[comparison])


@rules.on("bounds (and|but) bounds")
def _two_bounds(match: Match, around: Surroundings) -> Spans:
    first, second = match[0].value, match[2].value
    at_most = second.at_most if first.at_most is None else first.at_most
    return match.become("bounds", Bounds(max(first.at_least, second.at_least), at_most))


@rules.on("number (?= event)")
def _zero(match: Match, around: Surroundings) -> Spans | None:
    return match.become("not") if match[0].value == 0 else None


rules.rename("bounds", "repeatedly times?", value=Bounds(at_least=2))
rules.rename("bounds", "only (one (?= event)|article single (?= event))", value=Bounds(1, 1))
rules.delete("(?<= not) (article? single|one) (?= event|of)")


@rules.on("(hash|count|lines) (number|one)")
def _row_number(match: Match, around: Surroundings) -> Spans | None:
    is_row = match[0].words in ("#", "number", "row")
    return match.become("row", match.value("number", 1)) if is_row else None


rules.rename("earliest", "ordinal (?= number|event|logs|lines)")


@rules.on("the? ordinal (one|noun|offender)?", "the last (one|noun)", "(?<! which|is) the rank one")
def _row(match: Match, around: Surroundings) -> Spans | None:
    if match.has("last") or match.value("rank") == "fewest":
        return match.become("row", -1)
    return match.become("row", match.value("ordinal", 1))


rules.rename("latest", "last")


@rules.on("(on|in|of|behind)? (the? same) noun (as|with) (?= identifier|it|that)", "neighbours")
def _neighbours(match: Match, around: Surroundings) -> Spans:
    if match.has("neighbours"):
        return [match[0].but(role="noun", value=MODEM, plural=True), match[0].but(role="container", value="rpd")]
    return match.become("container", match.value("noun"))


@rules.on("(that|the? same) same? noun (?! count|split)", "those noun")
def _that_noun(match: Match, around: Surroundings) -> Spans | None:
    noun = match[-1]
    entity = around.knowledge.entities.get(noun.value)
    if match[0].words in ("their", "they") and not (noun.value == MODEM and not noun.plural):
        return None
    if not entity and noun.value not in (ANY_IP, ANY_MAC, ANY_DEVICE):
        return None
    is_plural = noun.plural or (match[0].role == "those" and match[0].words != "their")
    return match.become("those" if is_plural else "it", noun.value if entity else None)


rules.rename("it", "(that|the? same) one", "(?<= on|for|behind|from|of) that (?! logs|lines|event|count)", "there")
rules.delete("(?<= split|switch|narrow|sorted|periodic) (it|that)", "(?<= per) one")
rules.rename("which_one", "(?<= which) (of the)? one")


@rules.on("(drop|not|except) (the|that|any|all)? (time|times|noun|event|identifier|search|rank|containing)? filter+")
@rules.on("drop (the|that|any|all)? (times|noun|search)")
def _drop_filter(match: Match, around: Surroundings) -> Spans:
    if (
        match.has("time", "times")
        or match[-1].words in ("window", "range", "timeframe")
        or match.value("noun") in ("day", "hour")
    ):
        return match.become("all_time")
    if event := match.value("event"):
        what = "kind" if event.kinds else "severity" if event.severities else "text"
    elif identifier := match.value("identifier"):
        what = next(iter(identifier.seen_as), "scope")
    elif match.has("search", "containing"):
        what = "text"
    else:
        by_word = {"limit": "limit", "threshold": "threshold", "cutoff": "threshold", "exclusion": "exclusion"}
        what = match.value("noun") or by_word.get(match[-1].words, "filters" if match[-1].plural else "filter")
    return match.become("undo", what)


@rules.on(
    "(?<! which|show|count|rank|not|except|per|by) (on|for|over|in|of|at|from)? (all|any) (of? the|speaker)? noun"
)
def _all_of_a_type(match: Match, around: Surroundings) -> Spans | None:
    noun = match[-1]
    is_question = (
        (noun.value == MODEM and len(match) == 2) or (match[0].role == "any" and noun.value in around.knowledge.entities)
    )
    return None if is_question else [match[-1].but(role="whichever")]


@rules.on("leave [^ stop comma out]+ out")
def _leave_out(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="except"), *match[1:-1]]


rules.delete("(for|in|on) (the|speaker|article|that) (unknown|time)* chatter+ (?= stop|comma|dash|$)")
rules.delete("(?<= time) filter", "between (?= identifier)")
