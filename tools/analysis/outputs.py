"""Tools that turn a selection into rows."""

from datetime import datetime
from zoneinfo import ZoneInfo

from config.knowledge import MODEM
from tools.analysis.relationships import members, tally_members
from tools.analysis.result import Result, ResultRow
from tools.query import LINES, MAX_ROWS, TIME_BUCKETS, Query
from tools.store.dataset import Dataset
from tools.store.statement import Selection

DEFAULT_ROWS = 10


def return_logs(selection: Selection, query: Query, data: Dataset) -> Result:
    matched = data.totals(selection)
    limit = min(DEFAULT_ROWS if query.limit is None else query.limit, MAX_ROWS, matched.lines)
    lines = data.lines(selection, limit, newest_first=query.order == "descending") if limit else []
    rows: list[ResultRow] = [
        {
            "time": line.time.astimezone(ZoneInfo(query.zone)).isoformat() if line.time else None,
            "severity": line.severity,
            "kind": line.kind,
            MODEM: line.cm_mac or None,
            "count": line.repeats,
            "message": line.message,
            "raw": line.raw,
        }
        for line in lines
    ]
    return Result(rows=rows, total=matched.lines, matched=matched)


def count_events(selection: Selection, query: Query, data: Dataset) -> Result:
    """Brings sample lines only when the query has a limit."""
    result = return_logs(selection, query.but(limit=query.limit or 0), data)
    assert result.matched
    result.value = result.matched.lines if query.measure == LINES else result.matched.events
    return result


def extract_entities(selection: Selection, query: Query, data: Dataset) -> Result:
    subject = query.subject or MODEM
    if data.knowledge.entities[subject].is_behind_modem and (query.lines.kinds or query.thresholds):
        modems = {str(row[MODEM]) for row in _ordered(MODEM, _tallies(selection, query.but(subject=MODEM), data))}
        names = sorted(data.topology.related(MODEM, modems, subject))
        return Result(rows=[{subject: name} for name in names[:MAX_ROWS]], total=len(names))
    return _table(subject, _tallies(selection, query, data), query)


def count_entities(selection: Selection, query: Query, data: Dataset) -> Result:
    result = extract_entities(selection, query.but(limit=None), data)
    result.value = result.total
    return result


def rank_entities(selection: Selection, query: Query, data: Dataset) -> Result:
    tallies = _tallies(selection, query, data)
    if query.order == "ascending" and query.entity_subject:
        tallies = dict.fromkeys(members(query.entity_subject, selection.every_scope, data), 0) | tallies
    return _table(query.subject or MODEM, tallies, query.but(limit=query.limit or DEFAULT_ROWS))


def break_down(selection: Selection, query: Query, data: Dataset) -> Result:
    subject = query.subject or MODEM
    result = _table(subject, _tallies(selection, query, data), query)
    if subject in TIME_BUCKETS:
        result.rows.sort(key=lambda row: datetime.fromisoformat(str(row["time"])))
    return result


def _tallies(selection: Selection, query: Query, data: Dataset) -> dict[str, int]:
    subject = query.subject or MODEM
    if query.is_topology:
        return tally_members(subject, query.measure, query.scopes, data)
    met = selection.qualified
    if not met or not query.entity_subject:
        return data.tallies(selection, subject, query.measure, query.zone)
    if subject == met.entity_type:
        tallies = data.tallies(selection, subject, query.measure) if selection.lines or selection.any_of else {}
        return {name: tallies.get(name, 0) for name in met.values}
    if selection.lines or selection.any_of:
        return data.tallies(selection, subject, query.measure)
    return tally_members(subject, met.entity_type, selection.every_scope, data)  # they may have logged nothing at all


def _ordered(column: str, tallies: dict[str, int], sign: int = -1) -> list[ResultRow]:
    ranked = sorted(tallies.items(), key=lambda item: (sign * item[1], item[0]))
    return [{column: name, "count": tally} for name, tally in ranked if name]


def _table(subject: str, tallies: dict[str, int], query: Query) -> Result:
    rows = _ordered("time" if subject in TIME_BUCKETS else subject, tallies, 1 if query.order == "ascending" else -1)
    limit = min(query.limit or MAX_ROWS, MAX_ROWS)
    kept, cut = rows[:limit], rows[limit:]
    if subject in TIME_BUCKETS:
        for row in kept:
            row["time"] = datetime.fromtimestamp(int(str(row["time"])), ZoneInfo(query.zone)).isoformat()
    return Result(
        rows=kept,
        total=len(rows),
        unattributed=tallies.get("", 0),
        tied_but_cut=sum(row["count"] == kept[-1]["count"] for row in cut),
    )
