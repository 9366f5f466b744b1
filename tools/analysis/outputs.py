"""Tools that turn a selection into rows."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from config.knowledge import MODEM
from tools.analysis.relationships import members, tally_members
from tools.analysis.result import Result, ResultRow
from tools.query.model import LINES, TIME_BUCKETS, Query
from tools.query.values import MAX_ROWS
from tools.store.dataset import Dataset
from tools.store.statement import Selection

DEFAULT_ROWS = 10


def return_logs(selection: Selection, query: Query, data: Dataset) -> Result:
    limit = min(DEFAULT_ROWS if query.limit is None else query.limit, MAX_ROWS)
    lines, matched = data.lines_and_totals(selection, limit, newest_first=query.order == "descending")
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
        modems = set(_tallies(selection, query.but(subject=MODEM), data)["name"].to_pylist()) - {""}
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
        silent = members(query.entity_subject, selection.every_scope, data).difference(tallies["name"].to_pylist())
        tallies = pa.concat_tables([tallies, _as_table(dict.fromkeys(silent, 0)).cast(tallies.schema)])
    return _table(query.subject or MODEM, tallies, query.but(limit=query.limit or DEFAULT_ROWS))


def break_down(selection: Selection, query: Query, data: Dataset) -> Result:
    subject = query.subject or MODEM
    result = _table(subject, _tallies(selection, query, data), query)
    if subject in TIME_BUCKETS:
        result.rows.sort(key=lambda row: datetime.fromisoformat(str(row["time"])))
    return result


def _tallies(selection: Selection, query: Query, data: Dataset) -> pa.Table:
    subject = query.subject or MODEM
    if query.is_topology:
        return _as_table(tally_members(subject, query.measure, query.scopes, data))
    met = selection.qualified
    if not met or not query.entity_subject:
        return data.tally_table(selection, subject, query.measure, query.zone)
    if subject == met.entity_type:
        tallies = data.tallies(selection, subject, query.measure) if selection.lines or selection.any_of else {}
        return _as_table({name: tallies.get(name, 0) for name in met.values})
    if selection.lines or selection.any_of:
        return data.tally_table(selection, subject, query.measure)
    # They may have logged nothing at all.
    return _as_table(tally_members(subject, met.entity_type, selection.every_scope, data))


def _as_table(tallies: dict[str, int]) -> pa.Table:
    return pa.table({"name": pa.array(tallies, pa.string()), "tally": pa.array(tallies.values(), pa.uint64())})


def _table(subject: str, tallies: pa.Table, query: Query) -> Result:
    """Only the rows that make the cut become Python objects: a fleet may have millions of modems."""
    has_name = pc.not_equal(tallies["name"], "")
    named = tallies.filter(has_name)
    order = [("tally", query.order), ("name", "ascending")]
    leading = pc.select_k_unstable(named, min(query.limit or MAX_ROWS, MAX_ROWS), order) if len(named) else []
    kept = named.take(pa.array(leading, pa.uint64())).sort_by(order)
    names, counts = kept.to_pydict().values()
    column = subject
    if subject in TIME_BUCKETS:
        column, names = "time", [datetime.fromtimestamp(int(name), ZoneInfo(query.zone)).isoformat() for name in names]
    at_the_cut = int((named["tally"].to_numpy() == counts[-1]).sum()) - counts.count(counts[-1]) if counts else 0
    return Result(
        rows=[{column: name, "count": count} for name, count in zip(names, counts, strict=True)],
        total=len(named),
        unattributed=sum(tallies["tally"].filter(pc.invert(has_name)).to_pylist()),
        tied_but_cut=at_the_cut,
    )
