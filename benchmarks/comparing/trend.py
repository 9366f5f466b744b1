"""Backtests "which modems are getting worse?" against the ten worst modems of the last 24 hours.

python -m benchmarks.comparing.trend --seeds 101 110
"""

import argparse
from collections import Counter
from collections.abc import Iterable

from benchmarks.comparing.plants import DAY, NOW, AgeingPlant, load, scratch_service
from bot.service import Service
from tools.diagnosis.trend import getting_worse
from tools.query.model import Diagnose, Diagnosis

PICKS = 10
TREND, WORST = "Getting worse", "Yesterday's worst"


def backtest(service: Service, seeds: Iterable[int], *, modems: int, degrading: int) -> dict[str, Counter[str]]:
    """For each method, sums over its picks. What happens next comes from the simulator, not from the store."""
    scores: dict[str, Counter[str]] = {TREND: Counter(), WORST: Counter()}
    for seed in seeds:
        plant = AgeingPlant(seed=seed, modems=modems, degrading=degrading)
        data = load(plant, service, f"ageing-{seed}-{degrading}")
        week, yesterday, tomorrow = (
            plant.faults(data.knowledge.fault_kinds, NOW + start * DAY, NOW + end * DAY)
            for start, end in ((-7, 0), (-1, 0), (0, 1))
        )
        trend = getting_worse(Diagnose(name=Diagnosis.TREND, dataset=data.name), data, NOW)
        picks = {TREND: [s.name for s in trend.shifts[:PICKS]], WORST: [m for m, _ in yesterday.most_common(PICKS)]}
        for method, picked in picks.items():
            scores[method].update(
                picks=len(picked),
                degrading=len(plant.degrading.intersection(picked)),
                faults=sum(tomorrow[modem] for modem in picked),
                rose=sum(tomorrow[modem] >= max(3, 2 * week[modem] / 7) for modem in picked),
            )
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(101, 110), metavar=("FIRST", "LAST"))
    first, last = parser.parse_args().seeds
    print("| Plant | Method | Picks | Degrading | Doubled next day | Next day's faults, each |\n" + "|---" * 6 + "|")
    with scratch_service() as service:
        for plant, degrading in (("10 modems degrade", 10), ("None degrades", 0)):
            for method, score in backtest(service, range(first, last + 1), modems=1000, degrading=degrading).items():
                each = f"{score['faults'] / score['picks']:.1f}" if score["picks"] else "-"
                print(f"| {plant} | {method} | {score['picks']} | {score['degrading']} | {score['rose']} | {each} |")


if __name__ == "__main__":
    main()
