"""Whether a message leans on the thread's last question, or is a complete new one."""

from collections.abc import Sequence

from config.knowledge import MODEM
from orchestration.language.compose.clues import INTENTS, counted_column, lists_things
from orchestration.language.compose.combining import dimension
from orchestration.language.compose.conditions import Conditions
from orchestration.language.compose.sentence import Sentence, is_a_past_state
from orchestration.language.memory import Memory
from orchestration.language.problems import unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern, having, without
from tools.query.keys import FIELD, KIND, RAW, READING, STATE, is_entity, is_of_modem
from tools.query.model import Form, Is, Query, Select, column_of, form_of, is_scope, is_topology, values_of

_CONTINUING_OPENERS = ("and", "but", "only", "except", "not")
_ALWAYS_EDITS: tuple[Role, ...] = ("switch", "undo", "same", "shift", "then")
_MAY_EDIT: tuple[Role, ...] = ("drop", "add", "narrow", "which_one", "more")
_THE_THINGS = Pattern("the (trait|affected)* (noun|logs|lines)|affected")
_IS_THAT = Pattern("which is that")
_THE_LINES = Pattern("the identifier? (logs|lines)")


def is_follow_up(sentence: Sentence, named: Sequence[Is], memory: Memory, *, has_a_part: bool) -> bool:
    """`has_a_part`: it asks for a share, and names the part."""
    if sentence.has("afresh"):
        return False
    if sentence.asks_which_label and not named:
        return True
    has_scope = any(not scope.excluded for scope in named) or bool(sentence.labels and sentence.has("noun", "event"))
    if (
        sentence.has("row")
        or (
            sentence.has("it", "container")
            and not any(not scope.excluded for scope in named)
            and not names_its_own(sentence)
        )
        or _those_point_back(sentence)
    ):
        return True
    if memory.incident and sentence.has("affected") and not (named or sentence.has("event", "time", "everywhere")):
        return True  # "how many of the affected modems are Arris?"
    if sentence.has("now") and not without(sentence.spans, "now", "and", "switch", "count", "which"):
        return True
    if sentence.states and not (has_scope or sentence.has(*_ALWAYS_EDITS) or sentence.role(0) in _CONTINUING_OPENERS):
        return _state_follows_up(sentence, memory)
    if has_a_part and sentence.has("noun", "event", "logs", "lines", "everywhere"):
        return sentence.role(0) == "and" or sentence.has("same")
    if sentence.has("diagnose"):
        return _finding_follows_up(sentence, has_scope)
    has_events, has_noun = bool(sentence.wanted("event")), sentence.has("noun", "who", "offender")
    has_time = bool(sentence.items("time")) or sentence.has("all_time", "everywhere")
    is_stated = sentence.has(*INTENTS) or (sentence.role(0) in ("is", "has", "any") and has_scope)
    is_stated |= has_events and has_time and sentence.role(0) == "event" and sentence.has("by", "per")
    if is_stated and has_events and has_scope and has_time and not sentence.has("add", "same"):
        return False  # it leaves nothing to inherit
    if sentence.role(0) in _CONTINUING_OPENERS or sentence.has(*_ALWAYS_EDITS):
        return True
    if not (has_scope or sentence.has("everywhere")):
        stays_with_the_modem = memory.is_about_one_modem and not (has_noun or sentence.has("rank", "any"))
        kinds = {kind for item in sentence.items("event") for kind in values_of(KIND, filter(None, [item.span.value]))}
        stays_with_the_incident = memory.incident and kinds and kinds <= {*memory.incident.kinds} and not has_time
        if stays_with_the_modem or stays_with_the_incident or (sentence.has("only") and not has_time):
            return True
    only_narrows = not sentence.has("noun") or sentence.has("only") or sentence.role(0) in ("of", "for", "on", "in")
    if not is_stated and sentence.labels and only_narrows and not sentence.has("event", "identifier"):
        return True  # "among Technicolors", "business subs only"
    was_listed = bool(named and memory.table and set(named[0].values) <= set(memory.table.names))
    if was_listed and not (has_events or has_time) and (RAW in sentence.values("noun") or sentence.has("only")):
        return True  # "raw lines for X" and "the modems for just X" are those behind its row
    tested = {dimension(item.span.value) for item in sentence.items("event") if item.span.value}
    names_a_row = tested == {memory.query.subject} and form_of(memory.query) is Form.TABLE and not has_time
    if _only_splits(sentence) or (names_a_row and KIND not in tested and not has_scope):
        return True
    if not is_stated and sentence.has("narrow"):
        return True
    if not is_stated:
        return not (has_scope and ((has_events and has_time) or sentence.has("logs", "lines", "noun")))
    if _outgrows_one_modem(sentence, memory):
        return False
    if has_events:
        # After "how many T3s on X?", "which modems had the most T3s?" looks into the same T3s.
        looks_closer = [item.span.value for item in sentence.items("event")] == list(memory.query.lines)
        return not (has_scope or has_time or ((has_noun or sentence.has("periodic")) and not looks_closer))
    if sentence.has(*_MAY_EDIT):
        return True
    if has_scope:
        return (was_listed and bool(_THE_LINES.search(sentence.spans))) or not (
            has_noun or sentence.has("logs", "lines", "where", "everything", "behind")
        )
    return not (has_noun and (sentence.items("event") or (has_time and "worst" in sentence.values("rank"))))


def _only_splits(sentence: Sentence) -> bool:
    """ "Show that for each of the ELMS nodes" names nothing of its own to tally."""
    are_groups = all(sentence.led_by(index) in ("per", "by") for index in sentence.places("noun"))
    return (
        sentence.has("per", "by") and are_groups and not sentence.has("event", "logs", "lines", "count", "time", "rank")
    )


def names_its_own(sentence: Sentence) -> bool:
    """In "trace request 7, all its lines" the pronoun points within the message."""
    fields = [
        item.index
        for item in sentence.wanted("event")
        if item.span.value and dimension(item.span.value).startswith(FIELD)
    ]
    return bool(fields) and all(
        fields[0] < item.index and item.span.words in ("it", "its") for item in sentence.items("it")
    )


def _state_follows_up(sentence: Sentence, memory: Memory) -> bool:
    """After an incident or a modem, "who's still down?" and "is the modem online?" are about it."""
    is_whole = sentence.has("everywhere", "event") or (sentence.has("count", "which") and sentence.has("noun"))
    if memory.is_about_one_modem and any(n.plural and n.value != MODEM for n in having(sentence.spans, "noun")):
        return False  # "how many other nodes have somebody offline?"
    is_of_an_incident = bool(memory.incident or memory.incidents) and not sentence.has("everywhere", "except")
    is_of_its_victims = sentence.has("now") or any(
        is_a_past_state(item.span) or "recovery" in item.span.uses for item in sentence.items("trait")
    )
    is_of_customers = any("person" in noun.uses for noun in having(sentence.spans, "noun"))
    is_of_its_victims |= is_of_customers and bool(memory.incident and memory.incident.open)
    return (
        not is_whole
        or (is_of_an_incident and is_of_its_victims)
        or (sentence.has("other", "the") and not sentence.has("event"))
    )


def _outgrows_one_modem(sentence: Sentence, memory: Memory) -> bool:
    """Within one modem there are no nodes or modems to rank."""
    return memory.is_about_one_modem and sentence.has("rank") and any(map(is_of_modem, sentence.values("noun")))


def _finding_follows_up(sentence: Sentence, has_scope: bool) -> bool:
    """ "Why?" and "is that normal?" lean on the thread. "What happened last night?" and "digest" don't."""
    asked = sentence.values("diagnose")
    if sentence.role(0) in _CONTINUING_OPENERS or sentence.has(*_ALWAYS_EDITS, "that", "only"):
        return not (has_scope and sentence.items("event") and sentence.items("time"))
    if asked & {"earlier", "in_common"}:
        return not has_scope and not (sentence.has("event") or (sentence.states and sentence.has("noun")))
    if asked & {"compare", "recurrence"}:
        return not (sentence.items("event") and (has_scope or ("compare" in asked and sentence.items("time"))))
    names_its_own = has_scope or sentence.items("time") or sentence.has("everywhere", "everything", "all_time")
    names_its_own = names_its_own or (sentence.has("extreme") and sentence.has("speaker"))  # "our longest outage"
    return not (
        names_its_own
        or asked & {"digest", "fields", "overview", "repairs", "availability"}
        or (asked & {"trend", "improvement", "prediction"} and sentence.has("noun"))
    )


def check_stands_alone(sentence: Sentence) -> None:
    has_topic = sentence.has("event", "trait", "noun", "logs", "lines", "everything", "mttr") or (
        sentence.has("rank") and sentence.has("offender")
    )
    leaning = {"recurrence"} if sentence.has("time", "everywhere") else {"recurrence", "compare", "why"}
    leaning |= {"earlier", "in_common"}
    has_topic = has_topic or bool(sentence.values("diagnose") - leaning)
    only_continues = sentence.role(0) in ("and", "switch") and not sentence.has(*INTENTS)  # "and NRTH02A01?"
    names_one = sentence.wanted("identifier") and not only_continues
    has_an_antecedent = having(sentence.spans[: sentence.first("those") or 0], "event", "trait")
    points_back = _those_point_back(sentence) and not (sentence.has("identifier") or has_an_antecedent)
    points_back |= sentence.has("undo", "shift") or sentence.role(0) == "same"
    only_splits = sentence.role(sentence.after(-1, "and", "split", "only")) in ("by", "per") and not (
        sentence.has("event", "logs", "lines", "count", "identifier", "trait") or len(sentence.values("noun")) > 1
    )
    if points_back or only_splits or not (has_topic or names_one):
        raise unclear("That sounds like a follow-up, but I have no earlier question here to build on.", examples=True)


def leans_on_something(sentence: Sentence, query: Query) -> bool:
    """ "Give me the modems" and "only errors" can be answered alone, but were hardly meant to be."""
    is_bare = isinstance(query, Select) and not query.where and not sentence.has("all", "everywhere", "rank", "speaker")
    is_a_fragment = not sentence.has(*INTENTS, "is", "has", "alone") and not (
        sentence.has("event") and sentence.has("identifier", "by", "time")
    )
    points_back = sentence.has("it", "those") and not sentence.has("identifier", "noun")
    points_back |= _IS_THAT.search(sentence.spans) is not None or (
        sentence.says_ones and not sentence.has("noun", "event")
    )
    points_back |= not query.scopes and not query.windows and _THE_THINGS.search(sentence.spans) is not None
    return is_bare or is_a_fragment or points_back or sentence.role(0) in (*_CONTINUING_OPENERS, "switch")


def asks_about_wiring(sentence: Sentence, output: Query, base: Query, pointed: Sequence[Is]) -> bool:
    """ "which RPD is it on?" has nothing to do with the events or the window that led to it."""
    if getattr(output.measure, "column", "").startswith(READING) and pointed and not sentence.has("then", "same"):
        return not (base.measure == output.measure or sentence.has("switch") or not sentence.has("noun"))
    if (
        not (lists_things(output) and is_of_modem(counted_column(output)))
        or not pointed
        or not (
            sentence.has("noun", "who", "where", "behind")
            or sentence.asks_which_label
            or sentence.states
            or sentence.has("levels")
        )
    ):
        return False
    is_in_the_answer = any(sentence.role(i.index - 1) == "in" and i.span.words == "there" for i in sentence.items("it"))
    if sentence.items("event", "time") or sentence.has("affected", "then"):
        return False
    if is_in_the_answer and not is_topology(base):  # "which modems are in there?"
        return False
    narrows = sentence.has("only", "narrow", "except", "share") and not sentence.has("wired")
    asks_for_the_same = pointed[0].column == output.subject and not getattr(output, "columns", ())
    filters_those = sentence.has("those") and (sentence.has("identifier", "trait") or asks_for_the_same)
    repeats = (
        output.subject == base.subject
        and sentence.has("switch", "and", "same")
        and not sentence.has("is", "wired", "has")
    )
    return not (narrows or filters_those or repeats)


def _those_point_back(sentence: Sentence) -> bool:
    """In "which modems rebooted, and list them" they point within the message."""
    index = sentence.first("those")
    if index is None:
        return False
    before = sentence.spans[:index]
    nouns = having(before, "noun")
    follows_a_question = (
        (nouns or having(before, "everything")) and having(before, "event") and having(before, "comma", "and")
    )
    if sentence.role(index - 1) in ("of", "in") and not having(before, "comma", "and"):
        return True  # "any business customers among them?"
    if nouns and sentence.role(index - 1) in ("with", "and") and sentence.role(index + 1) == "noun":
        return False  # "modems with their node"
    return not (having(before, "identifier", "trait") or len(nouns) > 1 or follows_a_question)


def among_those(those: Is | None, base: Query, sentence: Sentence, output: Query) -> Query:
    """The last question, narrowed to "those": the things that it found, or else those behind its events."""
    names_events, names_time = bool(sentence.items("event")), bool(sentence.items("time"))
    if those and not is_scope(those):
        return base.narrowed(those)
    is_a_new_subject = names_events or (is_topology(base) and (names_time or not lists_things(output)))
    retested = set(map(column_of, sentence.states)) & set(map(column_of, base.where))  # "are those online now?"
    is_a_new_subject |= bool(retested)
    if those and not those.excluded and is_a_new_subject:
        return base.but(where=(those,)).during(*base.windows * (not retested))
    if those and (those.excluded or form_of(base) is Form.RANKING or names_time):
        return base.with_scopes((*(s for s in base.scopes if those.excluded or not s.from_last_answer), those))
    counts_events_anew = names_events and names_time and sentence.has("count") and not lists_things(output)
    if counts_events_anew and lists_things(base) and not sentence.has("those", "it", "same"):
        return base.without(*base.having, *(p for p in base.where if column_of(p) == STATE))  # the place stays
    if not those and sentence.has("those") and names_events and (base.lines or base.having):
        implied = counted_column(output) if lists_things(output) and not sentence.has("is") else None
        if (per := sentence.items("those")[0].span.value or implied) and is_entity(per):
            return base.without(*base.lines, *base.having).narrowed(*Conditions.of(base).as_having(per))
    return base
