"""Tallies for each modem of a place, so that the biggest doesn't always win."""

from dataclasses import replace

from config.knowledge import MODEM
from orchestration.language.compose import tallies
from orchestration.language.compose.shape import Clues, Shape
from orchestration.language.problems import declined
from tools.query.model import EVENTS, LINES, View


def shape_of(clues: Clues) -> Shape | None:
    """None unless a rate is asked for. "T3s per modem" has a row for each modem; "worst nodes per modem" is a rate."""
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    per = next((i for i, span in enumerate(sentence.spans) if (span.role, span.value) == ("per", "ratio")), None)
    divisor = per + 1 if per is not None and nouns.get(per + 1) == MODEM else None
    places = [i for i, noun in nouns.items() if _is_place(noun, clues) and sentence.led_by(i) not in ("on", "in")]
    tallied_places = base and base.view in (View.RANK, View.BREAKDOWN) and _is_place(base.subject, clues)
    edits_them = tallied_places and not places and not sentence.has("split", "identifier", "row", "it")
    if not (sentence.has("rate") or (divisor is not None and (places or edits_them))):
        return None
    nouns.take(divisor)
    if base and edits_them and not sentence.has("rank"):
        shape = Shape.of(base)
    elif sentence.has("rank"):
        shape = tallies.ranking(clues)
    elif places:
        shape = Shape(View.BREAKDOWN, nouns.take(places[0]))
    else:
        shape = Shape(View.BREAKDOWN, next(iter(clues.scope_types), None))  # "the T3 rate on X"
    if not _is_place(shape.subject, clues) or shape.measure not in (EVENTS, LINES) or sentence.has("periodic"):
        raise declined("The one rate that I work out is events for each modem of a place: “worst nodes per modem”.")
    return replace(shape, per_modem=True)


def _is_place(subject: str | None, clues: Clues) -> bool:
    return subject in clues.knowledge.entities and clues.knowledge.entities[subject].is_place
