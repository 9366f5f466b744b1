"""Which lines a question about the plant's health is about."""

from datetime import datetime

from config.knowledge import MODEM
from tools.analysis.filters import filter_by_count, search_logs
from tools.diagnosis.periods import Period
from tools.query.model import LINES, LineFilter, Query, Scope
from tools.store.dataset import Dataset
from tools.store.statement import Selection

NODE = "rpd"


def about_faults(query: Query, data: Dataset) -> Query:
    """A question that names no events is about faults."""
    wanted = query.lines
    if wanted.kinds or wanted.severities or wanted.texts or wanted.event_ids or query.thresholds:
        return query
    return query.but(lines=wanted.but(kinds=data.knowledge.fault_kinds))


def as_modems_or_places(scope: Scope, data: Dataset) -> Scope:
    """An address or a CPE stands for its modem."""
    if scope.entity_type == MODEM or data.knowledge.entities[scope.entity_type].is_place:
        return scope
    modems = data.topology.related(scope.entity_type, scope.values, MODEM)
    if not modems:
        naming = Selection(dataset=data.name, scopes=(scope.but(excluded=False),))
        modems = data.tallies(naming, MODEM, LINES).keys() - {""}
    return scope.but(entity_type=MODEM, values=tuple(sorted(modems)))


def selection_of(query: Query, data: Dataset, *periods: Period) -> Selection:
    """The query's lines, in these periods if any are given."""
    selection = search_logs(Selection(dataset=query.dataset), query, data)
    selection = selection.but(lines=query.lines, windows=tuple(period.window for period in periods) or query.windows)
    return filter_by_count(selection, query, data) if query.thresholds else selection


def last_line_time(selection: Selection, data: Dataset) -> datetime | None:
    return next((line.time for line in data.lines(selection, 1, newest_first=True)), None)


def any_line(selection: Selection) -> Selection:
    return selection.but(lines=LineFilter(), any_of=())


def undated_lines(selection: Selection, data: Dataset) -> int:
    """The matching lines that no window can hold."""
    return data.totals(selection.but(windows=(), undated_only=True)).lines if data.coverage.has_undated else 0
