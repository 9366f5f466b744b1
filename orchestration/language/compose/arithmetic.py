"""The outputs that divide or average: shares, means and medians, sums of a field, and rates for each modem."""

from config.knowledge import MODEM
from orchestration.language.compose import tallies
from orchestration.language.compose.clues import INTENTS, Clues, counted_column
from orchestration.language.grammar.times.lengths import UNITS
from orchestration.language.problems import Choice, declined, unclear
from orchestration.language.spans import having, without
from tools.query.keys import BY_DAY, CUSTOMER_MINUTES, bucket, is_of_line
from tools.query.model import Aggregate, Count, Distinct, Form, Function, Measure, Per, Rate, Select, Share, form_of

_EXTREMES = ("highest", "peak", "largest", "biggest", "lowest", "smallest")


def output_of(clues: Clues) -> Select | None:
    """None for an ordinary question."""
    if clues.sentence.has("share"):
        return _share(clues)
    return _its_extreme(clues) or _rate(clues) or _average(clues) or _of_a_field(clues)


def _its_extreme(clues: Clues) -> Select | None:
    """After a mean or a sum of one column, "and the highest?"."""
    base, words = clues.base, [span.words for span in without(clues.sentence.spans, "and", "the")]
    if not (isinstance(base, Select) and base.form is Form.NUMBER and isinstance(base.measure, Aggregate)):
        return None
    if words not in (["highest"], ["lowest"]):
        return None
    return Select(measure=base.measure.but(function="max" if words == ["highest"] else "min"))


def _with_groups(measure: Measure, clues: Clues) -> Select:
    sentence, base = clues.sentence, clues.base
    if sentence.has("rank") and (
        clues.nouns
        or sentence.has("who", "which_one", "number", "offender")
        or (clues.earlier_entity and not sentence.has("it", "identifier", "row"))
    ):
        return tallies.ranking(clues, measure)
    is_for_each = "versus" in sentence.values("per") or (base and sentence.role(len(sentence.spans) - 1) == "per")
    if clues.nouns.groupings() or sentence.has("periodic", "split") or is_for_each:
        return tallies.breakdown(clues, measure)
    names = [name for item in sentence.wanted("identifier") for name in (item.span.value, *item.span.value.others)]
    if len(names) > 1 and any(word.plural for word in having(sentence.spans, "aggregate")):  # "averages for X and Y"
        return Select(group_by=(clues.scope_types[0],), measure=measure)
    is_an_edit = sentence.has("switch", "same") or not sentence.has("event", "noun", "identifier", "row")
    is_an_edit |= _only_names_another(measure, clues)
    if (
        isinstance(base, Select)
        and base.is_ranked
        and sentence.has("switch")
        and sentence.has("aggregate")
        and is_an_edit
    ):
        return base.but(measure=measure)  # "average instead"
    keeps_groups = form_of(base) is Form.TABLE and is_an_edit and not sentence.has("which")
    groups = tuple(c for c in base.group_by if c != getattr(measure, "per", None)) if base and keeps_groups else ()
    return Select(group_by=groups, measure=measure)


def _only_names_another(measure: Measure, clues: Clues) -> bool:
    """ "Now MER" and "MER rather than SNR" keep all else of a question about a level."""
    earlier = clues.base and clues.base.measure
    is_bare = not (
        clues.sentence.has(*INTENTS, "identifier", "it", "row", "event") or None in clues.sentence.values("those")
    )
    return isinstance(measure, Aggregate) and isinstance(earlier, Aggregate) and is_bare


def _share(clues: Clues) -> Select:
    sentence, nouns = clues.sentence, clues.nouns
    asking = sentence.first("share") or 0
    head = nouns.head(asking) or nouns.head()
    is_a_group = head in nouns.groupings() or (head is not None and sentence.led_by(head) in ("which", "rank"))
    of: Count | Distinct = clues.tally
    if head in nouns and not is_a_group:
        of = Distinct(nouns.take(head) or MODEM)
    elif head is None or is_a_group:
        earlier = clues.earlier_measure()
        earlier = earlier.of if isinstance(earlier, Share | Per | Rate) else earlier
        is_of_modems = sentence.has("everywhere") or not isinstance(earlier, Count | Distinct)
        is_of_modems |= isinstance(earlier, Distinct) and _is_place(earlier.column, clues) and sentence.has("it")
        of = earlier if isinstance(earlier, Count | Distinct) and not is_of_modems else Distinct(MODEM)
    return _with_groups(Share(of), clues)


def _rate(clues: Clues) -> Select | None:
    """ "T3s per modem" has a row for each modem; "worst nodes per modem" is a rate, so that the biggest doesn't win."""
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    per = next((i for i, span in enumerate(sentence.spans) if (span.role, span.value) == ("per", "ratio")), None)
    divisor = per + 1 if per is not None and nouns.get(per + 1) == MODEM else None
    places = [i for i, noun in nouns.items() if _is_place(noun, clues) and sentence.led_by(i) not in ("on", "in")]
    tallied_places = form_of(base) in (Form.RANKING, Form.TABLE) and base and _is_place(base.subject, clues)
    edits_them = tallied_places and not places and not sentence.has("split", "identifier", "row", "it")
    is_plain = sentence.values("aggregate") <= {"mean"} and nouns.amount() is None
    if not (sentence.has("rate") or (divisor is not None and is_plain and (places or edits_them))):
        return None
    nouns.take(divisor)
    if isinstance(base, Select) and edits_them and not sentence.has("rank"):
        output = base
    elif sentence.has("rank"):
        output = tallies.ranking(clues)
    else:
        subject = nouns.take(places[0]) if places else next(iter(clues.scope_types), None)  # "the T3 rate on X"
        output = Select(group_by=(subject,) if subject else (), measure=clues.tally)
    tally = output.measure.of if isinstance(output.measure, Rate) else output.measure
    if not _is_place(output.subject, clues) or not isinstance(tally, Count) or sentence.has("periodic"):
        raise declined(
            "A rate is events for each modem of a place. For others, say “average … per hour” or “percent of …”."
        )
    return output.but(measure=Rate(tally))


def _is_place(subject: str | None, clues: Clues) -> bool:
    return subject in clues.knowledge.entities and clues.knowledge.entities[subject].is_place


def _average(clues: Clues) -> Select | None:
    """Of tallies: "median faults per modem"."""
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    asking = sentence.first("aggregate")
    if asking is None or sentence.spans[asking].value == "sum" or nouns.amount() is not None:
        return None
    function: Function = sentence.spans[asking].value
    earlier = base.measure if base else None
    if isinstance(earlier, Aggregate) and not sentence.has("event", "logs", "lines"):
        return _with_groups(earlier.but(function=function), clues)
    per = nouns.take(nouns.divisor(asking)) or _implied_divisor(clues)
    head = nouns.head()
    is_counted = head in nouns and head not in nouns.groupings() and sentence.led_by(head or 0) not in ("which", "rank")
    of: Count | Distinct | Aggregate = clues.tally
    if is_counted and sentence.spans[head or 0].plural:
        of = Distinct(nouns.take(head) or MODEM)
    elif not sentence.has("event", "logs", "lines") and (inherited := clues.earlier_measure(per)):
        inherited = inherited.of if isinstance(inherited, Per | Rate | Share) else inherited
        of = inherited
    measure = Per(function, of, per)
    return Select(measure=measure) if sentence.has("periodic") and not nouns else _with_groups(measure, clues)


def _implied_divisor(clues: Clues) -> str:
    sentence, base = clues.sentence, clues.base
    if unit := next(filter(None, sentence.values("periodic")), None):
        return bucket(UNITS[unit])
    if base and isinstance(base.measure, Per):
        return base.measure.per
    if base and (per := (base.group_by[-1] if base.group_by else counted_column(base))):
        return per
    asked = sentence.text.rstrip("?. ")
    options = (f"per {clues.catalogue[column].label}" for column in (MODEM, "rpd", BY_DAY))
    raise unclear("For each what?", *(Choice(label=words, question=f"{asked} {words}") for words in options))


def _of_a_field(clues: Clues) -> Select | None:
    """Ranking by a field of numbers sums it, and "highest" takes its maximum. A level is averaged instead."""
    sentence, nouns = clues.sentence, clues.nouns
    if (index := nouns.amount()) is None:
        return None
    column = clues.catalogue[nouns[index]]
    usual: Function = column.spec.usual if column.spec else "sum"
    is_asked = sentence.has("aggregate", "count", "rank", "periodic") or nouns.groupings()
    is_of_many = any(nouns[i] == MODEM and sentence.spans[i].plural for i in nouns) or sentence.has("who")
    is_of_many |= bool(sentence.values("those") & {None, MODEM})
    if not is_asked and (is_of_line(column.key) or (is_of_many and column.key != CUSTOMER_MINUTES)):
        return None
    nouns.take(index)
    style, lead = (
        next(iter(sentence.values("rank")), None),
        sentence.spans[sentence.before(index, "the", "of", "single")],
    )
    is_least = style == "fewest" or (style == "worst" and column.spec is not None and column.spec.worst == "low")
    is_extreme = (lead.role == "rank" and lead.words in _EXTREMES) or (usual == "mean" and sentence.has("rank"))
    is_extreme &= not any(span.words in ("sum", "sums", "totals") for span in sentence.spans)
    function: Function = next(
        iter(sentence.values("aggregate")), ("min" if is_least else "max") if is_extreme else usual
    )
    measure = Aggregate(function, column.key)
    earlier = clues.base and clues.base.measure
    if (
        isinstance(earlier, Aggregate)
        and _only_names_another(measure, clues)
        and usual == "mean"
        and not getattr(clues.base, "is_ranked", False)
    ):
        measure = measure.but(function=earlier.function) if earlier.function != "sum" else measure
    if function in ("min", "max") and sentence.has("per") and nouns and list(nouns) == nouns.groupings():
        return tallies.breakdown(clues, measure)  # "the lowest MER on each node"
    is_ranked = sentence.has("rank") and (function == "sum" or (sentence.has("those") and clues.earlier_entity))
    output = tallies.ranking(clues, measure) if is_ranked else _with_groups(measure, clues)
    if output.is_ranked and usual == "mean" and output.subject != MODEM and not sentence.has("aggregate"):
        output = output.but(measure=Aggregate("mean", column.key))  # a place's level is the mean of its modems'
    return output.but(order="ascending") if output.is_ranked and is_least else output
