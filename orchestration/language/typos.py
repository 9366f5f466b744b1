"""Correcting typos. A real English word is never one: "reflection" must not become "rejection"."""

from collections.abc import Callable, Iterable
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

_COMMON = 200  # occurrences in the dictionary's corpus; rarer entries, such as "lats", are likelier to be slips


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker()


def is_english(word: str) -> bool:
    return bool(_dictionary().word_frequency[word] >= (_COMMON if len(word) < 6 else 1))


class Typos:
    def __init__(self, words: Iterable[str], is_minor: Callable[[str], bool]) -> None:
        """Between equally near words, one that `is_minor` loses to one that carries meaning."""
        forms = {form for word in words for form in (word, _plural(word))}
        self._targets = sorted(form for form in forms if len(form) > 3 and form.isalpha())
        self._is_minor = is_minor

    def correct(self, word: str) -> str | None:
        most_edits = 2 if len(word) >= 7 else 1
        near = process.extract(word, self._targets, scorer=OSA.distance, score_cutoff=most_edits, limit=None)
        slips = [(edits, target) for target, edits, _ in near if target[0] == word[0] or sorted(target) == sorted(word)]
        if len(word) < 5:  # changing one letter of four too often makes another word
            slips = [
                (edits, target) for edits, target in slips if len(target) != len(word) or sorted(target) == sorted(word)
            ]
        if not slips or is_english(word):
            return None
        return min(slips, key=lambda slip: (slip[0], self._is_minor(slip[1]), slip[1][-1] != word[-1], slip[1]))[1]


def _plural(word: str) -> str:
    return word + "es" if word.endswith("ss") else word if word.endswith(("s", "ed", "ing")) else word + "s"
