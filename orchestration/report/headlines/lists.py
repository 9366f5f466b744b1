"""The headline of a list of modems, places or values, or of a count of them."""

from config.knowledge import MODEM
from orchestration.report.figures import among_those, name_of, value_of
from orchestration.report.phrases import code, listed, some_names
from orchestration.report.wording import Wording
from tools.analysis.result import Result
from tools.query.keys import FIELD, LABEL, MESSAGE, RAW, TIME, is_entity
from tools.query.model import Form, Having, Select, leaves
from tools.query.values import ResultRow

_MOST_TIMES_NAMED = 4


def list_headline(query: Select, result: Result, words: Wording, *, has_logs: bool) -> str:
    if len(query.group_by) > 1:
        pairs = f"combination{'s' * (result.total != 1)} of {listed(words.noun(key, 1) for key in query.group_by)}"
        among = f" among {words.events(query.lines)}" if query.lines else ""
        return _there_are(
            result.total, f"{result.total:,} {pairs}{among}{words.where(query.among)}{words.whose(query)}"
        )
    subject = query.subject
    assert subject
    if query.is_topology:
        return _what_there_is(query, subject, result, words, "the logs" if has_logs else "the polls")
    return _what_was_logged(query, subject, result, words)


def _what_was_logged(query: Select, subject: str, result: Result, words: Wording) -> str:
    appear = "appear" + "s" * (result.total == 1) + " in"
    is_text = subject in (MESSAGE, RAW) or (subject.startswith(FIELD) and not words.catalogue[subject].spec)
    what = f"{appear if is_text else 'had'} {words.events(query.lines)}" if query.lines else f"{appear} the logs"
    if query.having:
        is_their_own = all(leaf.per == subject for leaf in leaves(*query.having) if isinstance(leaf, Having))
        had = words.having(query.having) if is_their_own else words.whose(query).removeprefix(" on ")
        what = f"{what}{among_those(query, words)}" if query.lines else f"had {had}"
    where = words.where(query.among)
    if own := next((scope for scope in query.scopes if scope.column == subject and not scope.excluded), None):
        rest = words.where(query.without(own).among)
        if len(own.values) == 1:
            return f"{words.scope(own)}{rest}{',' * (',' in rest)} {_what_it_did(query, what, result, words)}"
        where = f" among {words.scope(own)}{rest}"
    where = where.replace(" for the ", " among the ") + "," * ("," in where)
    return f"{words.number_of(result.total, subject)}{where} {what}{_names(query, subject, result, words)}"


def _what_it_did(query: Select, what: str, result: Result, words: Wording) -> str:
    """Asked of a single modem or place, "which of them?" is a yes or a no."""
    if query.having or not query.lines:
        denied = what.replace("had", "did not have", 1) if what.startswith("had") else "does not appear in the logs"
        return what if result.total else denied
    if not result.total:
        return f"had no {words.events(query.lines)}"
    events = result.rows[0].get("count") if result.rows else None
    return f"had {events:,} {words.events(query.lines, events)}" if isinstance(events, int) else what


def _what_there_is(query: Select, subject: str, result: Result, words: Wording, source: str) -> str:
    total, names = result.total, _names(query, subject, result, words)
    found = words.number_of(total, subject)
    if not query.among:
        return f"{found} in {source}{names}" if is_entity(subject) else _there_are(total, found + names)
    if query.among != query.scopes:
        where = words.where(query.among).replace(" for the ", " among the ", 1).replace(" for the ", ", and among the ")
        return _there_are(total, f"{found}{where}{names}")
    start, is_one_scope = query.scopes[0], len(query.scopes) == 1 and not query.scopes[0].excluded
    if is_one_scope and len(start.values) == 1 and query.form is Form.LIST and total <= 1:
        is_itself = subject == start.column
        if subject.startswith(LABEL) or (is_itself and query.columns and total):
            columns = query.columns if is_itself else (subject, *query.columns)
            return f"{words.scope(start)} {_described(columns, result.rows[0] if total else {}, words)}"
        if subject == MODEM and query.columns and total:  # it was named by its IP or by a CPE
            [row] = result.rows
            return f"{name_of(subject, row[subject], words)} {_described(query.columns, row, words)}"
    if not is_entity(subject):
        return _there_are(total, f"{found}{words.where(query.among)}{names}")
    if not total:
        named = listed(words.scope(scope) for scope in query.scopes if not scope.excluded) or "the rest"
        return f"{source} link no {words.noun(subject, 1)} to {named}"
    if is_one_scope and subject == start.column:  # it was named in some other way, such as by its address
        is_named = query.form is Form.LIST and total == 1
        return f"that is {name_of(subject, result.rows[0][subject], words) if is_named else found + names}"
    types = words.catalogue.knowledge.entities
    level = types[subject].level
    if not is_one_scope or level is None:
        return f"{found}{words.where(query.among)}{names}"
    is_upward = (types[start.column].level or 0) < level
    if query.form is Form.LIST and total == 1:
        found, names = name_of(subject, result.rows[0][subject], words), ""
    one = len(start.values) == 1
    relation = "on" if types[subject].is_place else "the address of" if types[start.column].one_per_modem else "behind"
    verb = f"{'is' if one else 'are'} {relation}" if is_upward else "has" if one else "have"
    return f"{words.scope(start)} {verb} {found}{names}"


def _described(columns: tuple[str, ...], row: ResultRow, words: Wording) -> str:
    """Such as "is on RPD `X` and has Firmware `Y`"."""
    types = words.catalogue.knowledge.entities
    parts: dict[str, list[str]] = {"is on": [], "has": []}
    for column in columns:
        value = value_of(column, row, words)
        is_place = column in types and types[column].is_place
        told = f"no known {words.noun(column, 1)}" if value in (None, "") else name_of(column, value, words)
        parts["is on" if is_place else "has"].append(told)
    return ", and ".join(f"{verb} {listed(things)}" for verb, things in parts.items() if things)


def _names(query: Select, subject: str, result: Result, words: Wording) -> str:
    if query.form is not Form.LIST or not result.total:
        return ""
    values = [value_of(subject, row, words) for row in result.rows]
    if subject in (MESSAGE, RAW):  # too long for more than one
        return f": {code(values[0])}" if result.total == 1 else ""
    if subject.startswith(TIME):
        is_few = len(values) == result.total <= _MOST_TIMES_NAMED
        return f": {listed(name_of(subject, value, words) for value in values)}" if is_few else ""
    return ": " + some_names(values, result.total)


def _there_are(number: int, what: str) -> str:
    return f"there {'is' if number == 1 else 'are'} {what}"
