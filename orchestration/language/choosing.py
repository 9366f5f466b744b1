"""Reads the reply to a question that offered choices."""

import re
from collections.abc import Sequence

from orchestration.language.problems import Choice

_YES = {"yes", "y", "yep", "yeah", "yup", "correct", "right", "sure", "ok", "okay", "exactly"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_SMALL_WORDS = {
    "please",
    "pls",
    "thanks",
    "thx",
    "the",
    "one",
    "option",
    "number",
    "i",
    "mean",
    "meant",
    "that",
    "do",
    "it",
    "s",
    "go",
    "with",
}


def _words(text: str) -> list[str]:
    return [
        word.removesuffix("s") if word not in _YES else word
        for word in re.findall(r"[a-z0-9]+", text.lower())
        if word not in _SMALL_WORDS
    ]


def chosen(reply: str, choices: Sequence[Choice]) -> Choice | None:
    """None when the reply is something else, such as a new question."""
    words = _words(reply)
    if not words or not choices:
        return None
    if set(words) <= _YES:
        return choices[0] if len(choices) == 1 or choices[0].label.startswith("yes") else None
    said = [word for word in words if word not in _YES]
    for number, (choice, ordinal) in enumerate(zip(choices, _ORDINALS, strict=False), 1):
        if len(said) == 1 and said[0] in (ordinal, str(number), f"{number}{ordinal[-2:]}"):
            return choice
    exact = [choice for choice in choices if _words(choice.label) == said]
    partial = [choice for choice in choices if set(said) <= set(_words(choice.label))]
    is_too_vague = said == ["no"] and not any(choice.label.startswith("no") for choice in partial)
    if exact or is_too_vague or not partial:
        return next(iter(exact), None)
    shortest = min(partial, key=lambda choice: len(choice.label))
    return shortest if all(set(_words(shortest.label)) <= set(_words(choice.label)) for choice in partial) else None
