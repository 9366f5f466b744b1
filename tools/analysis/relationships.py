"""Questions about how the plant is wired."""

from config.knowledge import MODEM
from tools.analysis.members import members
from tools.analysis.outputs import count_values, tabulate
from tools.analysis.presenting import frame_of
from tools.analysis.result import Move, Result
from tools.analysis.selection import Resolved
from tools.query.model import Is, Select
from tools.query.values import ResultRow
from tools.store.dataset import Dataset

_MOST_TRACED = 5


def find_entity_relationships(resolved: Resolved, query: Select, data: Dataset) -> Result:
    """From a few modems or addresses, it also gives the way up to what was asked for."""
    subject, start = query.subject or MODEM, query.scopes[0] if len(query.scopes) == len(query.where) == 1 else None
    is_one_list = len(query.group_by) <= 1 and not query.columns and not query.limit
    is_from_few = start and not start.excluded and len(start.values) <= _MOST_TRACED
    if not (start and is_one_list and is_from_few and data.topology.is_below(start.column, subject)):
        return (tabulate if query.group_by else count_values)(resolved, query, data)
    rows = [_traced(subject, name, start, data) for name in sorted(members(subject, [start], data))]
    frame = frame_of({name: [row[name] for row in rows] for name in (rows[0] if rows else [subject])})
    return Result(frame, len(rows), None if query.group_by else len(rows), moves=_moves(start, subject, data))


def _traced(subject: str, name: str, start: Is, data: Dataset) -> ResultRow:
    """Says which of several starting points is in this one, or gives a single one's whole path."""
    if len(start.values) > 1:
        parents = data.topology.parents(start.column, start.values, subject)
        return {
            subject: name,
            start.column: ", ".join(child for child in start.values if parents.get(child) == name),
        }
    row: ResultRow = {subject: name}
    for above, spec in data.knowledge.entities.items():
        if above != subject and not spec.is_behind_modem and data.topology.is_below(start.column, above):
            for parent in data.topology.related(start.column, start.values, above):
                row[above] = parent
    return row


def _moves(start: Is, subject: str, data: Dataset) -> list[Move]:
    child_type, children = start.column, set(start.values)
    if data.knowledge.entities[child_type].is_behind_modem and data.knowledge.entities[subject].is_place:
        child_type, children = MODEM, data.topology.related(child_type, children, MODEM)
    return [
        Move(name=child, earlier_parent=parent, last_seen=seen)
        for child in sorted(children)
        for parent, seen in data.topology.history(child_type, child, subject)[1:2]
    ]
