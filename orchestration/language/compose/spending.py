"""Every word is spent or asked about. A word that could change the answer counts only if the query shows its mark."""

from collections.abc import Callable

from orchestration.language.compose.incidents import is_of_incidents
from orchestration.language.compose.readings import is_of_readings
from orchestration.language.compose.sentence import Sentence
from orchestration.language.problems import Choice, quote, reworded, unclear
from orchestration.language.roles import Role
from orchestration.language.spans import Span
from tools.query.keys import DURATION, END, KIND, SINCE, START, TIME, is_of_line, is_of_modem
from tools.query.model import (
    Aggregate,
    Count,
    Diagnose,
    Diagnosis,
    During,
    Form,
    Is,
    Per,
    Query,
    Rate,
    Select,
    Share,
    column_of,
    form_of,
    leaves,
)

_ALL_FAULTS = 10  # or more kinds, which were named by one word
# These are spent only by an edit that names them.
_CONDITIONS: tuple[Role, ...] = (
    *("identifier", "event", "trait", "time", "bounds", "ordering", "not", "except", "excluded"),
    *("noun", "number", "ordinal", "either_side", "against", "sample", "out", "leave"),
)


def _is_in_time_order(span: Span, query: Query) -> bool:
    is_by_time = any(column.startswith(TIME) for column in query.group_by)
    has_lines = form_of(query) is Form.LINES or (form_of(query) is Form.NUMBER and bool(query.limit))
    return (
        has_lines
        or SINCE in (*query.columns, getattr(query.measure, "column", ""))
        or (isinstance(query, Diagnose) and (span.role != "when" or bool(query.columns or query.limit)))
        or (span.role == "when" and is_by_time)
        or _is_now(span, query)
    )


def _is_of_a_spell(span: Span, query: Query) -> bool:
    is_asked_of = {START, END, DURATION, SINCE} & {*query.columns, getattr(query.measure, "column", "")}
    return bool(is_asked_of) or (span.role == "began" and is_of_incidents(query))


def _is_now(span: Span, query: Query) -> bool:
    """ "Its latest node", "its latest SNR"."""
    is_of_now = isinstance(query, Select) and (query.is_topology or (is_of_readings(query) and not query.windows))
    return span.role == "latest" and is_of_now


def _is_ranked(span: Span, query: Query) -> bool:
    is_extreme = isinstance(query.measure, Aggregate | Per) and query.measure.function in ("min", "max")
    if getattr(query.measure, "column", "") == SINCE:
        return span.value is None
    return is_extreme or isinstance(query, Diagnose) or form_of(query) is Form.RANKING


def _has_function(span: Span, query: Query) -> bool:
    measure = query.measure
    functions = {part.function for part in (measure, getattr(measure, "of", None)) if isinstance(part, Aggregate | Per)}
    if isinstance(measure, Rate | Count):
        functions = {"mean" if isinstance(measure, Rate) else "sum"}
    return span.value in functions


def _is_split(span: Span, query: Query) -> bool:
    is_per_line = span.value == "ratio" and isinstance(query.measure, Aggregate) and is_of_line(query.measure.column)
    return bool(query.group_by) or isinstance(query.measure, Per | Rate) or is_per_line


def _joins_several(span: Span, query: Query) -> bool:
    """ "A and B together" adds them up. "Rebooted together" asks for something else."""
    several = (p for p in leaves(*query.where) if isinstance(p, Is) and not p.excluded and len(p.values) > 1)
    is_a_sum = any(len(p.values) < _ALL_FAULTS or p.column != KIND for p in several) and form_of(query) is not Form.LIST
    return span.words != "together" or is_a_sum or isinstance(query.measure, Aggregate)


def _is_found(span: Span, query: Query) -> bool:
    if span.value in ("health", "incident", "incidents"):
        return True
    is_of_incidents_alone = form_of(query) is Diagnosis.INCIDENTS and span.value not in ("why", "earlier", "card")
    return isinstance(query, Diagnose) and not is_of_incidents_alone


def _says_by_what(span: Span, query: Query) -> bool:
    """The modems that were "hit on Saturday" are not all those that logged something then."""
    is_hit = (
        span.words in ("hit", "affected", "impacted", "affect")
        and isinstance(query, Select)
        and not isinstance(query.measure, Aggregate)
    )
    return (
        not is_hit
        or any(not (is_of_modem(column_of(p)) or isinstance(p, During)) for p in query.where)
        or is_of_incidents(query)
    )


def _is_of_the_present(span: Span, query: Query) -> bool:
    """A current node or level is no mean over last week."""
    is_a_fact = isinstance(query, Select) and not (query.lines or query.having or is_of_incidents(query))
    return not (span.words.startswith("current") and is_a_fact and query.windows)


_MARKS: dict[Role, Callable[[Span, Query], bool]] = {
    "latest": _is_in_time_order,
    "earliest": _is_in_time_order,
    "when": _is_in_time_order,
    "now": _is_of_the_present,
    "began": _is_of_a_spell,
    "ended": _is_of_a_spell,
    "rank": _is_ranked,
    "aggregate": _has_function,
    "share": lambda _, query: isinstance(query.measure, Share),
    "rate": lambda _, query: isinstance(query.measure, Rate),
    "context": lambda _, query: isinstance(query, Select) and bool(query.before or query.after),
    "periodic": _is_split,
    "split": _is_split,
    "per": _is_split,
    "lasting": lambda _, query: bool({SINCE, DURATION} & {*query.columns, getattr(query.measure, "column", "")}),
    "extreme": lambda _, query: getattr(query.measure, "column", "") in (DURATION, SINCE),
    "levels": lambda _, query: bool(query.columns) or form_of(query) is Diagnosis.CARD,
    "diagnose": _is_found,
    "more": lambda _, query: form_of(query) in (Form.LINES, Form.RANKING, Form.LIST) or isinstance(query, Diagnose),
    "affected": _says_by_what,
    "combined": _joins_several,
    "count": lambda _, query: form_of(query) not in (Form.LIST, Form.LINES),
}


def words_of_the_output(sentence: Sentence, query: Query) -> list[int]:
    asking: tuple[Role, ...] = ("count", "which", "who", "show", "lines", "export")
    return [
        index
        for index, span in enumerate(sentence.spans)
        if span.role in asking or (span.role in _MARKS and _MARKS[span.role](span, query))
    ]


def check_all_are_spent(sentence: Sentence, spent: set[int], query: Query) -> None:
    for index, span in enumerate(sentence.spans):
        is_lost = span.role in _MARKS and not _MARKS[span.role](span, query)
        if is_lost or (span.role in _CONDITIONS and index not in spent):
            words = quote(sentence.text, span)
            without = Choice(
                label=f"answer without {words}", question=reworded(sentence.text, span.start, span.end, "")
            )
            message = f"I can't see how {words} fits in, and I would rather ask than leave it out."
            raise unclear(message, *[without] * (span.role not in ("not", "except", "excluded"))).at(span)
