""" "Is it their end or ours?", however it is put, asks for a modem's card."""

import re
from functools import lru_cache

from orchestration.language.grammar.surroundings import Surroundings
from orchestration.language.lexicon import expand
from orchestration.language.spans import Match, Rules, Spans, having

rules: Rules[Surroundings] = Rules()


@lru_cache(maxsize=4)
def _phrases(entries: tuple[str, ...]) -> str:
    return rf"\b(?:{'|'.join(re.escape(' '.join(words)) for words in expand(entries))})s?\b"


rules.delete("stop (?= or is)")  # "replace the drop? or is it the plant"


@rules.on("(?<! [^ stop]) [^ stop]+")
def _which_side(match: Match, around: Surroundings) -> Spans | None:
    if match.has("logs", "count", "rank", "split", "per", "periodic", "share", "aggregate") or any(
        span.words in ("who", "which") for span in match
    ):
        return None
    if "repairs" in match.values("diagnose"):
        return None
    uses, said = around.knowledge.vocabulary.uses, " ".join(span.words for span in match)
    home, plant, either = (_phrases(tuple(side)) for side in (uses["home"], uses["plant"], uses["side"]))
    choice = r"(?:.{0,40}\b(?:or|vs|versus)\b.{0,40}|.{0,12},.{0,12}(?=.{0,30}\bor\b))"  # or the first two of a list
    if not re.search(f"{home}{choice}{plant}|{plant}{choice}{home}|{either}", said):
        return None
    is_a_choice = re.search(r"\b(?:or|vs|versus)\b", said)
    if not is_a_choice and not re.search(
        r"(?i)\b(?:should|do|is|does|need)\b[^.]*\?|^(?:should|do|is|does)\b", around.question
    ):
        return None  # "I'll send a truck" asks nothing
    if any(noun.plural and noun.words != "premises" for noun in having(match, "noun")) or not match.has(
        "or", "versus", "is", "has", "speaker"
    ):
        return None
    named = having(match, "identifier", "unseen") + (having(match, "hash", "number") if match.has("hash") else [])
    named += having(match, "ordinal", "one") if match.has("ordinal") and match.has("one") else []
    return [*named, *match.become("diagnose", "card")]
