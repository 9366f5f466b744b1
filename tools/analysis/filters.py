"""Tools that narrow a selection. Only a threshold has to look at the logs to do so."""

from config.knowledge import MODEM, MODEM_IP
from tools.analysis.relationships import members, tally_members
from tools.query.model import EVENTS, LINES, Query, Scope, Threshold
from tools.severity import or_worse
from tools.store.dataset import Dataset
from tools.store.statement import Selection


def search_logs(selection: Selection, query: Query, data: Dataset) -> Selection:
    wanted = query.lines
    return selection.but(
        scopes=tuple(_follow_to_modem(scope, query, data) for scope in query.scopes),
        lines=selection.lines.but(texts=wanted.texts, any_text=wanted.any_text, without_texts=wanted.without_texts),
    )


def filter_by_time(selection: Selection, query: Query, data: Dataset) -> Selection:
    return selection.but(windows=query.windows)


def filter_by_severity(selection: Selection, query: Query, data: Dataset) -> Selection:
    lines = selection.lines.but(severities=query.lines.severities, without_severities=query.lines.without_severities)
    return selection.but(lines=lines)


def filter_by_kind(selection: Selection, query: Query, data: Dataset) -> Selection:
    wanted = query.lines.model_dump(include={"kinds", "without_kinds", "event_ids", "without_event_ids"})
    return selection.but(lines=selection.lines.but(**wanted))


def filter_by_count(selection: Selection, query: Query, data: Dataset) -> Selection:
    per = query.thresholds_per or MODEM
    tallies = [(threshold, _tally(threshold, per, selection, data)) for threshold in query.thresholds]
    candidates = {name for _, tally in tallies for name in tally if name}
    if not any(threshold.at_least for threshold in query.thresholds):
        candidates |= members(per, selection.scopes, data)  # one that logged nothing has "no T3s" too
    met = [name for name in candidates if all(_meets(threshold, tally.get(name, 0)) for threshold, tally in tallies)]
    asked_for = tuple(
        threshold.lines for threshold in query.thresholds if threshold.at_most != 0 and not threshold.windows
    )
    return selection.but(
        qualified=Scope(entity_type=per, values=tuple(sorted(met))),
        any_of=() if selection.lines else asked_for,
    )


def _tally(threshold: Threshold, per: str, selection: Selection, data: Dataset) -> dict[str, int]:
    windows = threshold.windows or selection.windows
    if threshold.measure not in (EVENTS, LINES) and not (threshold.lines or windows):
        return tally_members(per, threshold.measure, selection.scopes, data)
    its_lines = Selection(dataset=selection.dataset, scopes=selection.scopes, windows=windows, lines=threshold.lines)
    return data.tallies(its_lines, per, threshold.measure)


def _meets(threshold: Threshold, tally: int) -> bool:
    return tally >= threshold.at_least and (threshold.at_most is None or tally <= threshold.at_most)


def _follow_to_modem(scope: Scope, query: Query, data: Dataset) -> Scope:
    """A modem's IP stands for the modem. So does a CPE in a question about faults, as a CPE logs none itself."""
    about_faults = query.lines.kinds or query.thresholds or set(query.lines.severities) & set(or_worse("warning"))
    if scope.entity_type != MODEM_IP and not (
        about_faults and data.knowledge.entities[scope.entity_type].is_behind_modem
    ):
        return scope
    modems = data.topology.related(scope.entity_type, scope.values, MODEM)
    return scope.but(entity_type=MODEM, values=tuple(sorted(modems))) if modems else scope
