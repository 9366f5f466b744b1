"""Turns an episode into an incident: its cause, its evidence, and who has recovered."""

from datetime import datetime, timedelta
from functools import cached_property

import numpy as np

from config.knowledge import MODEM
from tools.diagnosis.baseline import run_starts
from tools.diagnosis.causes import RECOVERY_KINDS, SIGNATURES, cause_for_one_modem, family_of, likely_cause
from tools.diagnosis.detection import Episode, Observations
from tools.diagnosis.incident import SETTLING_TIME, WHOLE_PLANT, Incident, Symptom
from tools.diagnosis.observing import MARGIN, minute_of, time_of
from tools.query import LineFilter, Scope, Window
from tools.store import faults
from tools.store.dataset import Dataset
from tools.store.faults import Ints
from tools.store.statement import Selection

_FEWEST_NEIGHBOURS = 3
_MOST_NAMED = 1000  # modems in one statement
_NEVER = np.iinfo(np.int64).max


class Describer:
    def __init__(self, episodes: list[Episode], seen: Observations, data: Dataset, horizon: datetime) -> None:
        self._episodes, self._seen, self._plant, self._data, self._horizon = episodes, seen, seen.plant, data, horizon
        self._stops_service = np.array([SIGNATURES[family_of(kind)].stops_service for kind in seen.kinds])

    def incidents(self) -> list[Incident]:
        return [self._incident(episode) for episode in self._episodes]

    def _incident(self, episode: Episode) -> Incident:
        plant, hits, element = self._plant, episode.hits, episode.element
        firsts = np.flatnonzero(run_starts(hits.modem))
        modems, last_faults = hits.modem[firsts], np.maximum.reduceat(hits.minute, firsts)
        worst_first = np.argsort(-np.add.reduceat(hits.events, firsts), kind="stable")
        places = [place for place in (plant.above(element) if element else plant.around(modems))]
        neighbours = 0 if element else plant.size(places[0]) - 1
        symptoms, amounts = self._symptoms(episode)
        cause = likely_cause(amounts) if element else cause_for_one_modem(amounts, has_neighbours=self._has(neighbours))

        start, end = time_of(hits.minute.min()), time_of(hits.minute.max() + 1)
        usual_events = self._usual_events(episode, modems, end - start)
        recovered_at, is_heard = self._recoveries(modems, last_faults)
        has_recovered = recovered_at != _NEVER
        is_open = self._horizon - end < SETTLING_TIME and has_recovered.mean() < 0.9
        is_settled = last_faults < minute_of(self._horizon - SETTLING_TIME)
        last_kinds = hits.kind[np.append(firsts[1:], len(hits.kind)) - 1]
        may_be_down = SIGNATURES[cause].stops_service | self._stops_service[last_kinds]
        is_back = has_recovered | (is_settled & (is_heard | ~may_be_down) & (cause != "power"))
        if SIGNATURES[cause].is_silent:
            half_back = int(np.sort(recovered_at)[(len(modems) - 1) // 2])
            if half_back != _NEVER and time_of(half_back) < end + MARGIN:
                end = max(end, time_of(half_back))
            is_open |= is_back.mean() < 0.5 and self._horizon - end < MARGIN
        names = {plant.levels[p.level].entity_type: plant.levels[p.level].names[p.place] for p in places}
        return Incident(
            entity_type=plant.levels[element.level].entity_type if element else MODEM,
            entity=plant.levels[element.level].names[element.place] if element else plant.names(modems)[0],
            within={entity_type: name for entity_type, name in names.items() if entity_type != WHOLE_PLANT},
            cause=cause,
            start=start,
            end=end,
            modems=plant.names(modems[worst_first]),
            modems_total=plant.size(element) if element else 1,
            not_recovered=plant.names(modems[worst_first][~is_back[worst_first]]),
            is_open=bool(is_open),
            symptoms=symptoms,
            usual_events=usual_events,
            neighbours=neighbours,
            unplaced=plant.names(episode.unplaced),
        )

    def _has(self, neighbours: int) -> bool:
        return neighbours >= _FEWEST_NEIGHBOURS

    def _symptoms(self, episode: Episode) -> tuple[tuple[Symptom, ...], dict[str, float]]:
        """With an amount for each kind, in which a modem's repeats count for less than more modems do."""
        hits, symptoms, amounts = episode.hits, [], {}
        for index in np.unique(hits.kind).tolist():
            kind, rows = self._seen.kinds[index], hits.kind == index
            by_modem = np.add.reduceat(hits.events[rows], np.flatnonzero(run_starts(hits.modem[rows])))
            symptoms.append(Symptom(kind=kind, events=int(by_modem.sum()), modems=len(by_modem)))
            amounts[kind] = float(np.sqrt(by_modem).sum())
        return tuple(sorted(symptoms, key=lambda symptom: -symptom.events)), amounts

    def _usual_events(self, episode: Episode, modems: Ints, length: timedelta) -> float:
        hours = length / timedelta(hours=1)
        others = self._events_of_modem[modems].sum() - episode.hits.events.sum()
        return float(others / max(self._seen.known.total - hours, 1) * hours)

    @cached_property
    def _events_of_modem(self) -> np.ndarray:
        hits, history, size = self._seen.hits, self._seen.history, len(self._plant.macs)
        return np.bincount(hits.modem, hits.events, size) + np.bincount(history.modem, history.events, size)

    def _recoveries(self, modems: Ints, last_faults: Ints) -> tuple[Ints, np.ndarray]:
        """When each modem first reported a recovery after its last fault, and whether it has logged normally."""
        after = modems << 32 | last_faults

        def next_in(keys: Ints) -> Ints:
            found = np.append(keys, _NEVER)[np.searchsorted(keys, after)]
            return np.where(found >> 32 == modems, found & 0xFFFFFFFF, _NEVER)

        recoveries, everything = self._signs_of_health
        return next_in(recoveries), next_in(everything) != _NEVER

    @cached_property
    def _signs_of_health(self) -> tuple[Ints, Ints]:
        """Sorted keys of modem and minute: the recoveries, and those with the other healthy lines."""
        modems = np.unique(np.concatenate([episode.hits.modem for episode in self._episodes]))
        named = (Scope(entity_type=MODEM, values=self._plant.names(modems)),) if len(modems) <= _MOST_NAMED else ()
        since = time_of(min(episode.hits.minute.min() for episode in self._episodes))
        healthy = Selection(
            dataset=self._data.name,
            scopes=named,
            lines=LineFilter(without_kinds=(*self._seen.kinds, "other")),
            windows=(Window(start=since, end=self._horizon),),
        )
        macs, minutes, is_recovery = faults.signs_of_health(self._data, healthy, RECOVERY_KINDS)
        wanted = np.isin(macs, self._plant.macs[modems])
        keys = self._plant.index(macs[wanted]) << 32 | minutes[wanted]
        return np.sort(keys[is_recovery[wanted] == 1]), np.sort(keys)
