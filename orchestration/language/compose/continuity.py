"""Whether a message leans on the thread's last question, or is a complete new one."""

from collections.abc import Sequence

from config.knowledge import MODEM, MODEM_IP
from orchestration.language.compose.sentence import Sentence
from orchestration.language.compose.shape import INTENTS, Shape
from orchestration.language.memory import Memory
from orchestration.language.problems import unclear
from orchestration.language.spans import Pattern, having
from tools.query.model import ATTRIBUTES, Query, Scope

_CONTINUING_OPENERS = ("and", "but", "only", "except", "not")
_ALWAYS_EDITS = ("switch", "undo", "same", "shift", "then")
_MAY_EDIT = ("drop", "add", "narrow", "which_one", "more")
_THE_LINES = Pattern("the (logs|lines)")


def is_follow_up(sentence: Sentence, named: Sequence[Scope], memory: Memory) -> bool:
    if sentence.has("afresh"):
        return False
    has_scope = any(not scope.excluded for scope in named)
    if sentence.has("row") or (sentence.has("it", "container") and not has_scope) or _those_point_back(sentence):
        return True
    if sentence.has("diagnose"):
        return _finding_follows_up(sentence, has_scope)
    has_events, has_noun = bool(sentence.wanted("event")), sentence.has("noun", "who", "offender")
    has_time = bool(sentence.items("time")) or sentence.has("all_time", "everywhere")
    is_stated = sentence.has(*INTENTS) or (sentence.role(0) in ("is", "has", "any") and has_scope)
    if is_stated and has_events and has_scope and has_time and not sentence.has("add", "same"):
        return False  # it leaves nothing to inherit
    if sentence.role(0) in _CONTINUING_OPENERS or sentence.has(*_ALWAYS_EDITS):
        return True
    if not is_stated:
        return not (has_scope and ((has_events and has_time) or sentence.has("logs", "lines", "noun")))
    if _outgrows_one_modem(sentence, memory.query):
        return False
    if has_events:
        # After "how many T3s on X?", "which modems had the most T3s?" looks into the same T3s.
        looks_closer = [item.span.value for item in sentence.items("event")] == [memory.query.lines]
        return not (has_scope or has_time or ((has_noun or sentence.has("periodic")) and not looks_closer))
    if sentence.has(*_MAY_EDIT):
        return True
    if has_scope:
        was_listed = memory.table is not None and set(named[0].values) <= set(memory.table.names)
        return (was_listed and bool(_THE_LINES.search(sentence.spans))) or not (
            has_noun or sentence.has("logs", "lines", "where", "everything", "behind")
        )
    return not (has_noun and (sentence.items("event") or (has_time and "worst" in sentence.values("rank"))))


def _outgrows_one_modem(sentence: Sentence, last: Query) -> bool:
    """Within one modem there are no nodes or modems to rank."""
    is_of_one = any(s.entity_type in (MODEM, MODEM_IP) and len(s.values) == 1 and not s.excluded for s in last.scopes)
    return is_of_one and sentence.has("rank") and bool(sentence.values("noun") - set(ATTRIBUTES))


def _finding_follows_up(sentence: Sentence, has_scope: bool) -> bool:
    """ "Why?" and "is that normal?" lean on the thread. "What happened last night?" and "digest" don't."""
    asked = sentence.values("diagnose")
    if sentence.role(0) in _CONTINUING_OPENERS or sentence.has(*_ALWAYS_EDITS, "that"):
        return not (has_scope and sentence.items("event") and sentence.items("time"))
    if asked & {"compare", "recurrence"}:
        return not (sentence.items("event") and (has_scope or ("compare" in asked and sentence.items("time"))))
    names_its_own = has_scope or sentence.items("time") or sentence.has("everywhere", "everything", "all_time")
    return not (
        names_its_own or "digest" in asked or (asked & {"trend", "improvement", "prediction"} and sentence.has("noun"))
    )


def check_stands_alone(sentence: Sentence) -> None:
    has_topic = sentence.has("event", "noun", "logs", "lines", "everything") or (
        sentence.has("rank") and sentence.has("offender")
    )
    leaning = {"recurrence"} if sentence.has("time", "everywhere") else {"recurrence", "compare", "why"}
    has_topic = has_topic or bool(sentence.values("diagnose") - leaning)
    only_continues = sentence.role(0) in ("and", "switch") and not sentence.has(*INTENTS)  # "and NRTH02A01?"
    names_one = sentence.wanted("identifier") and not only_continues
    points_back = sentence.has("undo", "shift") or (_those_point_back(sentence) and not sentence.has("identifier"))
    if points_back or not (has_topic or names_one):
        raise unclear("That sounds like a follow-up, but I have no earlier question here to build on.", examples=True)


def asks_about_wiring(sentence: Sentence, shape: Shape, base: Query, pointed: Sequence[Scope]) -> bool:
    """ "which RPD is it on?" has nothing to do with the events or the window that led to it."""
    if not shape.names_entities or not pointed or not sentence.has("noun", "who", "where", "behind"):
        return False
    if sentence.items("event", "time") or sentence.has("affected", "then"):
        return False
    narrows = sentence.has("only", "narrow", "except") and not sentence.has("wired")
    filters_those = sentence.has("those") and (sentence.has("identifier") or pointed[0].entity_type == shape.subject)
    repeats = (
        shape.subject == base.subject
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
    follows_a_question = nouns and having(before, "event") and having(before, "comma", "and")
    return not (having(before, "identifier") or len(nouns) > 1 or follows_a_question)
