"""Ways to shorten a missed question, the least harmful first. A few words may be all that is in the way."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from orchestration.language.mentions import Mention, Sort
from orchestration.language.tokens import tokenise

_PAUSES = ("stop", "comma", "dash")
_LONGEST_PHRASE, _MOST_CLAUSES = 5, 12
_WORTH = {Sort.NAME: 20, Sort.FIELD: 5, Sort.REQUEST: 4, Sort.POINTER: 1, Sort.UNKNOWN: 1}
_WORTH_OF_A_CONDITION = 8
_LEADS_A_PHRASE = {
    "for",
    "to",
    "in",
    "on",
    "at",
    "from",
    "with",
    "by",
    "before",
    "after",
    "so",
    "and",
    "or",
    "as",
    "if",
}


class _Word(NamedTuple):
    """Or the several words of one name."""

    start: int
    end: int
    clause: int
    mentions: tuple[Mention, ...]


_Cut = frozenset[_Word]


def shortenings(
    text: str, mentions: Sequence[Mention], unread: Sequence[tuple[int, int]], *, keep: Sequence[Mention]
) -> Iterator[str]:
    """`unread` is where the grammar stumbled. What `keep` mentions too is never cut."""
    words = _words(text, mentions)
    stumbled = frozenset(word for word in words if any(word.start < end and start < word.end for start, end in unread))
    needed = {one.meaning for one in keep if one.sort is not Sort.UNKNOWN} & _meanings(words)
    costs: dict[_Cut, float] = {}
    for cut, per_word in _cuts(text, words, stumbled):
        if cut and len(cut) < len(words) and needed <= (kept := _meanings(word for word in words if word not in cut)):
            cost = sum(_worth(word, kept, word in stumbled) or per_word for word in cut)
            costs[cut] = min(cost, costs.get(cut, cost))
    for cut in sorted(costs, key=costs.__getitem__):
        yield _without(cut, text, words)


def _meanings(words: Iterable[_Word]) -> set[str]:
    return {one.meaning for word in words for one in word.mentions}


def _words(text: str, mentions: Sequence[Mention]) -> list[_Word]:
    words: list[_Word] = []
    clause = 0
    for token in tokenise(text):
        its = tuple(one for one in mentions if one.start < token.end and token.start < one.end)
        known = {one for one in its if one.sort is not Sort.UNKNOWN}
        if words and (known & set(words[-1].mentions) or token.shape == "possessive"):
            words[-1] = words[-1]._replace(end=token.end)
        elif token.shape in _PAUSES:
            clause += 1
        else:
            words.append(_Word(token.start, token.end, clause, its))
    return words


def _cuts(text: str, words: list[_Word], stumbled: _Cut) -> Iterator[tuple[_Cut, float]]:
    """Whole clauses, and the phrases around a stumbling block. Each comes with the cost of a word that means nothing.

    That is more where the cut leaves a broken phrase behind, and less than nothing where it takes all of one.
    """
    clauses = [list(clause) for _, clause in groupby(words, key=lambda word: word.clause)][:_MOST_CLAUSES]
    for first, last in combinations(range(len(clauses) + 1), 2):
        whole = frozenset(word for clause in clauses[first:last] for word in clause)
        yield whole | stumbled, -0.01 if whole & stumbled else 0.1
    for clause in clauses:
        for first, last in combinations(range(len(clause) + 1), 2):
            if (phrase := frozenset(clause[first:last])) & stumbled:
                is_a_tail = last == len(clause) and text[clause[first].start : clause[first].end] in _LEADS_A_PHRASE
                if is_a_tail or len(phrase) <= _LONGEST_PHRASE:
                    yield phrase | stumbled, -0.01 if is_a_tail and len(phrase) <= _LONGEST_PHRASE else 1


def _worth(word: _Word, kept: set[str], is_stumbled_on: bool) -> float:
    lost = [one for one in word.mentions if one.meaning not in kept and not one.is_strange]
    firm = [one for one in lost if not (one.is_aside or one.is_loose) or one.sort is Sort.NAME]
    if firm:
        return max(_WORTH.get(one.sort, _WORTH_OF_A_CONDITION) for one in firm) / (2 if is_stumbled_on else 1)
    return 0.1 if is_stumbled_on else float(bool(lost))


def _without(cut: _Cut, text: str, words: list[_Word]) -> str:
    for run in reversed([list(run) for is_cut, run in groupby(words, key=cut.__contains__) if is_cut]):
        text = text[: run[0].start] + text[run[-1].end :]
    text = re.sub(r"\(\s*\)|^[\s,.?!;:-]+|[\s,;:-]+$", "", text)
    return " ".join(re.sub(r" *([,.?!;:])(?: *[,.?!;:])*(?=\s|$)", r"\1", text).split()).strip(" ,")
