"""How often "what do they have in common?" names something for a random group, and finds what was planted."""

import argparse
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.diagnosis.scoring import END
from bot.requests import IngestRequest
from bot.service import Service
from config.knowledge import MODEM
from config.settings import Settings
from tools.diagnosis.in_common import in_common
from tools.query.model import Diagnose, Diagnosis, Is
from tools.simulator.options import Options
from tools.simulator.scenario import Scenario

_SIZES = (3, 5, 10, 20, 50, 100, 300)
_PLANTED, _STRANGERS = 20, 10
_MOST_FALSE = 0.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=4001)
    parser.add_argument("--groups", type=int, default=350, help="how many random ones; a tenth as many are planted")
    options = parser.parse_args()
    extras, random = Options(inventory=True, channels=True), Random(options.seed)
    plant = Scenario(end=END, seed=options.seed, incidents=12, options=extras)
    with tempfile.TemporaryDirectory() as scratch, Service(Settings(data_dir=Path(scratch, "data"))) as service:
        plant.write(Path(scratch, "logs"))
        service.ingest(IngestRequest(paths=[Path(scratch, "logs")]))

        def named(modems: list[str]) -> list[str]:
            query = Diagnose((Is(MODEM, tuple(modems)),), name=Diagnosis.IN_COMMON)
            return [trait.value.lower() for trait in in_common(query, service.dataset(), END).traits]

        macs = [modem.mac for modem in plant.modems]
        false = sum(bool(named(random.sample(macs, _SIZES[n % len(_SIZES)]))) for n in range(options.groups))
        nodes = {modem.mac: modem.place_at(END).rpd for modem in plant.modems}
        firmwares = {mac: labels.firmware for mac, labels in plant.labels.items()}
        found, planted = 0, options.groups // 10
        for values in ((nodes, firmwares)[n % 2] for n in range(planted)):
            value = values[random.choice(macs)]
            having = [mac for mac in macs if values[mac] == value]
            group = random.sample(having, min(_PLANTED, len(having))) + random.sample(macs, _STRANGERS)
            found += named(group)[:1] == [value.lower()]
    print(f"Named something for {false} of {options.groups} random groups")
    print(f"Led with the planted node or firmware for {found} of {planted}")
    sys.exit(false > _MOST_FALSE * options.groups)


if __name__ == "__main__":
    main()
