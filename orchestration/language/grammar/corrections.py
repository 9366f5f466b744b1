"""Putting something right: "sorry, I mean Tuesday", "not lines, modems", "swap the T3s for T4s"."""

from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.problems import unclear
from orchestration.language.spans import Match, Rules, Spans, having
from tools.query.keys import KIND, bucket_length
from tools.query.model import Is, values_of

CONTRASTS = ("not", "rather than", "instead of")
_CORRECTED = ("time", "identifier", "event", "trait")
_STARTS = "(?<! [^ stop comma dash])"
_NOT_THAT = f"{_STARTS} not (the|by|per)? (logs|lines|noun) (comma|dash|stop|but)+"
_PAUSE = "(comma|stop|dash|not|speaker|or)"

rules: Rules[Surroundings] = Rules()


rules.on(*(f"{_STARTS} not {role} (comma|stop|dash)+ (?= speaker? correction {role})" for role in _CORRECTED))(
    lambda match, _: []  # "not T3s, I wanted T4s"
)


rules.on("unknown (?= stop? $)")(  # "median rather"
    lambda match, around: match.become("switch") if around.in_thread and match[0].words == "rather" else None
)


@rules.on("((?<= correction)|(?<= apology comma)|(?<= apology)) event comma? not event")
def _its_failures(match: Match, around: Surroundings) -> None:
    """ "Failures, not renewals" are those of DHCP, and not every fault."""
    faults, ruled_out = around.knowledge.fault_kinds, values_of(KIND, filter(None, [match[-1].value]))
    if match[0].value == Is(KIND, faults) and ruled_out and set(ruled_out).isdisjoint(faults):
        raise unclear(f"Which {match[0].words}? Name the kind, as in “DHCP failures”, or say “all faults”.")


@rules.on(
    *(
        f"{role} {_PAUSE}* (apology|correction) ({_PAUSE}|apology|correction)* (on|for|in)? {role}"
        for role in _CORRECTED
    )
)
def _self_correction(match: Match, around: Surroundings) -> Spans:
    return match[-1:]


@rules.on(
    *(
        f"{part} (comma|stop|dash)+ (not|apology) (comma|dash)+ {part}"
        for part in ("time", "identifier", "event", "trait", "(per|by) noun")
    )
)
def _no_this_one(match: Match, around: Surroundings) -> Spans | None:
    """ "for each street... no, each node"."""
    is_no = all(span.words == "no" for span in having(match, "not"))
    return match[-2 if match[-1].role == "noun" else -1 :] if is_no else None


rules.on("comma? split? (by|per) noun (comma|stop|dash)+ (apology|not)+ comma? (?= count stop? $)")(
    lambda match, _: [match[-1].but(role="comma")]  # "by kind... no, just the total"
)


@rules.on(f"{_STARTS} not (comma|dash|stop|apology|speaker|has)* correction")
def _no_i_meant(match: Match, around: Surroundings) -> Spans:
    """That "no" turns down the last answer. It negates nothing that follows."""
    return match[-1:]


@rules.on(
    f"{_NOT_THAT} (?= (the|by|per|speaker)* (correction|logs|lines|noun) [^ event])",
    f"{_NOT_THAT} (?= (the|by|per)? (logs|lines|noun) $)",
)
def _not_that_but_this(match: Match, around: Surroundings) -> Spans | None:
    """ "not lines, modems"."""
    return match.become("switch", "subject")


@rules.on(
    "^ (apology|correction|comma|speaker|show|not|stop|the|count)* noun comma? (not|except) (the|of|count)* "
    "(event|logs|lines) stop? $"
)
def _this_not_that(match: Match, around: Surroundings) -> Spans | None:
    """ "modems, not reboots" changes what is counted."""
    is_a_contrast = (
        having(match, "event", "logs", "lines")[-1].plural and having(match, "not", "except")[-1].words in CONTRASTS
    )
    return (
        [match[0].but(role="switch", value="subject", end=match[0].start), match.one("noun")] if is_a_contrast else None
    )


@rules.on("^ (apology|correction|comma|speaker|show|the|count)* event comma? not (the|of|count)* noun stop? $")
def _events_not_things(match: Match, around: Surroundings) -> Spans | None:
    """ "The T3s themselves, not modems"."""
    if not (around.in_thread and match.one("noun").plural and match.one("not").words == "not"):
        return None
    event = match.one("event")
    return [event.but(role="count", value=None, words="how many", end=event.start), event]


@rules.on(
    *(f"switch the? {role} (for|with|to) the? {role}" for role in ("event", "identifier", "time", "trait", "noun"))
)
def _swap_for(match: Match, around: Surroundings) -> Spans | None:
    return [match[0], match[-1]] if match[0].words in ("swap", "replace", "change", "switch") else None


rules.on("^ and? diagnose has identifier has on (it|that) (?= stop? $)")(  # "how does X do on that?"
    lambda match, _: [match.one("diagnose").but(role="switch", value=None), match.one("identifier")]
)


@rules.on("(time|identifier) is the noun (?= speaker|correction|stop|$)")
def _that_was_the_one(match: Match, around: Surroundings) -> Spans | None:
    """ "Friday was the day"."""
    named, noun = match[0], match[-1].value
    return [named] if (bucket_length(noun) if named.role == "time" else noun in named.value.seen_as) else None
