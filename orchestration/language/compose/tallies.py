"""The shapes that add things up: counts, rankings and breakdowns."""

from dataclasses import replace

from config.knowledge import MODEM
from orchestration.language.compose.sentence import Sentence
from orchestration.language.compose.shape import OVER_TIME, Clues, Shape
from orchestration.language.problems import unclear
from orchestration.language.spans import Pattern, Span, having
from tools.query.model import ATTRIBUTES, EVENTS, LINES, View

_LINES_OF_THE_WORST = Pattern("(logs|lines) (for|of|from|on) the? rank number? noun")


def count(clues: Clues) -> Shape:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    asking = sentence.first("count") or 0
    hows = [i for i, span in enumerate(sentence.spans) if span.role == "count" and span.words.startswith("how")]
    if len({nouns.head(index) for index in hows}) > 1:
        raise unclear("That is two questions in one. Ask them one at a time, or ask for a count “by kind”.")
    if "occurrences" in sentence.values("count"):
        return Shape(View.COUNT)
    head = _counted(clues, asking)
    if head in nouns:
        return Shape(View.COUNT, nouns.take(head))
    if "size" in sentence.values("count") or (head is not None and clues.is_predicate(asking, head)):
        return Shape(View.COUNT, clues.earlier_entity or MODEM)
    if head is not None or not base:
        return Shape(View.COUNT, measure=clues.unit)
    if Shape.of(base).names_entities and not sentence.has("it", "row"):
        return Shape(View.COUNT, base.subject)
    return Shape(View.COUNT, measure=LINES if base.measure == LINES else EVENTS)


def _counted(clues: Clues, asking: int) -> int | None:
    sentence, nouns = clues.sentence, clues.nouns
    is_afterword = not sentence.spans[asking].words.startswith("how") and not sentence.spans[asking].words.endswith(
        "of"
    )
    if is_afterword and (asking - 1 in nouns or sentence.role(asking - 1) in ("event", "logs", "lines")):
        return asking - 1  # "modem count", "T3 count"
    head = nouns.head(asking)
    if head is None or (nouns and clues.is_predicate(asking, head)):
        head = nouns.head()  # "of the modems on X, how many had T3s?"
        if head is not None and head in nouns and not sentence.spans[head].plural and sentence.role(head - 1) == "the":
            return nouns.head(head)  # "did the modem have T3s? how many?"
    return head


def ranking(clues: Clues) -> Shape:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    if _LINES_OF_THE_WORST.search(sentence.spans):
        raise unclear("That is two questions in one. Ask for the ranking first, then say “show the lines for #1”.")
    measure = nouns.take(_ranked_by(clues))
    index = nouns.led_by("which", "rank")
    index = min(nouns, default=None) if index is None else index
    if index is not None:
        subject, is_one = (
            nouns.take(index),
            not sentence.spans[index].plural and sentence.role(index - 1) not in ("by", "per"),
        )
        is_one = is_one or (
            sentence.role(sentence.before(index, "the", "speaker", "all")) == "of" and _is_singular_verb(sentence)
        )
    elif kinds := _ranked_kinds(clues):
        subject, is_one = "kind", not kinds.plural
    else:
        subject, is_one = base.subject if base and not sentence.has("who") else None, _asks_for_one(clues)
    subject = subject or MODEM
    is_by_size = sentence.says("rank", "biggest", "largest", "smallest") and not sentence.has(
        "event", "logs", "lines", "offender"
    )
    if not measure and is_by_size and subject != MODEM and subject in clues.knowledge.entities:
        measure = MODEM
    if not measure and clues.earlier_entity and not sentence.items("event"):
        measure = clues.earlier_measure(subject)
    limit = base.limit if base and base.view is View.RANK and base.limit != 1 else None
    return Shape(
        View.RANK,
        subject,
        measure or clues.unit,
        1 if is_one and "table" not in sentence.values("rank") else limit,
        "ascending" if "fewest" in sentence.values("rank") else "descending",
    )


def _is_singular_verb(sentence: Sentence) -> bool:
    """ "which of the nodes has ..." asks for one."""
    return sentence.has("which") and not sentence.says("has", "have") and not sentence.says("is", "are", "were")


def _ranked_by(clues: Clues) -> int | None:
    """The noun in "the node with the most modems" and "nodes by modems affected"."""
    sentence, nouns = clues.sentence, clues.nouns
    for index in reversed(nouns):
        lead = sentence.spans[sentence.before(index, "count", "of", "the", "affected", "event")]
        is_most = lead.role == "rank" and lead.value in ("most", "fewest")
        is_a_number_of = is_most or sentence.has("count", "affected")
        has_other_subject = min(nouns) < index or (is_a_number_of and clues.earlier_entity not in (None, nouns[index]))
        if (is_most or lead.role == "by") and has_other_subject and nouns.is_entity(index):
            return index
    return None


def _ranked_kinds(clues: Clues) -> Span | None:
    """The word that asks for kinds to be ranked, as in "the most common fault"."""
    sentence = clues.sentence
    if sentence.has("offender", "who", "which_one"):
        return None
    general = [item.index for item in sentence.items("event") if len(item.span.value.kinds) != 1]
    general += [index for index, span in enumerate(sentence.spans) if span.role == "logs"]
    is_common = "common" in sentence.values("rank")
    for index in sorted(general):
        lead = sentence.led_by(index)
        is_subject = lead == "which" and sentence.role(index - 1) != "has"
        if is_common or is_subject or (lead == "rank" and sentence.values("rank") == {None}):
            return sentence.spans[index]
    return None


def _asks_for_one(clues: Clues) -> bool:
    sentence = clues.sentence
    if sentence.says("is", "are", "were") or sentence.says("has", "have") or sentence.says("those", "ones"):
        return False
    offenders = having(sentence.spans, "offender")
    return (
        not offenders[0].plural
        if offenders
        else sentence.has("who", "which_one", "one") or sentence.says("which", "which", "what")
    )


def breakdown(clues: Clues) -> Shape:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    subject = _split_by(clues)
    swaps_ranked = not sentence.has("split", "count", "per") and subject in clues.knowledge.entities
    if base and base.view is View.RANK and base.entity_subject and swaps_ranked:
        return replace(Shape.of(base), subject=subject)  # "by pod instead"
    head = nouns.head()
    measure = nouns.take(head) if nouns.is_entity(head) else None
    if not measure and not sentence.has("logs", "lines") and not (sentence.items("event") and sentence.has("count")):
        measure = clues.earlier_measure(subject)
    return Shape(View.BREAKDOWN, subject, measure or clues.unit)


def _split_by(clues: Clues) -> str:
    sentence, nouns = clues.sentence, clues.nouns
    if subject := nouns.take(nouns.grouping()):
        return subject
    if sentence.has("periodic"):
        return next(filter(None, sentence.values("periodic")), OVER_TIME)
    if subject := nouns.take(next((index for index, noun in nouns.items() if noun in ATTRIBUTES), None)):
        return subject
    if not sentence.has("per"):
        return (
            nouns.take(max(nouns, default=None)) or (clues.earlier_entity if sentence.has("sorted") else None) or "kind"
        )
    if len(sentence.wanted("event")) > 1 >= len(sentence.wanted("identifier")):
        return "kind" if all(item.span.value.kinds for item in sentence.wanted("event")) else "severity"
    if sentence.has("identifier") and clues.scope_types:
        return clues.scope_types[0]  # "on A and B, for each"
    if clues.base and clues.base.subject:
        return clues.base.subject
    raise unclear("For each what? Try “by RPD”, “by kind” or “per day”.")
