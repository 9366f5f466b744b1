"""The first pass. It drops what says nothing, and settles the words that have several roles."""

import re

from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.problems import Choice, reworded, unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Match, Rules, Spans, having, without
from orchestration.language.tagger import zone_of_city
from tools.query.keys import KIND, MESSAGE

_ANY_SOURCE = re.compile(r"(?i)\b(?:error|warning|critical|fault)")

rules: Rules[Surroundings] = Rules()


@rules.on("(?<! on|all|per|by|and|or|weekday) weekday (?= identifier|kind|faults|severity|chatter|rank|logs|lines)")
def _lost_apostrophe(match: Match, around: Surroundings) -> Spans | None:
    """ "Saturdays outage" is of one Saturday."""
    return [match[0].but(plural=False)] if match[0].plural else None


@rules.on("(?<= which) filler (?= faults|logs|severity)")
def _what_sort(match: Match, around: Surroundings) -> Spans | None:
    said = match[0]
    is_a_kind = said.words in ("sort of", "sorts of")
    return [said.but(role="attribute", value=KIND), said.but(role="of", start=said.end)] if is_a_kind else None


rules.on("chatter (?= the (weekend|last|unit))")(  # "how many did it take over the weekend?"
    lambda match, _: match.become("over") if match[0].words.endswith(" over") else None
)


@rules.on("^ (count|which|by|per) [^ stop]{0,2} stop (apology|not|only|comma)+ (?= count|which|by|per)")
def _false_start(match: Match, around: Surroundings) -> Spans | None:
    """ "How many others... no, how many in all?"."""
    return [] if match.one("stop").words.startswith("..") else None


rules.rename("action", "^ failing (?= noun? (identifier|it) over)")  # "fail the pod over"
rules.delete("add (?= only)", "(?<= article) all (?= unit)", "(?<= same) number (?= stop|$)")
rules.delete("(?<= only) (when|if) it is (?= in|compare)")  # "only when it is within an hour"
rules.on("(?<= the|speaker|stop) (part|weekday) chatter", "^ part chatter")(
    lambda match, _: match[1:] if match[1].value in (None, "purpose") else None  # "the night guy", "the Monday report"
)
rules.delete("(?<= [^ stop comma]) when (speaker|chatter|unknown|filler|in)+ (?= at (number|written_clock|clock))")
rules.delete("(?<= stop|comma) (only|show|filler)* it (?= lasting)", "with it count (?= stop|$)")  # "just its length"
rules.delete("(for|to) versus on? (?= stop|$)")  # "..., for comparison"
rules.rename("switch", "^ and? if (it is|speaker wired)", "apology comma? speaker? show (?= kind|faults|severity)")


@rules.on("^ (and|now|later)* has the? (trait|identifier|kind|everywhere) noun? (?= stop? $)")
def _now_do(match: Match, around: Surroundings) -> Spans | None:
    verb = match.one("has")
    return (
        [verb.but(role="switch"), match.one("trait", "identifier", "kind", "everywhere")]
        if verb.words == "do"
        else None
    )


@rules.on("^ and (?= noun|chatter)", "(?<= comma) and (?= stop? $)")
def _n_for_number(match: Match, around: Surroundings) -> Spans | None:
    return match.become("count") if around.question[match[0].start : match[0].end].lower() == "n" else None


rules.on("only count (?= the? trait|day|weekday|month|identifier|trait|last|since|overnight)")(
    lambda match, _: match[:1] if match[1].words == "count" else None  # "only count Saturday"
)
rules.rename("when", "which unit (?= is the (latest|last|earliest|ordinal))")  # "what hour was the last one?"
rules.rename("those", "(?<= for|of|on) both (?= comma|courtesy|stop|$)")
rules.on("(?<= event) (filler|is)* state")(
    lambda match, _: match.become("chatter") if match[-1].words == "stuck" else None
)


@rules.on("rank single (?! column|noun|offender|kind|faults)")
def _one_value(match: Match, around: Surroundings) -> Spans | None:
    """ "The highest single value" is no ranking of totals."""
    function = {None: "max", "fewest": "min"}.get(match[0].value)
    return match.become("aggregate", function) if function else None


@rules.on("because (unknown|chatter|filler|has|leave|out)+ at (?= number|written_clock|clock)")
def _since_i_left(match: Match, around: Surroundings) -> Spans | None:
    return match.become("since") if match[0].words.startswith("since") else None


@rules.on("or")
def _slashes_as_commas(match: Match, around: Surroundings) -> Spans | None:
    """ "X / T3s / Friday"."""
    return (
        match.become("comma") if around.question[match[0].start] == "/" and around.question.count(" / ") > 1 else None
    )


rules.on("(?<= weekday|day) or_more (?= weekday|day)")(
    lambda match, _: match.become("and") if match[0].words == "+" else None
)
rules.rename("except", "(?<= everything) but")
rules.on("^ count (?= ((kind|faults|severity) only|only (kind|faults|severity)) stop? $)")(
    lambda match, around: [] if around.in_thread and match[0].words == "count" else None
)
rules.rename("unknown", "(?<= noun) show one (?= stop|$)")  # "which modems need one?"
rules.rename("then", "(around|at|from|since|by) later")
rules.on("(?<= diagnose) later (?= stop|$)")(lambda match, around: None if around.in_thread else match.become("then"))
rules.on("(?<= trait) on (?= trait)")(lambda match, _: match.become("versus") if match[0].value == "against" else None)
_SMALL = "(and|the|speaker|which|is|has|show|you|in|that|only|everywhere|courtesy|filler|interjection|agree|thanks|now)"
rules.rename("count", f"^ ({_SMALL}|stop|comma)* total ({_SMALL}|stop|comma)* $")  # "and the overall total?"
rules.rename("count", "(?<= comma|stop|dash) (only|the|in)* total (?= courtesy* (stop|$))")
rules.on("^ [^ count which who rank compare over number]* (noun|kind|faults|severity|lines) total (?! of|column)")(
    lambda match, _: [*match[:-1], match[-1].but(role="count")]  # "offline modem total"
)
rules.on(
    "^ (you|speaker|show|the|article|courtesy|filler)* total (?= (of|the)* (kind|faults|severity|lines|logs|state))"
)(lambda match, _: [*match[:-1], match[-1].but(role="count")])
rules.rename("count", "(?<= comma|stop) total (?= noun? state)", "(?<= only the) total (?= for|on|over)")
rules.on("^ noun (?= (filler|courtesy)? stop .)")(  # "vCMTS question: ..."
    lambda match, _: [] if match[0].value == "cmts" and not match[0].plural else None
)
rules.on("(?<= count noun is that|count noun is it) split (over|on)", "^ split (over|on) (?= count)")(
    lambda match, _: match.become("affected")  # "how many modems is that spread over?"
)
rules.on("(?<= unknown) severity (?! kind|faults|logs|lines)")(  # "a DMCA notice"
    lambda match, _: match.become("chatter") if match[0].words in ("notice", "alert") else None
)
rules.rename("sequel", "(?<= and|comma) afterwards (?= (has|filler|on)* article? (kind|faults|severity))")
rules.rename("sequel", "(?<= and) comma afterwards comma")
rules.delete("(?<= later) comma? afterwards comma?", "afterwards (?= order)")  # "and then, at any later time, ..."


@rules.on("(?<= kind|faults|severity|text) dash (?= kind|faults|severity|text)")
def _arrow(match: Match, around: Surroundings) -> Spans | None:
    return match.become("sequel") if match[0].words in ("->", "-->", "→") else None


@rules.on("count")
def _how_chatty(match: Match, around: Surroundings) -> Spans | None:
    return [match[0].but(value=None), match[0].but(role="lines", value=None)] if match[0].value == "lines" else None


@rules.on("(kind|faults|severity) free_of")
def _fault_free(match: Match, around: Surroundings) -> Spans:
    return [match[1].but(role="not", start=match[0].start, end=match[0].start), match[0].but(end=match[1].end)]


rules.rename("unknown", "free_of")
rules.rename(
    "sequel", "(?<= kind|faults|severity) onwards on? (?= article? (kind|faults|severity))"
)  # "and later on a ..."
rules.delete("(?<= identifier column|it column|noun column) at (?= stop|$)")  # "what is it transmitting at?"
rules.rename("when", "at (?= stop $)")  # "the first T4 came at?"
rules.delete("(?<= noun|column|severity) ordinal (?= stop|$)")


@rules.on(
    "(?<! which|per|by|rank) noun (?= logs|lines|severity|kind|faults)",
    "(?<= the) noun (?= noun identifier|column)",
    "which the noun affected",
    "has the noun (show as?|has) (?= it|column|identifier)",
)
def _did_the_cmts_log(match: Match, around: Surroundings) -> Spans | None:
    """Polls and fields are all the CMTS's, so "the vCMTS logs" and "does the CMTS show ..." narrow nothing."""
    cmts = match.one("noun")
    if cmts.value != "cmts" or cmts.plural:
        return None
    if len(match) == 1 and _ANY_SOURCE.search(around.question):
        every_line = Choice(label="count all lines", question=reworded(around.question, cmts.start, cmts.end, ""))
        raise unclear(
            "Modems log those too, and I can't pick out the CMTS's own lines. Name a field of them.", every_line
        )
    return [cmts.but(role="lines", value=None)] if match.has("affected") else [s.but(role="is") for s in match[1:2]]


@rules.on("compare (?= stop|$)", "(?<= when|trait) compare (?! number|article|dash|the|one)", "^ compare (?= when)")
def _exactly(match: Match, around: Surroundings) -> Spans | None:
    return [] if match[0].value == "exactly" else None


@rules.on(
    "(with|and) (the|those)? count (?= courtesy|stop|comma|$)",
    "(?<= column|attribute) comma? count",
    "^ count (?= stop? $)",
)
def _with_counts(match: Match, around: Surroundings) -> Spans | None:
    is_for_each = match[-1].words == "counted" or (match.has("with") and around.in_thread)
    return match.become("split") if is_for_each or (match[-1].plural and not match.has("comma")) else None


@rules.on("(?<! [^ stop]) severity stop")
def _heading(match: Match, around: Surroundings) -> Spans | None:
    """ "Alert: ..." names no severity."""
    return (
        [match[0].but(role="chatter", value=None), match[1]]
        if match[1].words[0] in ":]" and not match[0].plural
        else None
    )


@rules.on("search (?! [^ stop]* (text|regex|quoted_identifier))")
def _appears(match: Match, around: Surroundings) -> Spans | None:
    return [] if match[0].words.startswith(("appear", "show")) else None


rules.rename("count", "^ (and|only)? (distinct|total) (?= noun)")
rules.rename("aggregate", "total (?= (of|the)* column)", value="sum")
rules.rename("aggregate", "(?<= rank column) total", value="sum")
rules.on("(?<= of|for|on|from) filler (?= noun)")(
    lambda match, _: match.become("the") if match[0].words == "whichever" else None
)
rules.on("(?<= comma) logs")(lambda match, _: match.become("count") if match[0].words == "occurrences" else None)


@rules.on("(?<= which) column_word has (column|logs) has")
def _what_values_it_has(match: Match, around: Surroundings) -> Spans:
    named = match.one("column", "logs")
    key = MESSAGE if named.role == "logs" and named.words == "message" else named.value
    return [named.but(role="column" if key else "logs", value=key, plural=True, uses=frozenset(["values"]))]


@rules.on("distinct (column|logs)", "column column_word", "column_word (of|for)? the? column")
def _values_of_a_column(match: Match, around: Surroundings) -> Spans:
    """ "Distinct" and "values" ask for its values themselves, even if they are numbers that could be summed."""
    named = match.one("column", "logs")
    is_plural = any(span.plural for span in match)
    return [named.but(plural=is_plural, uses=frozenset(["values"] * is_plural))]


@rules.on("later (?! stop|$) [^ stop later]*")
def _then(match: Match, around: Surroundings) -> Spans:
    """It may order two events, or it only leads on: "then show me the lines"."""
    is_a_request = having(without(match[1:], "courtesy", "you")[:1], "show", "count", "which", "rank", "split")
    return [match[0].but(role="sequel"), *match[1:]] if not is_a_request else match[1:]


rules.delete("(?<= comma|dash|in) any sorted (?= stop|$)", "(?<= comma|dash) distinct (?= stop|$)")
rules.delete("distinct", "total", "column_word", "any_order")


@rules.on("not only (?= kind|faults|severity|identifier|trait|that)")
def _not_only(match: Match, around: Surroundings) -> Spans:
    """ "All faults, not just T3s" rules nothing out."""
    return match.become("not_only")


rules.delete("(?<= comma|dash|and|faults|logs|lines|everything|everywhere|noun) not_only that? [^ stop comma]")
rules.rename("unknown", "not_only")


@rules.on("^ not (?= (has|switch|show) (kind|faults|severity|identifier|by|per|noun))")
def _no_do_this(match: Match, around: Surroundings) -> Spans | None:
    """ "No do T4s" has lost its comma."""
    return match.become("correction") if match[0].words == "no" else None


@rules.on("not comma? apology")
def _no_sorry(match: Match, around: Surroundings) -> Spans | None:
    return match.become("correction") if match[0].words == "no" and match[-1].words != "actually" else None


@rules.on("in? unknown+ times")
def _city_time(match: Match, around: Surroundings) -> Spans | None:
    zone = zone_of_city("_".join(span.words for span in having(match, "unknown")[-2:])) or zone_of_city(match[-2].words)
    return match.become("zone", zone) if zone and match[-1].words == "time" else None


@rules.on("(?<= is) (kind|faults|severity) filler")
def _up(match: Match, around: Surroundings) -> Spans | None:
    """ "are T3s up?"."""
    return [match[0], match[1].but(role="changed")] if match[1].words == "up" else None


@rules.on("(?<= comma|dash) (speaker|courtesy|you|to|show|only)+ (if|filler|show)")
def _curious_whether(match: Match, around: Surroundings) -> Spans | None:
    """After a request, "I want to see if ..." gives its reason."""
    is_a_reason = match[-1].words in ("if", "whether") and re.search(
        r"(?i)\b(?:by|per|how many|top)\b", around.question[: match[0].start]
    )
    return match.become("because") if is_a_reason else None


rules.delete("(?<= comma) search (?= number|compare)")  # ", say 3 times"
rules.on("(?<! [^ stop comma and you]) filler (?= [^ stop comma]+ (out|of it))")(
    lambda match, _: match.become("leave") if match[0].words == "take" else None
)


@rules.on("filler (?= courtesy* (stop|$))", "^ [^ by per]+ courtesy [^ by per]* $")
def _not_mere_filler(match: Match, around: Surroundings) -> Spans | None:
    """ "Is everyone back?" and "X and Y separately" mean something else without their last word."""
    roles: dict[str, Role] = {"back": "unknown", "separately": "per"}
    return [span.but(role=roles[span.words], value=None) if span.words in roles else span for span in match]


rules.delete("filler|courtesy", "closing [^ stop comma identifier]* (?= stop|comma|$)", "(?<= show) speaker? if")
rules.delete("(?<= from|to|since|before|after|until|in) equals", "(?<= kind|faults) count (?= equals|compare)")
rules.on("^ (or_more|or_fewer) (than|(?= number))")(  # "and longer than 30 minutes?", "and over 20?"
    lambda match, _: [
        match[0].but(role="and"),
        *match.become("compare", "more_than" if match.has("or_more") else "fewer_than"),
    ]
)
rules.delete("(?<! [^ stop comma]) or_more (?! than)")  # "+ date=..."


@rules.on("(?<= kind|faults) equals number")
def _equals_number(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="compare", value="exactly"), match[1]]


rules.on("attribute equals (?= severity (?! or_more|or_fewer))")(
    lambda match, _: [match[0], match[1].but(role="compare", value="exactly")]
)
rules.rename("is", "equals")
rules.rename("not", "except (?= has)")  # "that ain't had ..."
rules.delete("(?<= before|after) of")
rules.delete("with? the? detail (?= by|per)")
rules.rename("logs", "detail")
rules.rename("rank", "(?<= with|has) more (?= kind|faults|severity|noun)", value="most")
rules.rename("chatter", "number unit out")  # "10 min out"


@rules.on("(?<= the unknown|it unknown|those unknown) which")
def _name_as_noun(match: Match, around: Surroundings) -> Spans | None:
    """ "The wifi name" asks for no list."""
    return match.become("unknown") if match[0].words == "name" else None


@rules.on("(?<= count) affected")
def _hits(match: Match, around: Surroundings) -> Spans | None:
    return match.become("logs") if match[0].words == "hits" else None


@rules.on("^ and? who (?= column stop? $)")
def _whose(match: Match, around: Surroundings) -> Spans | None:
    """ "Whose account?" is about the modem that was just named."""
    said = match[-1]
    return [said.but(role="which", value="what"), said.but(role="it")] if said.words == "whose" else None


@rules.on("which")
def _lists_as_verb(match: Match, around: Surroundings) -> Spans | None:
    return match.become("has") if match[0].plural else None  # "the ticket lists ..."


@rules.on("(noun|column|attribute|unit|unknown) wise", "(noun|column|attribute) by (noun|column|attribute)")
def _node_by_node(match: Match, around: Surroundings) -> Spans | None:
    is_grouping = match.has("wise") or (match[0].value == match[-1].value and not match[0].plural)
    return [match[1].but(role="per", end=match[0].start), match[0]] if is_grouping else None


rules.delete("wise", "(?<= wired) by (?= stop|$)")


@rules.on("(?<= kind|faults|severity|logs|lines) or (?= unit|noun|attribute)")
def _slash_for_per(match: Match, around: Surroundings) -> Spans | None:
    return match.become("per", "ratio") if around.question[match[0].start] == "/" else None  # "reboots/day"


@rules.on(
    "(?<= stop|comma) is? (the|it)? lines (healthy|agree) (?= stop|$)",
    "(is|has) (the|that|speaker)? (noun? identifier|it|noun|everything|everywhere) is? (healthy|agree|interjection) "
    "(?! if|to|for|speaker)",
)
def _asking_after_health(match: Match, around: Surroundings) -> Spans | None:
    """ "is X ok?". Anywhere else, "ok" agrees."""
    is_about_health = (match.has("healthy") or match[-1].value == "well") and not any(s.plural for s in match[1:])
    return [*without(match[:-1], "lines"), match[-1].but(role="diagnose", value="health")] if is_about_health else None


rules.rename("diagnose", "(versus|worse_than) (with|to|on)? (it|the)? neighbours", value="card")


@rules.on("(?<! [^ stop comma dash and but]) (interjection|agree|greeting|thanks|now (?! stop? $))+ (?! unit)")
def _openers(match: Match, around: Surroundings) -> Spans:
    """ "Now by node" only leads on, where "current SNR" says when."""
    return [span for span in having(match, "now") if span.words == "current"]


rules.delete("greeting|thanks")
rules.delete("^ part (?= (comma|stop|dash) .)")  # "morning, ..."
rules.delete("(?<= identifier|day|weekday|overnight|state|now) agree (?= stop|$)")
rules.delete("(?<= which|count|share) is (interjection|agree) (?= stop|$)")  # "a list is fine"
rules.rename("comma", "stop (?= (only|the|article)* count only? stop? $)")  # "any outages? a count is fine"
rules.rename("unknown", "interjection|agree|closing|healthy")  # anywhere else, "good" and "fine" may be conditions
rules.rename("speaker", "(?<! [^ stop comma]) there (?= is article unknown)")  # "there is a spike ..." tells, not asks
rules.on("^ there is [^ stop]* stop (?= .)")(  # "there were T3s today. Was that ...?"
    lambda match, _: [match[0].but(role="speaker"), *match[1:]] if match[-1].words == "." else None
)
rules.delete(
    "(?<= is|has) there",
    "(?<! noun|state) there (?= is|has)",
    "there (?= has? is (on|in|at|with|for|stop|comma|$))",
    "in all (?= stop|comma|$)",
)
rules.delete("(?<= zone|offset) (times|unit) (?! filter)")
