"""What went wrong, and where. The whole plant is always searched, so every scope tells the same story."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from config.knowledge import MODEM
from tools.diagnosis.causes import SIGNATURES
from tools.diagnosis.incident import Findings, Incident, LastSeen
from tools.diagnosis.periods import DAY, HOUR, Period
from tools.diagnosis.search.baseline import taken
from tools.diagnosis.search.describing import Describer
from tools.diagnosis.search.detection import Episode, Observations, episodes
from tools.diagnosis.search.observing import minute_of, observe, time_of
from tools.diagnosis.selections import as_modems_or_places
from tools.query.model import Query, Scope
from tools.query.values import FLEET, Window
from tools.store.dataset import Dataset
from tools.store.faults import Hits, Ints
from tools.store.statement import Selection

_LONGEST_SEARCH, _LONGEST_UPLOAD_SEARCH = 31 * DAY, 366 * DAY
_MODEM_LOOK_BACK = 7 * DAY
_TICK, _MINUTE = timedelta(milliseconds=1), timedelta(minutes=1)
_MOST_LOOKED_UP = 5  # modems whose last line is fetched
_CHRONIC_SHARE, _CHRONIC_HOURS = 0.5, 6


def find_incidents(query: Query, data: Dataset, now: datetime) -> Findings:
    """Those that touch the windows, and any that is still open when a window reaches now."""
    query = query.but(scopes=tuple(as_modems_or_places(scope, data) for scope in query.scopes))
    found = _search(query, data, now)
    if query.windows or not found.windows or data.name != FLEET:
        return found
    return _looking_further_back(found, query, data, now)


def _looking_further_back(found: Findings, query: Query, data: Dataset, now: datetime) -> Findings:
    """A week, for named modems. Searching it is costly, so only for one that had faults then and no incident since."""
    [searched] = found.windows
    assert searched.start and searched.end
    week = searched.but(start=searched.end - _MODEM_LOOK_BACK)
    earlier = Period(searched.end - _MODEM_LOOK_BACK, searched.start)
    hit = {modem for incident in found.incidents for modem in (*incident.modems, *incident.unplaced)}
    unexplained = tuple(modem for modem in _named_modems(query) if modem not in hit)
    if not unexplained or not earlier.length:
        return found
    their_faults = Selection(
        dataset=data.name,
        scopes=(Scope(entity_type=MODEM, values=unexplained),),
        lines=query.lines.but(kinds=query.lines.kinds or data.knowledge.fault_kinds),
        windows=(earlier.window,),
    )
    if data.totals(their_faults).events:
        return _search(query.but(windows=(week,)), data, now)
    return found if found.incidents else found.but(windows=(week,))


def _named_modems(query: Query) -> list[str]:
    return [name for s in query.scopes if s.entity_type == MODEM and not s.excluded for name in s.values]


def _search(query: Query, data: Dataset, now: datetime) -> Findings:
    if not data.coverage.first or not data.coverage.last:
        return Findings(windows=query.windows)
    logged = Period(data.coverage.first, data.coverage.last + _TICK)
    reads_ahead = logged.start > now or (data.name != FLEET and not query.windows)
    horizon = max(now + _TICK, logged.end) if reads_ahead else now + _TICK
    logged = logged.within(Period(logged.start, horizon))

    named = _named_modems(query)
    last_seen = tuple(_last_seen(name, data, horizon) for name in named) if len(named) <= _MOST_LOOKED_UP else ()
    asked = query.windows or (_default_window(logged, now, last_seen, is_upload=data.name != FLEET),)
    periods = [Period.of(window, *logged).within(logged) for window in asked]
    end = max(period.end for period in periods)
    earliest = end - (_LONGEST_SEARCH if data.name == FLEET else _LONGEST_UPLOAD_SEARCH)
    start = min(end, *(period.start for period in periods))
    query = query.but(windows=_from(earliest, asked) if start < earliest else asked)

    seen = observe(data, query.lines, max(start, earliest), end, horizon)
    in_scope = seen.plant.inside(query.scopes)
    relevant = [episode for episode in episodes(seen) if in_scope[_reach(episode, seen)].any()]
    incidents: list[Incident] = []
    nearby: list[Incident] = []
    for episode, incident in zip(relevant, Describer(relevant, seen, data, horizon).incidents(), strict=True):
        is_hit = in_scope[episode.hits.modem].any() or not set(named).isdisjoint(incident.unplaced)
        if not _is_asked_for(incident, query, now):
            continue
        if is_hit or _fell_silent(last_seen, incident):
            incidents.append(incident)
        elif episode.element and in_scope[seen.plant.members(episode.element)].any():
            nearby.append(incident)

    faults = _faults_asked_about(seen, in_scope, query)
    hours = np.arange(minute_of(max(start, earliest)) // 60, minute_of(end) // 60)
    return Findings(
        incidents=tuple(sorted(incidents, key=_seriousness)),
        nearby=tuple(sorted(nearby, key=_seriousness)),
        windows=query.windows,
        is_current=now - HOUR < end and any(not w.end or now <= w.end + _MINUTE for w in query.windows),
        is_cut_short=start < earliest,
        history=timedelta(hours=seen.known.total),
        silent_hours=int(_in_windows(np.setdiff1d(hours, seen.known.hours) * 60, query.windows).sum()),
        last_seen=last_seen,
        faults=tuple((seen.kinds[kind], events) for kind, events in _totals(faults.kind, faults)),
        faults_by_hour=_by_hour(faults, end, query.zone),
        faults_of_no_modem=_faults_of_no_modem(query, data, horizon) if seen.has_faults_of_no_modem else 0,
        chronic=tuple(modem for modem in _chronic(seen, faults) if all(i.entity != modem for i in incidents)),
    )


def _last_seen(modem: str, data: Dataset, horizon: datetime) -> LastSeen:
    scope = Scope(entity_type=MODEM, values=(modem,))
    its_lines = Selection(dataset=data.name, scopes=(scope,), windows=(Window(end=horizon),))
    for line in data.lines(its_lines, 1, newest_first=True):
        return LastSeen(modem=modem, time=line.time, kind=line.kind)
    return LastSeen(modem=modem)


def _default_window(logged: Period, now: datetime, last_seen: tuple[LastSeen, ...], *, is_upload: bool) -> Window:
    """The last day, and back to where a modem that was asked about fell silent. Of an upload, all of it."""
    last = time_of(minute_of(logged.end - _TICK) + 1)
    if is_upload:
        return Window(start=time_of(minute_of(logged.start)), end=last)
    end = now if logged.start <= now < last + DAY else last
    silences = (time_of(minute_of(seen.time)) - HOUR for seen in last_seen if seen.time)
    return Window(start=min([end - DAY, *silences]), end=end)


def _from(earliest: datetime, windows: tuple[Window, ...]) -> tuple[Window, ...]:
    kept = (window for window in windows if not window.end or window.end > earliest)
    return tuple(window.but(start=max(window.start or earliest, time_of(minute_of(earliest)))) for window in kept)


def _reach(episode: Episode, seen: Observations) -> Ints:
    """Every modem that an episode could have hurt: one that is cut off logs nothing."""
    return np.append(seen.plant.members(episode.element), episode.unplaced) if episode.element else episode.hits.modem


def _fell_silent(last_seen: tuple[LastSeen, ...], incident: Incident) -> bool:
    """In an outage, silence is a symptom too."""
    return incident.cause == "outage" and any(seen.time and seen.time < incident.start for seen in last_seen)


def _is_asked_for(incident: Incident, query: Query, now: datetime) -> bool:
    if query.lines.kinds and not any(symptom.kind in query.lines.kinds for symptom in incident.symptoms):
        return False
    for window in query.windows:
        start, end = window.start or incident.start, window.end or max(now, incident.end)
        if (incident.start < end and start < incident.end) or (incident.is_open and start <= now <= end + _MINUTE):
            return True
    return False


def _seriousness(incident: Incident) -> tuple[int, int, datetime, str]:
    """By modems affected, of which one without service counts as three with poor service."""
    weight = 3 if SIGNATURES[incident.cause].stops_service else 1
    events = sum(symptom.events for symptom in incident.symptoms)
    return -incident.modems_affected * weight, -events, incident.start, incident.entity


def _in_windows(minutes: Ints, windows: tuple[Window, ...]) -> np.ndarray:
    inside = np.zeros(len(minutes), bool)
    for window in windows:
        from_start = minutes >= minute_of(window.start) if window.start else True
        inside |= from_start & (minutes <= minute_of(window.end - _TICK) if window.end else True)
    return inside


def _faults_asked_about(seen: Observations, in_scope: np.ndarray, query: Query) -> Hits:
    is_wanted = np.isin(seen.kinds, query.lines.kinds or seen.kinds)
    hits = seen.hits
    return taken(hits, in_scope[hits.modem] & is_wanted[hits.kind] & _in_windows(hits.minute, query.windows))


def _totals(keys: Ints, faults: Hits) -> list[tuple[int, int]]:
    distinct, index = np.unique(keys, return_inverse=True)
    return list(zip(distinct.tolist(), np.bincount(index, faults.events).astype(int).tolist(), strict=True))


def _by_hour(faults: Hits, time: datetime, zone: str) -> tuple[tuple[int, int], ...]:
    past_the_hour = (time.astimezone(ZoneInfo(zone)).utcoffset() or timedelta()) // _MINUTE % 60
    return tuple(_totals((faults.minute - (faults.minute + past_the_hour) % 60) * 60, faults))


def _faults_of_no_modem(query: Query, data: Dataset, horizon: datetime) -> int:
    lines = query.lines.but(kinds=query.lines.kinds or data.knowledge.fault_kinds)
    windows = tuple(window.but(end=min(window.end or horizon, horizon)) for window in query.windows)
    scopes = (*query.scopes, Scope(entity_type=MODEM, values=("",)))
    return data.totals(Selection(dataset=data.name, scopes=scopes, lines=lines, windows=windows)).events


def _chronic(seen: Observations, faults: Hits) -> tuple[str, ...]:
    events = np.bincount(faults.modem, faults.events, len(seen.plant.macs))
    is_chronic = seen.active_hours(seen.hits) >= max(_CHRONIC_SHARE * seen.known.total, _CHRONIC_HOURS)
    modems = np.flatnonzero(is_chronic & (events > 0))
    return seen.plant.names(modems[np.argsort(-events[modems], kind="stable")])
