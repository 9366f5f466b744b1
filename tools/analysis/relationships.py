"""Questions about how the plant is wired."""

from collections import Counter
from collections.abc import Sequence

from config.knowledge import MODEM
from tools.analysis.result import Move, Result, ResultRow
from tools.query.model import Query, Scope, View
from tools.query.values import MAX_ROWS
from tools.store.dataset import Dataset
from tools.store.statement import Selection

_MOST_TRACED = 5


def find_entity_relationships(selection: Selection, query: Query, data: Dataset) -> Result:
    subject = query.subject or MODEM
    names = sorted(members(subject, query.scopes, data))
    result = Result(
        rows=[{subject: name} for name in names[:MAX_ROWS]],
        total=len(names),
        value=len(names) if query.view is View.COUNT else None,
    )
    start = query.scopes[0] if len(query.scopes) == 1 and not query.scopes[0].excluded else None
    if start and len(start.values) <= _MOST_TRACED and _is_below(start.entity_type, subject, data):
        result.rows = [_traced(subject, name, start, data) for name in names]
        result.moves = _moves(start, subject, data)
    return result


def members(entity_type: str, scopes: Sequence[Scope], data: Dataset) -> set[str]:
    """The entities of a type that are inside every scope now."""
    types = data.knowledge.entities
    if scopes and any(types[name].level is None for name in (entity_type, *(s.entity_type for s in scopes))):
        return data.tallies(Selection(dataset=data.name, scopes=tuple(scopes)), entity_type, "lines").keys() - {""}
    # Scopes meet at the modem when one of them is finer than what is asked for.
    meet_at_modem = len(scopes) > 1 and any(_is_below(scope.entity_type, entity_type, data) for scope in scopes)
    pivot = MODEM if meet_at_modem and types[entity_type].is_place else entity_type
    inside, outside = (
        [data.topology.related(s.entity_type, s.values, pivot) for s in scopes if s.excluded is excluded]
        for excluded in (False, True)
    )
    found = (set.intersection(*inside) if inside else set(data.names(pivot))).difference(*outside)
    return data.topology.related(pivot, found, entity_type)


def tally_members(subject: str, counted: str, scopes: Sequence[Scope], data: Dataset) -> dict[str, int]:
    """How many entities of one type each subject has now. Those that belong to none are under ''."""
    if not _is_below(counted, subject, data):
        return data.tallies(Selection(dataset=data.name, scopes=tuple(scopes)), subject, counted)
    names = members(counted, scopes, data)
    parents = data.topology.parents(counted, names, subject)
    return Counter(parents.get(name, "") for name in names)


def _is_below(lower: str, upper: str, data: Dataset) -> bool:
    low, high = (data.knowledge.entities[name].level for name in (lower, upper))
    return low is not None and high is not None and low < high


def _traced(subject: str, name: str, start: Scope, data: Dataset) -> ResultRow:
    """Says which of several starting points is in this one, or gives a single one's whole path."""
    if len(start.values) > 1:
        parents = data.topology.parents(start.entity_type, start.values, subject)
        return {
            subject: name,
            start.entity_type: ", ".join(child for child in start.values if parents.get(child) == name),
        }
    row: ResultRow = {subject: name}
    for above, spec in data.knowledge.entities.items():
        if above != subject and not spec.is_behind_modem and _is_below(start.entity_type, above, data):
            for parent in data.topology.related(start.entity_type, start.values, above):
                row[above] = parent
    return row


def _moves(start: Scope, subject: str, data: Dataset) -> list[Move]:
    child_type, children = start.entity_type, set(start.values)
    if data.knowledge.entities[child_type].is_behind_modem and data.knowledge.entities[subject].is_place:
        child_type, children = MODEM, data.topology.related(child_type, children, MODEM)
    return [
        Move(name=child, earlier_parent=parent, last_seen=seen)
        for child in sorted(children)
        for parent, seen in data.topology.history(child_type, child, subject)[1:2]
    ]
