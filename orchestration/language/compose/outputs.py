"""Chooses the form of the answer, and gives a bare number its meaning."""

from config.knowledge import MODEM
from orchestration.language.compose import arithmetic, findings, incidents, listings, readings, tallies
from orchestration.language.compose.clues import Clues
from orchestration.language.compose.nouns import Nouns
from orchestration.language.compose.sentence import Sentence
from orchestration.language.grammar.amounts import compared
from orchestration.language.problems import instead_of, quote, unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Pattern
from tools.query.catalogue import Catalogue
from tools.query.keys import MAC_STATE, OF_EVERY_LINE, STATE, TIME
from tools.query.model import Count, Diagnosis, Distinct, Form, Having, Query, Select, form_of
from tools.query.values import MAX_ROWS, NONE, SOME

_NOUN_BY_EVENT = Pattern("(?<! count) noun (on|in|for|identifier|time)* by (count|of|the)* event")
_BEFORE_A_LENGTH: tuple[Role, ...] = (
    *("rank", "extreme", "latest", "earliest", "show", "which", "switch", "only", "narrow", "filter", ""),
)
_AFTER_A_LENGTH: tuple[Role, ...] = ("rank", "latest", "earliest", "noun", "offender", "logs", "lines")


def read_output(
    sentence: Sentence, base: Query | None, scope_types: list[str], catalogue: Catalogue
) -> tuple[Query, list[int]]:
    """With the nouns, numbers and labels that it spent. The output's conditions mean nothing."""
    nouns = Nouns(sentence, scope_types, catalogue)
    clues, everyone = Clues(sentence, nouns, base, scope_types, catalogue), set(nouns.all)
    output = (
        incidents.output_of(clues)
        or readings.output_of(clues)
        or findings.output_of(clues)
        or arithmetic.output_of(clues)
        or _ordinary(clues)
    )
    if isinstance(output, Select):
        output = _with_columns(_as_table_if_better(output, sentence), clues)
    traces_a_path = form_of(output) is Form.LIST and not sentence.items("event") and len(scope_types) == 1
    unused = nouns.unused(output, traces_a_path=traces_a_path)
    output, numbers = _with_number(output, sentence, base)
    return output, [*(everyone - unused), *numbers]


def _ordinary(clues: Clues) -> Query:
    sentence, nouns = clues.sentence, clues.nouns
    is_grouped = bool(nouns.groupings())
    if sentence.has("context"):
        return listings.lines_around(clues)
    if sentence.has("rank") or (
        _NOUN_BY_EVENT.search(sentence.spans) and not is_grouped and not sentence.has("sorted")
    ):
        return tallies.ranking(clues)
    is_sorted = sentence.has("sorted") and (nouns or clues.earlier_entity)
    if is_grouped or sentence.has("split", "periodic", "per") or is_sorted:
        return tallies.breakdown(clues)
    return tallies.count(clues) if sentence.has("count") else listings.listing(clues)


def _as_table_if_better(output: Select, sentence: Sentence) -> Select:
    """ "Which kinds?" and "which days?" are of more use with a tally for each."""
    subject = output.subject or ""
    has_conditions = sentence.has_threshold or sentence.has("not")
    if output.form is Form.LIST and (subject in OF_EVERY_LINE or (subject.startswith(TIME) and not has_conditions)):
        return output.but(measure=Count())
    if output.form is Form.LIST and subject in (STATE, MAC_STATE):
        return output.but(measure=Distinct(MODEM))
    is_tallied_by_itself = isinstance(output.measure, Distinct) and output.measure.column in output.group_by
    return output.but(measure=Count()) if is_tallied_by_itself else output


def _with_columns(output: Select, clues: Clues) -> Select:
    """ "... with their node and address"."""
    if output.form not in (Form.LINES, Form.LIST, Form.RANKING):
        return output
    beside = (clues.nouns.take(index) or "" for index in clues.nouns.beside(output))
    columns = (*output.columns, *(column for column in beside if column not in output.group_by))
    return output.but(columns=tuple(dict.fromkeys(columns)))


def _with_number(output: Query, sentence: Sentence, base: Query | None) -> tuple[Query, list[int]]:
    """A bare number is a length ("top 5"), or a new threshold ("make it 12"). Otherwise it is asked about."""
    numbers = {
        index: 1 if span.value is None else span.value
        for index, span in enumerate(sentence.spans)
        if span.role == "number" or (span.role in ("one", "single") and sentence.role(index - 1) in ("rank", "latest"))
    }
    if not numbers or (sentence.has("single") and form_of(output) is Form.NUMBER and not sentence.has("number")):
        return output, []
    index, number = next(iter(numbers.items()))
    lead, follow = sentence.role(sentence.before(index, "the", "to", "it", "is")), sentence.role(index + 1)
    is_usable = isinstance(number, int) and 0 < number <= MAX_ROWS and len(set(numbers.values())) == 1
    if is_usable and lead == "sample" and form_of(output) is Form.NUMBER:
        return output.but(limit=number), [index - 1, index]
    is_length = lead in _BEFORE_A_LENGTH or follow in _AFTER_A_LENGTH
    if (
        is_usable
        and is_length
        and form_of(output) in (Form.RANKING, Form.LINES, Diagnosis.TREND, Diagnosis.INCIDENTS, Diagnosis.REPAIRS)
    ):
        if isinstance(output, Select) and (output.before or output.after):
            return output.but(before=output.before and number, after=output.after and number), list(numbers)
        return output.but(limit=number), list(numbers)
    thresholds = [h.bounds for h in (base.having if base else ()) if isinstance(h, Having)]
    bounded = [bounds for bounds in thresholds if bounds not in (SOME, NONE)]
    if is_usable and len(bounded) == 1 and None in (bounded[0].low, bounded[0].high) and follow != "event":
        comparisons = ("more_than", "fewer_than") if bounded[0].strict else ("at_least", "at_most")
        sentence.free_bounds, sentence.free_words = compared(comparisons[bounded[0].low is None], number), [index]
        return output, []
    if lead == "all":
        return output, [index]  # "all three" only says how many there were
    span = sentence.spans[index]
    wordings = [f"{words} {number}" for words in ("at least", "more than", "exactly") if follow in ("event", "times")]
    raise unclear(
        f"What does {quote(sentence.text, span)} mean here?", *(instead_of(sentence.text, span, w) for w in wordings)
    ).at(span)
