"""The shapes that show things: log lines and lists, and what is meant when no shape is stated."""

from dataclasses import replace

from config.knowledge import MODEM, MODEM_IP
from orchestration.language.compose.shape import INTENTS, Clues, Shape
from orchestration.language.spans import Pattern, having
from tools.analysis.outputs import DEFAULT_ROWS
from tools.query.model import View
from tools.query.values import MAX_ROWS

SAMPLE_LINES, _MORE_ROWS = 5, 20
_WHETHER_ANY = Pattern("^ and? (is? any event|has (it|row|identifier) (has|any|article)* event)")


def listing(clues: Clues) -> Shape:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    asked = nouns.led_by("which")
    logs = sentence.first("logs", "lines")
    if asked is None and sentence.has("when", "latest", "earliest"):
        return _in_time_order(clues)
    if asked is not None or logs is None or sentence.led_by(logs, "event") not in ("show", "which"):
        if subject := nouns.take(nouns.head() if asked is None else asked):
            swaps_subject = sentence.has("switch", "and") and not sentence.has(*INTENTS, "it", "those")  # "and nodes?"
            return (
                replace(Shape.of(base), subject=subject)
                if base and base.subject and swaps_subject
                else Shape(View.LIST, subject)
            )
        if sentence.has("who"):
            return Shape(View.LIST, MODEM)
    only_names_events = (
        base
        and sentence.items("event")
        and not sentence.has("show", "which", "lines")
        and not sentence.says("logs", "log", "logs")
    )  # "and T4 events?"
    if logs is not None and not only_names_events:
        return Shape(View.LINES, limit=base.limit if base and base.view is View.LINES else None)
    if subject := _implied_relation(clues):
        return Shape(View.LIST, subject)
    return _unstated(clues)


def _in_time_order(clues: Clues) -> Shape:
    sentence = clues.sentence
    is_one = sentence.has("latest", "earliest") and not any(
        s.plural for s in having(sentence.spans, "event", "logs", "lines")
    )
    return Shape(
        View.LINES, limit=1 if is_one else None, order="ascending" if sentence.has("earliest") else "descending"
    )


def _implied_relation(clues: Clues) -> str | None:
    """ "where is X?", "what is behind X?", "is X on Y?"."""
    sentence, types = clues.sentence, clues.knowledge.entities
    levels = {name: types[name].level or 0 for name in clues.scope_types}
    if not levels or sentence.items("event", "time") or sentence.has("everything"):
        return None
    lowest, highest = min(levels, key=levels.__getitem__), max(levels, key=levels.__getitem__)
    if lowest != highest and sentence.role(0) in ("is", "has"):
        return highest
    if sentence.has("behind") and levels[lowest] <= 0:
        return "cpe_mac" if lowest in (MODEM, MODEM_IP) else MODEM
    if sentence.has("where"):
        return next((name for name, entity in types.items() if (entity.level or 0) > max(levels[lowest], 0)), None)
    asks_what_is = sentence.has("which") and sentence.has("is", "wired") and sentence.has("identifier")
    return MODEM if asks_what_is and levels[lowest] else None


def _unstated(clues: Clues) -> Shape:
    sentence = clues.sentence
    events, asking = sentence.items("event"), sentence.first("which", "which_one")
    if asking is not None and events and (sentence.has("which_one") or clues.is_predicate(asking, events[0].index)):
        return Shape(View.LIST, clues.earlier_entity or MODEM)
    is_shown = sentence.has("show", "which", "which_one", "where", "everything", "export")
    if clues.base:
        return _inherited(clues, Shape.of(clues.base), is_shown)
    return Shape(View.LINES) if is_shown or not events else Shape(View.COUNT, limit=SAMPLE_LINES)


def _inherited(clues: Clues, shape: Shape, is_shown: bool) -> Shape:
    sentence = clues.sentence
    if sentence.has("more") and shape.view is View.COUNT and shape.limit:
        shape = replace(shape, view=View.LINES)
    if sentence.has("more") and shape.view in (View.LINES, View.RANK, View.TREND):
        return replace(shape, limit=min(MAX_ROWS, (shape.limit or DEFAULT_ROWS) + _MORE_ROWS))
    leaves_a_summary = shape.view in (View.CARD, View.DIGEST) and sentence.wanted("event") and not is_shown
    if leaves_a_summary or (_WHETHER_ANY.search(sentence.spans) and shape.view is not View.LINES):
        return Shape(View.COUNT, limit=SAMPLE_LINES)
    only_edits = sentence.has("only", "switch", "same", "narrow", "add", "except", "number", "undo", "all_time")
    if not is_shown or (only_edits and not (sentence.has("those") and shape.view is View.COUNT)):
        return shape
    describes_entities = sentence.has("those") and clues.earlier_entity and sentence.has("with", "that")
    if (sentence.items("event") or sentence.has("everything")) and not describes_entities:
        return Shape(View.LINES)
    if shape.view is View.COUNT:
        return Shape(View.LIST, shape.subject) if shape.subject else Shape(View.LINES)
    return replace(shape, limit=MAX_ROWS) if sentence.has("all") else shape
