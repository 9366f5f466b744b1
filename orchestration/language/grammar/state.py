"""State and levels: "still down", "is it up?", "dark for 12 hours", "below 27 dB SNR", "out of spec".

A `state` span holds a predicate. It stays apart from other conditions until the clauses are sorted, because "it has
been down all day" is more often talk than a filter.
"""

import re
from datetime import datetime

from config.knowledge import MODEM
from orchestration.language.compose.windows import Calendar
from orchestration.language.grammar.order import length_of
from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.grammar.times.values import DAY, ago
from orchestration.language.spans import Match, Rules, Span, Spans, having, without
from tools.query.keys import LAST_SEEN, MAC_STATE, OUT_OF_SPEC, SINCE, STATE, is_reading
from tools.query.model import Compare, Is, Matches, Not, Predicate, Present, column_of
from tools.query.values import Bounds

OFFLINE, ONLINE = Is(STATE, ("offline",)), Is(STATE, ("online",))
WENT = "went"  # the use of a state that is told as a change: "went down"
_SUBJECT = (
    "(noun|identifier|it|those|who|row|trait|everything|everywhere|is|has|not|and|or|now|count|the|on|time|returned"
    "|other)"
)
_VERBS_WITH_DOWN = ("break", "broke", "narrow", "drill", "split", "cut", "boil")
_ADVERBS = ("even", "really", "already", "completely", "totally")
_OF_WHOM = "(is|who|show|you|courtesy|filler|the|all|on|in|of|now|everything|noun|identifier|trait|unknown|it|those)"
_ENDS = "(?= comma|stop|now|on|everywhere|$)"
_NO_OBJECT = "(?! of|to|the|noun|kind|faults|severity|logs|lines|article|number)"

words: Rules[Surroundings] = Rules()  # before filler is dropped
rules: Rules[datetime] = Rules()  # once times are read


def _asks_if_back(match: Match, around: Surroundings) -> bool:
    before, after = around.question[: match[0].start].lower(), around.question[match[-1].end :].rstrip()
    return match.has("is", "everyone") and (not before or after.endswith("?") or before.startswith(("how many", "wh")))


def _state(span: Span, predicate: Predicate) -> Span:
    return span.but(role="state", value=predicate)


@words.on("state")
def _named(match: Match, around: Surroundings) -> Spans:
    named: dict[str, Predicate] = {"out_of_spec": Present(OUT_OF_SPEC), "in_spec": Not(Present(OUT_OF_SPEC))}
    said = match[0]
    if said.value == "not_back":
        return [said.but(role="who", value=None, end=said.start), _state(said, OFFLINE)]
    if said.words == "on lines":
        return [said.but(role="in", value=None, end=said.start), said.but(role="lines", value=None)]
    if said.value == "silent":
        return [said.but(role="silent")]
    return [_state(said, named.get(said.value) or Is(STATE, (said.value,)))]


@words.on("(is|now|who|noun|filler) on (?= on|in|at|for|since|now|who|but|and|comma|stop|$)")
def _off_or_back_on(match: Match, around: Surroundings) -> Spans | None:
    before, word = match
    if before.words in ("go", "went", "gone") and word.words == "off":
        return match.become("went_offline")
    if before.words == "back" and word.words == "on":
        return match.become("state", ONLINE)
    return [before, _state(word, OFFLINE)] if word.words == "off" and before.role != "filler" else None


words.on("in article? column")(  # "not in an online state"
    lambda match, _: match.become("state", ONLINE) if match[-1].words == "online state" else None
)
words.on("(?<= noun|it|identifier) on or on (?= stop|$)")(  # "is it on or off?"
    lambda match, _: (
        [_state(match[0], ONLINE), match[1], _state(match[2], OFFLINE)] if match[2].words == "off" else None
    )
)


@words.on(
    "(is|has) [^ stop comma]*? (filler|out) filler?", "(noun|those|everything|everyone) now? (filler|out)", "who out"
)
def _up_or_out(match: Match, around: Surroundings) -> Spans | None:
    """ "Is X up?" and "who is still out?", but not "are T3s up?" or "has it racked up T3s?"."""
    at = next((i for i, span in enumerate(match) if span.words in ("up", "out", "back")), None)
    if at is None or having(match[:at], "kind", "faults", "severity", "column", "logs", "lines", "unknown", "has"):
        return None
    rest = around.question[match[-1].end :].split()[:1]
    follows_a_verb = match[at - 1].role in ("filler", "show", "chatter") and match[at - 1].words not in _ADVERBS
    is_a_particle = follows_a_verb or rest in (["of"], ["to"], ["by"], ["with"])
    is_a_particle |= bool(re.match(r"back (?:on|in) \w", around.question[match[at].start :]))  # "back on March 4"
    is_an_order = match[0].role not in ("is", "who") and match[at].words == "out"
    if is_a_particle or is_an_order or (match[at].words == "back" and not _asks_if_back(match, around)):
        return None
    return [*match[:at], _state(match[at].but(end=match[-1].end), OFFLINE if match[at].words == "out" else ONLINE)]


words.rename("from", "(?<= is) down to (?= identifier|cause|chatter|trait)")  # "what share is down to X?"


@words.on(
    f"(?<= {_SUBJECT}) down {_NO_OBJECT}",
    "(?<! [^ stop comma the only all show which count]) down (?= noun|those|count|since)",
)
def _down(match: Match, around: Surroundings) -> Spans | None:
    is_a_particle = any(verb in around.question[: match[0].start].lower() for verb in _VERBS_WITH_DOWN)
    return None if is_a_particle else [_state(match[0], OFFLINE)]


@words.on(
    f"(?<= noun has speaker has) (filler|out) {_ENDS}",
    f"(?<= count noun) out {_ENDS}",
    f"(?<= count|as) (filler|down) {_ENDS}",
    "^ down (?= when|lasting)",
    "(?<= count|noun) filler (?= by|per)",
)
def _have_up(match: Match, around: Surroundings) -> Spans | None:
    state = {"up": ONLINE, "out": OFFLINE, "down": OFFLINE}.get(match[0].words)
    return [_state(match[0], state)] if state else None


@words.on("ambiguous [^ stop]* and (is|now)* state", "state noun (that|who)? ambiguous")
def _dropped_for_good(match: Match, around: Surroundings) -> Spans | None:
    """Those that "dropped and have not come back" went offline."""
    dropped = match.one("ambiguous")
    is_a_fall = dropped.words == "dropped" and OFFLINE in match.values("state")
    return [s.but(role="went_offline", value=None) if s is dropped else s for s in match] if is_a_fall else None


@words.on("when has [^ stop kind faults]+ filler out (?= stop|$)")
def _when_did_it_go_out(match: Match, around: Surroundings) -> Spans | None:
    return [*match[:-2], *Match(match[-2:]).become("went_offline")] if match[-2].words == "go" else None


words.on("(?<= comma|dash) state courtesy")(  # "how many are there, online or not?"
    lambda match, around: [] if match[1].words == "or not" and "how many" in around.question.lower() else None
)


@words.on("when has speaker drop (?= identifier|it|those|(that|the) noun)")
def _when_did_we_lose(match: Match, around: Surroundings) -> Spans | None:
    return [*match[:2], match[-1].but(role="went_offline", value=None)] if match[-1].words == "lose" else None


@words.on("(?<! [^ stop comma the]) filler (?= count|noun)", "^ filler (?= stop $)")
def _up_count(match: Match, around: Surroundings) -> Spans | None:
    return [_state(match[0], ONLINE)] if match[0].words == "up" else None


@words.on("(?<= is|now|but) in? kind (?= now|stop|on|$)")
def _in_partial_service(match: Match, around: Surroundings) -> Spans | None:
    """With no polls there are only the events."""
    said = match[-1]
    is_now = not any(past in around.question.lower().split() for past in ("was", "were", "been"))
    is_a_state = said.value == "partial_service" and (match.has("in") or said.words.startswith("in "))
    return [_state(said, Is(STATE, ("partial",)))] if is_a_state and is_now and around.data.polls.newest else None


@words.on("(?<= is|now|noun|who) wired? in article? (kind|unknown) column?")
def _in_a_mac_state(match: Match, around: Surroundings) -> Spans | None:
    word = match.one("kind", "unknown").words
    return match.become("state", Matches(word, MAC_STATE)) if word in ("init", "reject") else None


@words.on("(?<! [^ stop]) [^ stop]* changed [^ stop]*")
def _up_or_down(match: Match, around: Surroundings) -> Spans | None:
    if not match.one("changed").words.endswith("up or down") or match.has(
        "kind", "faults", "severity", "logs", "lines", "column"
    ):
        return None
    return [_state(span, ONLINE) if span.role == "changed" else span for span in match]


@words.on(
    "(?<! total it|count it) (?<= identifier|it|those|one) now? (filler|wired)+ but? (?= now|stop|courtesy|$)",
    "(?<= identifier dash|identifier comma) filler (?= now|stop|courtesy|$)",
    "(?<! [^ stop comma]) the noun is wired (?= stop|$)",
    "(?<= is that noun|is the noun) wired (?= now|stop|$)",
    "(?<= identifier|it) is wired (?= now|stop|courtesy|$)",
)
def _back_yet(match: Match, around: Surroundings) -> Spans | None:
    """ "X back yet?", "is it showing connected?"."""
    said = next((span for span in match if span.words in ("back", "up", "connected", "registered")), None)
    is_of_state = said and not re.search(
        r"(?i)\b(?:which|what|where|how|look|pull|bring|put|add|call)\b", around.question
    )
    return [*having(match, "the", "noun", "is"), _state(said, ONLINE)] if said and is_of_state else None


@words.on(
    "(is|has) (the|it)? noun? identifier? (show|filler)? as? (unknown|wired|kind) (?= (now|but|courtesy)* (stop|$))",
)
def _is_it_working(match: Match, around: Surroundings) -> Spans | None:
    """ "Is X working?", "does her modem show as connected?", "has X come back online?"."""
    said = match[-1]
    is_online = said.words in ("working", "come back online") or (said.words == "connected" and match.has("as"))
    if not is_online or any(noun.plural for noun in having(match, "noun")) or "?" not in around.question:
        return None
    return [match[0].but(role="is"), *having(match, "it", "identifier"), _state(said, ONLINE)]


@words.on("(?<! [^ stop comma]) count (?= now|on|stop|$)")
def _total_up(match: Match, around: Surroundings) -> Spans | None:
    return [match[0].but(value=None), _state(match[0], ONLINE)] if match[0].words == "total up" else None


@words.on("when [^ stop]* (drop|ambiguous) (?= stop|$)")
def _when_did_it_drop(match: Match, around: Surroundings) -> Spans | None:
    return [*match[:-1], match[-1].but(role="went_offline", value=None)] if match[-1].words.startswith("drop") else None


words.on("everyone")(lambda match, _: [match[0].but(role="noun", value=MODEM, plural=True)])


@words.on("interjection aggregate? column")
def _best_level(match: Match, around: Surroundings) -> Spans | None:
    spec = around.data.catalogue[match[-1].value].spec
    if match[0].words != "best":
        return None
    is_highest = spec and spec.worst == "low" and spec.high is None
    return [
        match[0].but(role="rank", value=None, words="highest") if is_highest else match[0].but(role="unknown"),
        *match[1:],
    ]


@words.on("(unknown|rank) column")
def _bad_level(match: Match, around: Surroundings) -> Spans | None:
    """ "low SNR" is out of spec on that side."""
    column = around.data.catalogue[match[1].value]
    if not (column.is_level and column.spec):
        return None
    return (
        [_state(match[1], Is(OUT_OF_SPEC, (column.name,)))]
        if match[0].words in ("bad", "poor", column.spec.worst)
        else None
    )


@words.on("column state", "state (on|for|in) the? column")
def _out_of_its_spec(match: Match, around: Surroundings) -> Spans | None:
    column = around.data.catalogue[match.value("column")]
    is_meant = column.is_level and match.value("state") == Present(OUT_OF_SPEC)
    return match.become("state", Is(OUT_OF_SPEC, (column.name,))) if is_meant else None


@words.on("^ levels [^ and with]* (comma|stop) column stop? $")
def _one_of_the_levels(match: Match, around: Surroundings) -> Spans | None:
    """ "Levels check for X: downstream power?"."""
    return match[1:] if is_reading(match.value("column")) else None


@words.on("except the? column unknown")
def _outside_its_spec(match: Match, around: Surroundings) -> Spans | None:
    column = around.data.catalogue[match.value("column")]
    is_of_spec = match[0].words.startswith("outside") and match[-1].words in ("spec", "specs", "limits", "tolerance")
    return match.become("state", Is(OUT_OF_SPEC, (column.name,))) if is_of_spec and is_reading(column.key) else None


@words.on("rank single? column? level_word")
def _one_reading(match: Match, around: Surroundings) -> Spans | None:
    """A node's "lowest SNR" is its modems' mean, but its "lowest SNR reading" is one modem's."""
    function = {"lowest": "min", "highest": "max"}.get(match[0].words)
    is_one = function and match[-1].words == "reading"
    extreme = match[-1].but(role="aggregate", value=function)
    return ([match[0], extreme, match[-2]] if match.has("column") else [extreme]) if is_one else None


@words.on("(?<= with|has|any) column")
def _with_levels_out_of_spec(match: Match, around: Surroundings) -> Spans | None:
    return [_state(match[0], Present(OUT_OF_SPEC))] if match[0].value == OUT_OF_SPEC else None


words.delete("level_word", "(?<= column) levels")


@words.on(
    f"^ {_OF_WHOM}* state {_OF_WHOM}* (stop|comma|and)+ (courtesy|which|show|who|any|the|noun|filler)+ "
    "(is|has)? (not|except) stop? $"
)
def _who_is_not(match: Match, around: Surroundings) -> Spans | None:
    """ "Is everybody up? Who isn't?" is answered by those that are down."""
    state = match.one("state")
    if state.value == OFFLINE and match[0].role == "who" and "every" in state.words:  # "did everybody come back?"
        return match[:2]
    if state.value != ONLINE or not match.one("not", "except").words.endswith("not"):
        return None
    places = having(match, "identifier", "trait", "unknown", "it", "those")
    asking = state.but(role="who", value=None, start=match[0].start, end=match[0].start)
    return [asking, *[asking.but(role="on")] * bool(places), *places, _state(state, OFFLINE)]


rules.delete("(?<= state in) article (?= trait)")
rules.on("trait column")(
    lambda match, _: (
        match[:1] if match[1].value in (STATE, MAC_STATE) and column_of(match[0].value) == MAC_STATE else None
    )
)


@rules.on("state (in|at|on) article? (trait|unknown) column?")
def _stuck_in(match: Match, now: datetime) -> Spans | None:
    if match[0].value != Is(STATE, ("stuck",)):
        return None
    if match.value("column") not in (None, STATE, MAC_STATE):
        return None
    return having(match, "trait") or (match[:1] if match.one("unknown").words.startswith("init") else None)


@rules.on("compare (number|one) (?= state noun|noun state)")
def _at_least_one(match: Match, now: datetime) -> Spans | None:
    return match.become("any") if match[0].value == "at_least" and match[1].value in (1, None) else None


@rules.on("everything other? ((on|in) the? (identifier|unknown) noun?)? (is|with)? now? state")
def _anything_down(match: Match, now: datetime) -> Spans:
    return [match[0].but(role="noun", value=MODEM, plural=True), *without(match[1:], "other")]


@rules.on("(state|silent) (for|in)? (compare|over|under)? (time|duration) or_more?")
def _for_so_long(match: Match, now: datetime) -> Spans | None:
    """ "dark for more than 12 hours", "silent for a day"."""
    time, is_silent = match.one("time", "duration"), match[0].role == "silent"
    length = length_of(time)
    if is_silent and not length and time.role == "time" and (stretch := time.value.first.stretch):
        length = now - stretch[0]
    if not length or not (is_silent or match.has("for", "compare", "over", "under", "or_more")):
        return None
    moment = ago(now, length).timestamp()
    is_less = match.has("under") or match.value("compare") in ("fewer_than", "at_most")
    lasted = Compare(LAST_SEEN if is_silent else SINCE, Bounds(low=moment) if is_less else Bounds(high=moment))
    return [*having(match, "state"), _state(time, lasted)]


@rules.on("(?<= is it|is those|is identifier) state time (?= stop|$)")
def _back_after(match: Match, now: datetime) -> Spans | None:
    """ "Is it back up after yesterday?" asks about now."""
    return match[:1] if match[1].value.mode == "after" and match[0].words.startswith("back") else None


@rules.on("state since time")
def _since_before(match: Match, now: datetime) -> Spans | None:
    """ "Down since before midnight"."""
    if match[-1].value.mode != "before":
        return None
    _, end = Calendar("", now, is_list=False).interval(match[-1].value)
    return [match[0], _state(match[-1], Compare(SINCE, Bounds(high=end.timestamp())))]


rules.on("silent")(lambda match, now: [_state(match[0], Compare(LAST_SEEN, Bounds(high=ago(now, DAY).timestamp())))])


@rules.on("^ [^ time now then all_time]* state [^ time now then all_time]* $")
def _were_down(match: Match, now: datetime) -> Spans | None:
    """With no time, those that "were down" are those that went down."""
    said = match.one("state")
    is_past = said.value == OFFLINE and match[match.index(said) - 1].words in ("was", "were")
    return [span.but(uses=span.uses | {WENT}) if span is said else span for span in match] if is_past else None


@rules.on("(state [^ stop state]*)? went_offline [^ stop]*", "time [^ stop]* went_offline [^ stop]*")
def _went_offline(match: Match, now: datetime) -> Spans:
    """With "when" or "still" it is the present state's start. Otherwise it may mean any of several things."""
    went = match.one("went_offline")
    if match.has("state", "now", "when") or not match.has("time"):
        return [
            s.but(role="state", value=OFFLINE, uses=frozenset([WENT])) if s is went else s
            for s in without(match, "state")
        ]
    meanings = ("were offline", "sync losses", "T4 timeouts", "reboots")
    return [span.but(role="ambiguous", value=meanings) if span is went else span for span in match]
