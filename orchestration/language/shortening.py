"""Ways to shorten a missed question, the least harmful first. A few words may be all that is in the way."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from orchestration.language.mentions import Mention, Sort
from orchestration.language.tokens import tokenise

_PAUSES = ("stop", "comma", "dash")
_LONGEST_PHRASE = 5  # words
_LEADS_A_PHRASE = re.compile("for|to|in|on|at|from|with|by|before|after|so|and|or|as|if")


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
    for cut in dict.fromkeys(cut | stumbled for cut in _cuts(text, words, stumbled)):
        rest = [word for word in words if word not in cut]
        if cut and rest and needed <= _meanings(rest):
            yield _without(cut, text, words)


def _meanings(words: list[_Word]) -> set[str]:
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


def _cuts(text: str, words: list[_Word], stumbled: _Cut) -> Iterator[_Cut]:
    """First the whole phrase or clause that it stumbled in, as in "for the QBR". Then as little as will do."""
    clauses = [list(clause) for _, clause in groupby(words, key=lambda word: word.clause)]
    tails = (
        clause[start:]
        for clause in clauses
        for start, word in enumerate(clause)
        if not start or _LEADS_A_PHRASE.fullmatch(text[word.start : word.end])
    )
    stretches = (clause[start:end] for clause in clauses for start, end in combinations(range(len(clause) + 1), 2))
    for phrases in (tails, stretches):
        short = (frozenset(phrase) for phrase in phrases if len(phrase) <= _LONGEST_PHRASE)
        yield from sorted((phrase for phrase in short if phrase & stumbled), key=len)
    yield from map(frozenset, reversed(clauses))


def _without(cut: _Cut, text: str, words: list[_Word]) -> str:
    for run in reversed([list(run) for is_cut, run in groupby(words, key=cut.__contains__) if is_cut]):
        text = text[: run[0].start] + text[run[-1].end :]
    text = re.sub(r"\(\s*\)|^[\s,.?!;:-]+|[\s,;:-]+$", "", text)
    return " ".join(re.sub(r" *([,.?!;:])(?: *[,.?!;:])*(?=\s|$)", r"\1", text).split()).strip(" ,")
