"""Whether quoted words are somebody's, to be read with the rest of the message, rather than a text to search for."""

import re
from collections.abc import Callable

from orchestration.language.tokens import tokenise
from tools.store.dataset import Dataset

SEARCH_WORDS = re.compile(r"(?i)\b(?:contain|mention|match|[ez]?grep|rg|search|text|logg|show)")
_HEARSAY = re.compile(r"(?i)\b(?:note|ticket|customer|caller|handover|he|she|they)\b[^.?]{0,12} sa(?:ys?|id):? $")
_SAYS_IT_IS = re.compile(r"(?i)\bsa(?:ys?|id) (?:it|he|she|they)\b[^.?]{0,24}$")  # says it has been out "forever"
_AFTER_SEVERITY = re.compile(r"(?i)\b(?:severity|level) ?(?:!?==?|is) ?$")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)[ ']")  # no log says "my internet went out"
_OF_LINES = re.compile(r"(?i)\b(?:lines?|logs|count|how many)\b")
_CLOCK = re.compile(r"(?i)\d ?[ap]m\b")


def is_somebodys_words(before: str, quotation: str, data: Dataset, is_a_name: Callable[[str], bool]) -> bool:
    """`before` is the message up to the opening mark."""
    if _HEARSAY.search(before) or _AFTER_SEVERITY.search(before):
        return True
    if _SAYS_IT_IS.search(before) and not (SEARCH_WORDS.search(before) or _OF_LINES.search(before)):
        return True
    if quotation.count(" ") > 2 and _FIRST_PERSON.search(quotation):
        return True
    if SEARCH_WORDS.search(before) or _OF_LINES.search(before) or " " not in quotation:
        return False
    says_where_or_when = _CLOCK.search(quotation) or any(is_a_name(word.text) for word in tokenise(quotation))
    is_passed_on = before.endswith(": ") and quotation.count(" ") > 2
    return bool(is_passed_on or (says_where_or_when and before)) and not data.has_text(quotation)
