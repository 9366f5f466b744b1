"""Words that ask for a share, a mean or an extreme only in some places: "mean", "min", "share", "5%"."""

import re

from config.knowledge import MODEM
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.grammar.times.lengths import UNITS
from orchestration.language.spans import Match, Rules, Spans, without
from tools.query.keys import MESSAGE, bucket

_MEASURED = "(of|the|count|periodic)* (kind|faults|severity|column|logs|lines|noun|event)"

early: Rules[Surroundings] = Rules()  # before the times are read
rules: Rules[Surroundings] = Rules()


@early.on(
    f"(?<! speaker|not|has) correction (?= {_MEASURED})", "(?<! [^ the and stop comma]) correction (?! comma|dash)"
)
def _mean(match: Match, around: Surroundings) -> Spans | None:
    return match.become("aggregate", "mean") if match[0].words == "mean" else None


@early.on(
    f"(?<! number|per|by|which|rank|last|article|dash) unit (?= {_MEASURED}|stop|$)", "^ unit", "(?<= and|the) unit"
)
def _min(match: Match, around: Surroundings) -> Spans | None:
    return match.become("aggregate", "min") if match[0].words == "min" else None


@early.on("(?<= possessive|the|article|by|which|and|kind|faults) (show|bucket) (?! the? count)")
def _share(match: Match, around: Surroundings) -> Spans | None:
    is_a_slice = match[0].words == "slice" and around.question[match[0].end :].startswith(" of")
    return match.become("share") if match[0].words in ("share", "shares") or is_a_slice else None


@early.on("rank (?= (it|that) (is|has))", "(?<= it) rank at? (?= day|weekday|stop|$)")
def _lowest_it_has_been(match: Match, around: Surroundings) -> Spans | None:
    function = {"lowest": "min", "highest": "max", "peak": "max"}.get(match[0].words)
    return match.become("aggregate", function) if function else None


@early.on("aggregate of? (?= number)")
def _minimum_five(match: Match, around: Surroundings) -> Spans | None:
    comparison = {"min": "at_least", "max": "at_most"}.get(match[0].value)
    return match.become("compare", comparison) if comparison else None


@early.on("aggregate [^ stop]*")
def _extreme_as_a_ranking(match: Match, around: Surroundings) -> Spans | None:
    """ "The modem with the maximum T3s" is ranked, where "maximum T3s per modem" is one number."""
    is_a_number = any(span.role == "column" for span in match[1:4]) or match.has("per", "periodic", "by")
    style = {"max": "most", "min": "fewest"}.get(match[0].value)
    if not style or is_a_number or not match.has("kind", "faults", "severity", "logs", "lines", "noun"):
        return None
    return [match[0].but(role="rank", value=style), *without(match[1:2], "count"), *match[2:]]


early.rename("chatter", "not? number share agree")  # "99% sure"
early.rename("unsupported", "number share")  # "more than 10% of"


@early.on("aggregate [^ stop]* article unit (?! ago|before|after)")
def _a_day(match: Match, around: Surroundings) -> Spans:
    """ "average T3s a day"."""
    return [*match[:-2], match[-2].but(role="per", value="ratio"), match[-1]]


early.on("article unit (?= comma? aggregate)")(lambda match, _: [match[0].but(role="per", value="ratio"), match[1]])


@rules.on("(?<= share|of) the noun (?! possessive|event|kind|faults|severity|logs|lines|identifier)")
def _share_of_a_place(match: Match, around: Surroundings) -> Spans | None:
    """A percentage of "the node" is of its modems."""
    noun, entity = match[1], around.knowledge.entities.get(match[1].value)
    is_a_share = re.search(r"(?i)(?:%|percent\w*|share|fraction|portion) of $", around.question[: match[0].start])
    is_one_place = entity and entity.is_place and not noun.plural
    if not (is_a_share and is_one_place):
        return None
    return [noun.but(value=MODEM, plural=True)] if around.question[noun.end :].strip("?. ") else []


@rules.on("aggregate [^ stop per by]* (has|for) article (?= trait? noun)")
def _a_modem(match: Match, around: Surroundings) -> Spans:
    """ "On average, how many T3s does a modem have?"."""
    return [*match[:-2], match[-1].but(role="per", value="ratio")]


@rules.on("unit")
def _unit_as_noun(match: Match, around: Surroundings) -> Spans | None:
    """ "which hour had the most?"."""
    length = UNITS[match[0].value]
    return [match[0].but(role="noun", value=bucket(length))] if length <= UNITS["week"] else None


@rules.on(
    "(rank|by|per) number? (rank|severity|faults|kind)* logs",
    "((?<= which)|(?<= which is the)) logs (?= [^ stop]* rank)",
)
def _messages(match: Match, around: Surroundings) -> Spans | None:
    """In "top 10 messages" they are patterns, where "the most messages" counts them."""
    word = match[-1]
    is_counted = match.value("rank") in ("most", "fewest") or (match.has("by") and word.plural)
    if not word.words.startswith(("message", "msg")) or is_counted:
        return None
    return [*match[:-1], word.but(role="noun", value=MESSAGE)]
