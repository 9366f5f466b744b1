"""Questions worth asking of logs that have just arrived. Each is built on something that they hold."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from config.knowledge import MODEM
from orchestration.report.wording import Wording
from tools.profile.patterns import Patterns
from tools.profile.profile import Profile
from tools.store.dataset import Dataset

_MOST = 5


def first_questions(profile: Profile, patterns: Patterns | None, data: Dataset, zone: str) -> list[str]:
    knowledge, words = data.knowledge, Wording(data.catalogue)
    faults = [kind for kind in profile.kinds if kind in knowledge.fault_kinds]
    has_many_modems = profile.entities.get(MODEM, 0) > 1
    questions, last = [], f"show the latest {words.kind(faults[0]) if faults else 'lines'}"
    if patterns and patterns.bursts and has_many_modems:
        questions.append(f"what happened on {patterns.bursts[0].first.astimezone(ZoneInfo(zone)):%Y-%m-%d}?")
    if profile.worst_modem and has_many_modems:
        modem = profile.worst_modem[0]
        questions, last = [*questions, "top 5 modems by faults"], f"show the faults for {modem}"
        places = sorted((entity.level, name) for name, entity in knowledge.entities.items() if entity.is_place)
        for _, place in places:
            if len(data.names(place, 2)) > 1 and data.topology.parents(MODEM, [modem], place):
                questions.append(f"how many faults per {words.noun(place, 1)}?")
                break
    if len(profile.kinds) > 1:
        questions.append(f"how many {'faults' if len(faults) > 1 else 'events'} by kind?")
    if profile.first and profile.last and (span := profile.last - profile.first) > timedelta(hours=2):
        questions.append(f"how many {'faults' if faults else 'events'} per {'day' if span.days > 1 else 'hour'}?")
    if len(profile.severities) > 1:
        questions.append("how many events by severity?")
    return [*questions[: _MOST - 1], last]
