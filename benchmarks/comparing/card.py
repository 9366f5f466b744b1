"""Scores the modem card's verdict, an hour after each simulated incident.

python -m benchmarks.comparing.card --seeds 101 110
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from random import Random

from benchmarks.comparing.plants import NOW, load, scratch_service
from bot.service import Service
from config.knowledge import MODEM
from tools.diagnosis.card import modem_card
from tools.query.model import Diagnose, Diagnosis, Is
from tools.simulator.scenario import Scenario

HOME, PLANT, FAINT, NOTHING = "A fault in its home", "A plant incident", "A faint plant incident", "Nothing"
_SAID = {"small_group": "can't tell", "no_neighbours": "can't tell", "quiet": "ordinary"}
_COLUMNS = ("customer", "plant", "both", "can't tell", "ordinary")


def verdicts(service: Service, seeds: Iterable[int], *, modems: int, incidents: int) -> dict[str, Counter[str]]:
    """By what really hit the modem. Each incident gives one of its victims, and one modem that no incident touched."""
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in seeds:
        plant, random = Scenario(end=NOW, seed=seed, incidents=incidents, modems=modems), Random(seed)
        data = load(plant, service, f"card-{seed}")
        untouched = sorted({m.mac for m in plant.modems} - {m.mac for i in plant.incidents for m in i.modems})
        for planned in plant.planned:
            incident = planned.incident
            truth = HOME if incident.entity_type == MODEM else FAINT if planned.is_faint else PLANT
            for what, modem in ((truth, random.choice(incident.modems).mac), (NOTHING, random.choice(untouched))):
                query = Diagnose((Is(MODEM, (modem,)),), name=Diagnosis.CARD, dataset=data.name)
                verdict = modem_card(query, data, incident.end + timedelta(hours=1)).standing.verdict
                table[what][_SAID.get(verdict, verdict)] += 1
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(101, 110), metavar=("FIRST", "LAST"))
    first, last = parser.parse_args().seeds
    with scratch_service() as service:
        table = verdicts(service, range(first, last + 1), modems=1000, incidents=9)
    print(f"| What hit the modem | {' | '.join(_COLUMNS)} |\n" + "|---" * (1 + len(_COLUMNS)) + "|")
    for truth in (HOME, PLANT, FAINT, NOTHING):
        print(f"| {truth} | {' | '.join(str(table[truth][column]) for column in _COLUMNS)} |")


if __name__ == "__main__":
    main()
