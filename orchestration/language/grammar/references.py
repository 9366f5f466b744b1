"""Pointing back ("that node", "#2"), and editing ("drop the time filter", "across all nodes")."""

from config.knowledge import MODEM
from orchestration.language.grammar.corrections import CONTRASTS
from orchestration.language.grammar.names import LOOSE_NOUNS
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.spans import Match, Rules, Span, Spans, having, without
from tools.query.keys import FIELD, LABEL, RAW, bucket_length, is_reading
from tools.query.model import column_of


class NthIncident(int):
    """A row's number that can only be an incident's, whatever table has been shown since."""


LAST_ROW, THE_INCIDENT = -1, NthIncident(-2)
PERIODS = ("period", "incident")  # talk that may also name a period
_MOST_ROWS = 11
_WHOLE = {"whole", "entire"}

rules: Rules[Surroundings] = Rules()


@rules.on("in the rank number (for|by) both event and event")
def _in_both_rankings(match: Match, around: Surroundings) -> Spans:
    lead, (both, first, joint, second) = match[:5], match[5:]
    return [lead[0], both, *lead[1:], first, joint, *lead[1:], second]


@rules.on("^ and? noun affected stop? $")
def _number_affected(match: Match, around: Surroundings) -> Spans | None:
    """As on a ticket's form."""
    noun = match.one("noun")
    return [noun.but(role="count", value=None, end=noun.start), *match] if noun.plural else None


@rules.on("rank [^ stop]* comma rank ordinal (?= stop|$)")
def _in_that_order(match: Match, around: Surroundings) -> Spans | None:
    """ "The 3 weakest, weakest first"."""
    return match[:-3] if match[-1].value == 1 and match[-2].words == match[0].words else None


@rules.on("^ [^ aggregate event count]* noun [^ aggregate event count]* per (of? those)? stop? $")
def _a_fact_of_each(match: Match, around: Surroundings) -> Spans | None:
    """ "The SNR for each of them" splits nothing."""
    return without(match, "per") if all(map(is_reading, match.values("noun"))) else None


@rules.on("all? those (?= event [^ stop]* (time|identifier))")
def _those_that_it_describes(match: Match, around: Surroundings) -> Spans | None:
    return None if around.in_thread else []


rules.delete("except (the|article) (which|split|logs|lines) comma (?= only|count)")  # "I don't need the list, ..."
rules.delete("(?<= comma all noun) combined", "(?<= count logs) it is (?= stop|$)")
rules.on("which noun (?= is (that|it) (stop|comma|$))")(
    lambda match, _: match.become("where", "address") if match[1].words in ("house", "home") else None
)
rules.on("^ and? which (?= is? identifier wired (to|on)? now? stop? $)")(  # "what is X connected to?"
    lambda match, _: [*match, match[-1].but(role="noun", value="rpd", start=match[-1].end)]
)


@rules.on("noun [^ stop noun]* (comma|stop) only? the? noun (?= stop? $)")
def _named_again(match: Match, around: Surroundings) -> Spans | None:
    """ "Business accounts on X, just the account numbers"."""
    if not (match[-1].value.startswith(LABEL) and match[-1].words.startswith(match[0].words.removesuffix("s"))):
        return None
    return [match[-1].but(start=match[0].start, end=match[0].end), *match[1 : match.index(match.one("comma", "stop"))]]


rules.delete("(?<= logs|lines) behind that (?= stop|$)")
rules.delete("the other noun comma? (?= identifier)", "^ other noun (?= (also|switch|now)* comma identifier)")
rules.delete("apology", "^ and? if (?= bounds|only|time|on|for)")
rules.rename("switch", "correction")


@rules.on("(hash|count|lines) (number|one)")
def _row_number(match: Match, around: Surroundings) -> Spans | None:
    return match.become("row", match.value("number", 1)) if match[0].words in ("#", "number", "row") else None


@rules.on("(?<= who is the) offender")
def _the_offender(match: Match, around: Surroundings) -> Spans:
    """ "The offenders" of a thread's events are all of them."""
    return [] if match[0].plural and around.in_thread else [match[0].but(role="rank", value="worst"), match[0]]


@rules.on("(?<= for|of) the (rank|ordinal) number (?= stop|$)")
def _first_rows(match: Match, around: Surroundings) -> Spans | None:
    if not (around.in_thread and match[1].words in ("top", "first") and match[2].value in range(2, _MOST_ROWS)):
        return None
    rows = (match[2].but(role="row", value=number) for number in range(1, match[2].value + 1))
    return [part for row in rows for part in (row.but(role="and", value=None), row)][1:]


@rules.on("(?<= comma|stop|split) noun (by|versus|on) noun (?= split|stop|comma|$)")
def _one_against_another(match: Match, around: Surroundings) -> Spans | None:
    """ "T4s, pod by day"."""
    first, joint, second = match
    is_crossed = joint.role != "on" or joint.value == "against"
    is_ranked = "amount" in second.uses or MODEM in (first.value, second.value)
    if not is_crossed or first.plural or second.plural or is_ranked:
        return None
    return [joint.but(role="by", value=None, start=first.start, end=first.start), first, joint.but(role="and"), second]


@rules.on("^ and? which is (that|it) (?= (for|on) (identifier|trait) stop? $)")
def _what_is_that_for(match: Match, around: Surroundings) -> Spans | None:
    return match.become("switch") if around.in_thread else None


@rules.on("only the rank one")
def _just_the_top_one(match: Match, around: Surroundings) -> Spans:
    return [*match[:-1], match[-1].but(role="number", value=1)]


@rules.on("ordinal (?= number|event|logs|lines|times)", "(?<= speaker) ordinal (?= show)")
def _the_first(match: Match, around: Surroundings) -> Spans:
    return match.become("earliest" if match[0].value == 1 else "unknown")


rules.on("(which|who) [^ stop comma]* event ordinal")(
    lambda match, _: [*match[:-1], match[-1].but(role="earliest")] if match[-1].value == 1 else None
)
rules.rename("earliest", "(is the|the)? ordinal (one|noun)? to (logs|has|show)? (?= article? event)")


@rules.on("(?<= it) (ordinal|last) one")
def _its_first_one(match: Match, around: Surroundings) -> Spans | None:
    """A modem's first one is an event, not a row."""
    if match.value("ordinal", 1) != 1:
        return None
    return match.become("latest" if match.has("last") else "earliest")


@rules.on("when [^ stop]* ordinal (of those)? (?= began|ended|affected|stop|$)")
def _when_first(match: Match, around: Surroundings) -> Spans | None:
    """ "When did X first show up?" points at no row."""
    first = match.one("ordinal")
    if first.value != 1 or not match.has("event", "those", "identifier"):
        return None
    return [*without(match[: match.index(first)], "the"), first.but(role="earliest", value=None)]


@rules.on(
    "the? ordinal (one|noun|offender)? ((on|in) (the|that) which)?",
    "the last (one|noun) ((on|in) (the|that) which)?",
    "(?<! which|is) (the|that) rank one",
    "(?<= noun is) the rank one",
    "(?<= is) the rank one (?= state|trait|article)",
    "that rank (noun|offender)",
)
def _row(match: Match, around: Surroundings) -> Spans:
    is_last = match.has("last") or match.value("rank") == "fewest"
    return match.become("row", LAST_ROW if is_last else match.value("ordinal", 1))


rules.rename("latest", "last")
rules.on("latest (?= noun)")(lambda match, _: [] if match[0].words == "last known" else None)  # as all facts are


@rules.on("(?<= on|in|for) (it|those) all? noun")
def _its_place(match: Match, around: Surroundings) -> Spans | None:
    entity = around.knowledge.entities.get(match[-1].value)
    is_its_place = (
        match[0].words in ("its", "their", "his", "her") and entity and entity.is_place and not match[-1].plural
    )
    return [match[-1].but(role="container"), match[0].but(role="it")] if is_its_place else None


@rules.on("(for|of|from|behind) the? (trait|identifier) those")
def _for_those_ones(match: Match, around: Surroundings) -> Spans | None:
    """ "The modems for the Arris ones" are behind a part of the last answer."""
    is_a_part = around.in_thread and match[-1].words == "ones"
    return [match[-1].but(role="narrow"), *match[:-1]] if is_a_part else None


rules.on("((?<= who is)|(?<= noun is)) the one (?= (in|on) identifier)")(
    lambda match, around: match.become("narrow") if around.in_thread else None
)


@rules.on("(?<= trait|identifier|state|event) those", "(?<= and the) those that is (?= state)")
def _ones(match: Match, around: Surroundings) -> Spans | None:
    """In "the Arris ones" it points at nothing."""
    return [] if match[0].words == "ones" else None


rules.on("(?<= noun has speaker has the rank) of (?= on|in|stop|$)")(  # "which model do we have the most of?"
    lambda match, _: match.become("noun", MODEM, plural=True)
)
rules.delete("(?<= that) one (?= noun)")
rules.on("(?<= noun has) those (?= event)")(lambda match, _: [] if match[0].words == "their" else None)


def _is_one_home(label: Span, around: Surroundings) -> bool:
    column = around.data.catalogue[label.value]
    return (column.is_address or column.stands_for_modem) and label.words != "street"


@rules.on("(that|the? same) (same|all)? noun (?! count|split)", "those number? noun")
def _that_noun(match: Match, around: Surroundings) -> Spans | None:
    noun, is_their = match[-1], match[0].words in ("their", "they")
    entity = around.knowledge.entities.get(noun.value)
    if is_their and entity and entity.level == 0 and not (noun.plural or "mac" in noun.words):
        return match.become("it")  # "their modem", of a customer who was just named
    if noun.value.startswith(LABEL) and not (is_their or noun.plural) and _is_one_home(noun, around):
        return match.become("it", MODEM)
    if not (is_their or entity or noun.value in LOOSE_NOUNS) and noun.value.startswith((FIELD, LABEL)):
        return match.become("those" if noun.plural else "it", noun.value)  # "that request"
    if is_their or not (entity or noun.value in LOOSE_NOUNS):
        return None
    return match.become("those" if noun.plural or match.has("those") else "it", noun.value if entity else None)


rules.on("it possessive noun")(  # "that customer's node"
    lambda match, around: (
        [match[-1].but(role="container"), match[0]]
        if match[0].value == MODEM
        and match[-1].value in around.knowledge.entities
        and around.knowledge.entities[match[-1].value].is_place
        else None
    )
)
rules.rename(
    "it", "(that|the? same) one", "(?<= on|for|behind|from|of) that (?! logs|lines|event|count|which)", "there"
)


@rules.on("event in (those|it)")
def _text_in_them(match: Match, around: Surroundings) -> Spans | None:
    return match[:1] if column_of(match[0].value) == RAW else None


@rules.on("noun (has|with) the? (rank count?|bounds) (noun|event) wired? (on|to|behind|in) (it|those)")
def _modems_on_it(match: Match, around: Surroundings) -> Spans | None:
    """In "which node has the most modems on it" the pronoun points within the message."""
    is_elsewhere = around.in_thread and match.has("event") and match[-2].value != "against"
    return None if is_elsewhere else without(match[:-2], "wired")


@rules.on("(?<= noun|who) has it show? (?= stop|$)")
def _did_it(match: Match, around: Surroundings) -> Spans | None:
    """ "Which modems did it?", "how many modems did it get?"."""
    return match.become("affected") if match[0].words == "did" and match[1].words == "it" else None


rules.rename("only", "^ and? where (?= event|trait)")
rules.rename("switch", "^ show it (?= time|duration)")  # "give it 30 minutes"


@rules.on("add (that|it) on (?= noun)", "(?<= event|logs|lines) on (?= noun stop? $)", "(?<= noun) on (?= noun)")
def _against_a_column(match: Match, around: Surroundings) -> Spans | None:
    """ "Put that against pods"."""
    return match.become("by") if match[-1].value == "against" else None


@rules.on("(?<= noun|row|identifier|it) (has|with) those (?= stop|comma|time|$)")
def _had_them(match: Match, around: Surroundings) -> Spans | None:
    return match.become("affected") if match[1].words in ("them", "em", "those") else None


@rules.on("it (has|is)+ everywhere")
def _overall(match: Match, around: Surroundings) -> Spans | None:
    """Of one thing, "overall" lifts the period and not the place."""
    return [*match[:-1], match[-1].but(role="all_time")] if match[-1].words == "overall" else None


@rules.on("(event|rank|diagnose) [^ stop]* (comma|stop) and? (when|which noun?|where) is (it|that) (?= stop? $)")
def _and_what_was_it(match: Match, around: Surroundings) -> Spans:
    """In "the first reboot, what time was it?" the pronoun points within the message."""
    comma = match.index(having(match, "comma", "stop")[-1])
    if having(match[comma:], "noun"):
        return [*match[comma + 1 : -2], match[comma], *match[:comma]]
    return [*match[:comma], *having(match[comma:], "when")]


rules.rename("those", "that which (?! is|has)")  # "that list"


@rules.on("(?<= split|switch|narrow|sorted|periodic|export) (it|that)")
def _it_the_answer(match: Match, around: Surroundings) -> Spans | None:
    return [] if match[0].words in ("it", "that", "this") else None


@rules.on("(^|(?<= which)) of the number noun")
def _of_the_four(match: Match, around: Surroundings) -> Spans | None:
    """ "Which of the four pods ..." asks for no top four."""
    return None if around.in_thread else without(match, "number")


rules.delete("(?<= split on the|split by the) number (?= noun)")  # "split across the two pods"
rules.on("wired (?= (in|on)? time)")(  # no log says when a modem was put in
    lambda match, _: match.become("unknown") if match[0].words.startswith("installed") else None
)
rules.on("(?<= noun) wired (?= noun)")(  # "customer-owned modems"
    lambda match, _: match.become("unknown") if match[0].words in ("owned", "installed") else None
)
rules.rename("those", "(?<= which of) the number (?= has|is)")
rules.delete("(?<= per) one", "(?<= those) number", "(?<! [^ comma]) one lines? (?= per)", "(?<= all_time) combined")
rules.rename("which_one", "(?<= which) (of the)? one")
rules.delete("(?<= switch) the? noun to (?= identifier|event)")  # "change the node to X"


@rules.on("(except|not) (by|per|the|article)? (count? (noun|logs|lines|periodic)|count|aggregate) (?= stop|comma|$)")
def _rather_than_that(match: Match, around: Surroundings) -> Spans | None:
    """ "modems rather than nodes"."""
    return match.become("switch") if match[0].words in CONTRASTS else None


@rules.on(
    "(drop|not show?|except) (the|that|any|all)? "
    "(time|times|noun|event|trait|identifier|search|rank|containing)? filter+",
    "drop (the|that|any|all)? (times|noun|search)",
)
def _drop_filter(match: Match, around: Surroundings) -> Spans:
    if match.has("time", "times") or bucket_length(match.value("noun")):
        what = "time"
    elif condition := match.value("event") or match.value("trait"):
        what = column_of(condition) or "filter"
    elif identifier := match.value("identifier"):
        what = next(iter(identifier.seen_as), "scope")
    elif match.has("search", "containing"):
        what = RAW
    else:
        what = match.value("noun") or match[-1].value or ("filters" if match[-1].plural else "filter")
    return match.become("all_time") if what == "time" else match.become("undo", what)


@rules.on(
    "(on|for|over|in|at|from) (all|any) (the|speaker)? noun (?! with|that|which|who|has|event)",
    "(?<= logs|diagnose) of any noun",
    "(?<= comma) both noun (?= stop|$)",
    "(?<! which|show|count|rank|not|except|per|by|of) (all|any) (the|speaker)? noun (?= stop|comma|switch|now|$)",
)
def _whichever(match: Match, around: Surroundings) -> Spans | None:
    """ "across all nodes" and "any severity" lift a filter; they don't ask for nodes or severities."""
    noun = match[-1]
    if noun.words == "day" and (_WHOLE | {"all", "full"}) & {span.words for span in match} and around.in_thread:
        return [noun.but(role="then", value=None, words="that day")]
    if not noun.plural and noun.value in around.knowledge.entities and _WHOLE & {span.words for span in match}:
        return [*having(match, "on", "for", "over", "in", "at", "from"), noun.but(role="it")]  # "the whole node"
    return None if match[0].words == "full" else [noun.but(role="whichever")]


rules.delete("(?<= show|or) out", "(?<= has|split) out (?= on|in|at|by|per)")
rules.on("split [^ stop]* out (?= by|per)")(lambda match, _: match[:-1])
rules.rename("excluded", "(?<= identifier|event|trait|it|those|row) out (?= stop|comma|and|add|$)")  # "take X out"


@rules.on("leave [^ stop comma out excluded of]+ (out|excluded|of it)", "leave excluded")
def _leave_out(match: Match, around: Surroundings) -> Spans:
    return [match[0].but(role="except"), *(s for s in without(match[1:], "out", "excluded", "of") if s.words != "it")]


rules.rename("unknown", "leave")


@rules.on(
    "(for|on) (the|speaker|article|that) (unknown|time)* chatter+ unknown? (?= stop|comma|dash|$)", "^ for time chatter"
)
def _purpose(match: Match, around: Surroundings) -> Spans | None:
    """ "... for the weekly report", "... on the account"."""
    talk = having(match, "chatter")[-1]
    is_purpose = match.has("for") or match[-1].value == "account"
    return [] if is_purpose and talk.value not in PERIODS and (talk is match[-1] or match.has("article")) else None


# Only an order drops something from the question. In "which modems have drop problems" it is the cable to a home.
rules.rename("unknown", "(?<= [^ stop comma dash and but you speaker also only switch to show if]) drop")

rules.rename("courtesy", "(?<= to|switch) everything (?= time)")
rules.delete("(?<! show|which) (on|for)? everything (?= except the? (trait|identifier))")
rules.on("everywhere other")(  # than the place that the thread is about
    lambda match, _: [match[0], match[1].but(role="except"), match[1].but(role="it", words="there")]
)
rules.delete("(?<= filter) is (?= number)", "(?<= time) filter", "between (?= identifier)")
rules.delete("(?<= it) comma all those $")  # "who is offline on that node, all of them"
