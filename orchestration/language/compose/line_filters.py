"""Combining and editing LineFilters."""

from itertools import pairwise
from typing import Any

from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.problems import unclear
from tools.query.model import LineFilter

_OPPOSITES = {name: f"without_{name}" for name in ("kinds", "event_ids", "severities", "texts")}
_NO_SUM = "I can't add a kind, an id or a severity of event to one of the others. Can you ask for each in turn?"


def dimension(lines: LineFilter) -> str:
    return next((name for name in _OPPOSITES if getattr(lines, name)), "kinds")


def combined(group: list[Item], fault_kinds: tuple[str, ...]) -> LineFilter:
    """One filter for a phrase such as "critical T3s or T4s"."""
    lines: LineFilter = group[0].span.value
    for previous, item in pairwise(group):
        name = dimension(item.span.value)
        known, named = getattr(lines, name), getattr(item.span.value, name)
        is_joined = not {"and", "or", "add", "also"}.isdisjoint(item.between)
        if is_joined and name != dimension(previous.span.value) and not (known and name == "severities"):
            raise unclear(_NO_SUM)
        if known and not is_joined and (fault_kinds in (known, named) or (name == "severities" and not item.between)):
            merged = tuple(value for value in known if value in named)  # "faults that are T3s"
            if not merged and name == "kinds":
                raise unclear("That kind of event isn't a fault, so it has no failures. Ask for it by its name alone.")
        else:
            merged = ()
        any_text = lines.any_text or (name == "texts" and "or" in item.between)
        lines = lines.but(**{name: merged or _union(known, named)}, any_text=any_text)
    return lines


def edited(lines: LineFilter, named: LineFilter, sentence: Sentence) -> LineFilter:
    """A follow-up replaces the kinds, the severities or the text that it names, and keeps the rest."""
    narrows = sentence.has("only", "narrow", "those")
    adds = sentence.has("add", "also") and not sentence.has("those")
    if (sentence.has("switch") or sentence.role(0) == "and") and not (narrows or adds or named.texts):
        lines = LineFilter(texts=lines.texts, any_text=lines.any_text, without_texts=lines.without_texts)
    if (named.kinds or named.event_ids) and not adds:  # each says which events, so one replaces the other
        lines = lines.but(kinds=lines.kinds if named.kinds else (), event_ids=())
    had_filter = bool(lines)
    for name, opposite in _OPPOSITES.items():
        if not (values := getattr(named, name)):
            continue
        known, left_out = getattr(lines, name), getattr(lines, opposite)
        # "faults" after "hide the T3s" still hides them; "T3s" brings them back.
        still_out = (
            left_out if len(values) > len(left_out) and not adds else tuple(v for v in left_out if v not in values)
        )
        if adds and had_filter and not (known or left_out):
            raise unclear(_NO_SUM)
        if adds and left_out and not known:
            values = ()
        elif adds or (name == "texts" and sentence.has("those", "narrow")):
            values = _union(known, values)
        lines = lines.but(**{name: values, opposite: still_out})
    return lines.but(any_text=named.any_text or adds) if named.texts else lines


def leaving_out(lines: LineFilter, unwanted: LineFilter) -> LineFilter:
    if sum(bool(getattr(unwanted, name)) for name in _OPPOSITES) > 1:
        raise unclear("I can leave out a kind or a severity, but not only where they meet. Which one should go?")
    name = dimension(unwanted)
    return lines.but(**{_OPPOSITES[name]: _union(getattr(lines, _OPPOSITES[name]), getattr(unwanted, name))})


def never_meet(first: LineFilter, second: LineFilter) -> bool:
    return bool(first.kinds and second.kinds) and set(first.kinds).isdisjoint(second.kinds)


def _union(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(first + second))
