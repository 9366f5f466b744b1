"""Questions about how the plant is wired."""

import pandas as pd

from config.knowledge import MODEM
from tools.analysis.outputs import count_values, tabulate
from tools.analysis.result import Move, Result
from tools.analysis.selection import Resolved
from tools.query.model import Is, Select
from tools.query.values import ResultRow
from tools.store.dataset import Dataset

_MOST_TRACED = 5


def find_entity_relationships(resolved: Resolved, query: Select, data: Dataset) -> Result:
    """From a few modems or addresses, it also gives the way up to what was asked for."""
    result = (tabulate if query.group_by else count_values)(resolved, query, data)
    subject, start = query.subject or MODEM, query.scopes[0] if len(query.scopes) == len(query.where) == 1 else None
    if not start or start.excluded or len(start.values) > _MOST_TRACED or len(query.group_by) > 1:
        return result
    if data.topology.is_below(start.column, subject):
        traced = [_traced(subject, str(row[subject]), start, data) | row for row in result.rows]
        frame = pd.DataFrame(traced, dtype=object) if traced else result.frame
        return Result(frame, result.total, result.value, moves=_moves(start, subject, data))
    return result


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
