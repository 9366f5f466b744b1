"""What a thread remembers: its last Query and the names in its last answer, never a transcript."""

from pydantic import BaseModel

from config.knowledge import Knowledge
from tools.analysis.result import Result
from tools.query import TIME_BUCKETS, Query, View


class Table(BaseModel):
    subject: str
    names: list[str]
    is_whole: bool


class Memory(BaseModel):
    query: Query
    table: Table | None = None  # the last one shown; it outlives a look at one of its rows, for "and #2?"
    focus: list[tuple[str, str]] = []  # the entity of each type that was last named or found, latest first
    # The filters of a later message that was asked back. A follow-up that repeats none of them may be leaning on it.
    unresolved: list[str] = []


def remember(earlier: Memory | None, query: Query, result: Result, knowledge: Knowledge) -> Memory:
    """`earlier` is None when the question started afresh."""
    memory = Memory(query=query, table=earlier and earlier.table, focus=earlier.focus if earlier else [])
    known_scopes = earlier.query.scopes if earlier else ()
    for scope in query.scopes:
        if not scope.excluded and scope not in known_scopes:
            _refocus(memory, scope.entity_type, list(scope.values))
    if query.subject:
        names = [str(row["time" if query.subject in TIME_BUCKETS else query.subject]) for row in result.rows]
        is_one_of_its_rows = (
            memory.table
            and len(names) == 1
            and query.scopes != known_scopes
            and (names[0] in memory.table.names or query.is_topology)
        )
        if not is_one_of_its_rows:
            is_whole = len(names) == result.total or query.view is View.RANK
            memory.table = Table(subject=query.subject, names=names, is_whole=is_whole)
        if query.subject in knowledge.entities:
            _refocus(memory, query.subject, names)
            if knowledge.entities[query.subject].is_behind_modem and len(names) == 1:
                memory.focus[:2] = memory.focus[1::-1]  # after "what is its IP?", "it" is still the modem
    return memory


def _refocus(memory: Memory, entity_type: str, names: list[str]) -> None:
    others = [entry for entry in memory.focus if entry[0] != entity_type]
    memory.focus = [(entity_type, names[0]), *others] if len(names) == 1 else others
