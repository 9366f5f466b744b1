"""What went wrong, and where. The whole plant is always searched, so every scope tells the same story."""

from datetime import datetime, timedelta
from math import inf

import numpy as np

from config.knowledge import MODEM
from tools.diagnosis.baseline import run_starts
from tools.diagnosis.causes import SIGNATURES
from tools.diagnosis.describing import Describer
from tools.diagnosis.detection import Episode, Observations, episodes
from tools.diagnosis.incident import Findings, Incident
from tools.diagnosis.observing import minute_of, observe, time_of
from tools.diagnosis.plant import Plant
from tools.query import FLEET, Query, Scope, Window
from tools.store.dataset import Dataset
from tools.store.statement import Selection

DEFAULT_LENGTH = timedelta(hours=24)
LONGEST_SEARCH = timedelta(days=31)
_LONGEST_UPLOAD_SEARCH = timedelta(days=366)
_TICK = timedelta(milliseconds=1)
_MOST_LOOKED_UP = 5  # modems whose last line is fetched
_CHRONIC_SHARE, _CHRONIC_HOURS = 0.5, 6


def find_incidents(query: Query, data: Dataset, now: datetime) -> Findings:
    if not data.coverage.first or not data.coverage.last:
        return Findings(windows=query.windows)
    scopes = tuple(_as_modems_or_places(scope, data) for scope in query.scopes)
    reads_ahead = data.coverage.first > now or (data.name != FLEET and not query.windows)
    horizon = (max(now, data.coverage.last) if reads_ahead else now) + _TICK
    asked_about = [name for s in scopes if s.entity_type == MODEM and not s.excluded for name in s.values]
    last_seen = {name: _last_seen(name, data, horizon) for name in asked_about[:_MOST_LOOKED_UP]}
    windows = query.windows or (_default_window(data, now, [time for time in last_seen.values() if time]),)

    end = min(max(window.end or horizon for window in windows), horizon, data.coverage.last + _TICK)
    start = max(min(window.start or data.coverage.first for window in windows), data.coverage.first)
    earliest = end - (LONGEST_SEARCH if data.name == FLEET else _LONGEST_UPLOAD_SEARCH)
    if is_cut_short := start < earliest:
        start = earliest
        kept = (window for window in windows if not window.end or window.end > start)
        windows = tuple(window.but(start=max(window.start or start, start)) for window in kept)
    seen = observe(data, query.lines, min(start, end), end, horizon)

    in_scope = _in_scope(scopes, seen.plant)
    reaches_now = any((w.start or now) <= now and (w.end or now) >= now - timedelta(minutes=1) for w in windows)
    relevant = [episode for episode in episodes(seen) if in_scope[_reach(episode, seen.plant)].any()]
    incidents = [
        incident
        for incident in sorted(Describer(relevant, seen, data, horizon).incidents(), key=_seriousness)
        if any(_overlaps(incident, window) for window in windows) or (incident.is_open and reaches_now)
        if not query.lines.kinds or any(symptom.kind in query.lines.kinds for symptom in incident.symptoms)
    ]
    is_hit = [not asked_about or not {*i.modems, *i.unplaced}.isdisjoint(asked_about) for i in incidents]
    counted = in_scope[seen.hits.modem] & _in_windows(seen, windows)
    if query.lines.kinds:
        counted &= np.isin(seen.kinds, query.lines.kinds)[seen.hits.kind]
    return Findings(
        incidents=tuple(incident for incident, hit in zip(incidents, is_hit, strict=True) if hit),
        nearby=tuple(incident for incident, hit in zip(incidents, is_hit, strict=True) if not hit),
        windows=windows,
        history=timedelta(hours=seen.known.total),
        is_cut_short=is_cut_short,
        faults=int(seen.hits.events[counted].sum()),
        chronic=_chronic(seen, counted, {incident.entity for incident in incidents}),
        last_seen=tuple(last_seen.items()),
    )


def _as_modems_or_places(scope: Scope, data: Dataset) -> Scope:
    if scope.entity_type == MODEM or data.knowledge.entities[scope.entity_type].is_place:
        return scope
    modems = data.topology.related(scope.entity_type, scope.values, MODEM)
    if not modems:
        naming = Selection(dataset=data.name, scopes=(scope.but(excluded=False),))
        modems = data.tallies(naming, MODEM, "lines").keys() - {""}
    return scope.but(entity_type=MODEM, values=tuple(sorted(modems)))


def _last_seen(modem: str, data: Dataset, horizon: datetime) -> datetime | None:
    scope = Scope(entity_type=MODEM, values=(modem,))
    lines = data.lines(
        Selection(dataset=data.name, scopes=(scope,), windows=(Window(end=horizon),)), 1, newest_first=True
    )
    return lines[0].time if lines else None


def _default_window(data: Dataset, now: datetime, last_seen: list[datetime]) -> Window:
    """The last day of the logs, and back to where a modem that was asked about fell silent. All of an upload."""
    assert data.coverage.first and data.coverage.last
    last = time_of(minute_of(data.coverage.last) + 1)
    if data.name != FLEET:
        return Window(start=time_of(minute_of(data.coverage.first)), end=last)
    end = now if last > now - DEFAULT_LENGTH and data.coverage.first <= now else last
    silences = (time_of(minute_of(time)) - timedelta(hours=1) for time in last_seen)
    return Window(start=min([end - DEFAULT_LENGTH, *silences]), end=end)


def _in_scope(scopes: tuple[Scope, ...], plant: Plant) -> np.ndarray:
    wanted = np.ones(len(plant.macs), bool)
    levels = {level.entity_type: level for level in plant.levels}
    for scope in scopes:
        if scope.entity_type == MODEM:
            named = np.isin(plant.macs, [int(mac.replace(":", ""), 16) for mac in scope.values])
        elif level := levels.get(scope.entity_type):
            named = np.isin(level.place_of, np.flatnonzero(np.isin(level.names, scope.values)))
        else:
            named = np.zeros_like(wanted)
        wanted &= named != scope.excluded
    return wanted


def _reach(episode: Episode, plant: Plant) -> np.ndarray:
    """Every modem that an episode could have hurt: one that is cut off logs nothing."""
    return np.append(plant.members(episode.element), episode.unplaced) if episode.element else episode.hits.modem[:1]


def _overlaps(incident: Incident, window: Window) -> bool:
    return (not window.end or incident.start < window.end) and (not window.start or incident.end > window.start)


def _in_windows(seen: Observations, windows: tuple[Window, ...]) -> np.ndarray:
    inside = np.zeros(len(seen.hits.minute), bool)
    for window in windows:
        start, end = (
            (window.start.timestamp() // 60 if window.start else 0),
            (window.end.timestamp() / 60 if window.end else inf),
        )
        inside |= (seen.hits.minute >= start) & (seen.hits.minute < end)
    return inside


def _seriousness(incident: Incident) -> tuple[float, int, datetime, str]:
    """By modems affected, of which one without service counts as three with poor service."""
    weight = 3 if SIGNATURES[incident.cause].stops_service else 1
    events = sum(symptom.events for symptom in incident.symptoms)
    is_shared = incident.entity_type != MODEM
    return -incident.modems_affected * (weight if is_shared else 1), -events, incident.start, incident.entity


def _chronic(seen: Observations, counted: np.ndarray, blamed: set[str]) -> tuple[str, ...]:
    hits, size = seen.hits, len(seen.plant.macs)
    hours = np.zeros(size, np.int64)
    np.maximum.at(hours, seen.history.modem, seen.history.hours)
    hours += np.bincount(hits.modem[run_starts(hits.modem, hits.minute // 60)], minlength=size)
    events = np.bincount(hits.modem[counted], hits.events[counted], size)
    modems = np.flatnonzero((hours >= max(_CHRONIC_SHARE * seen.known.total, _CHRONIC_HOURS)) & (events > 0))
    return tuple(
        mac for mac in seen.plant.names(modems[np.argsort(-events[modems], kind="stable")]) if mac not in blamed
    )
