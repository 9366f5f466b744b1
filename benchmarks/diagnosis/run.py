"""Ingests simulated weeks, busy and quiet, and scores the incidents that are found in them."""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.diagnosis.scoring import END, Score, Verdict, score
from bot.service import Service
from config.knowledge import MODEM
from config.settings import Settings
from tools.simulator.options import LOGS_ONLY, Options
from tools.simulator.scenario import LEVELS, Scenario

_INCIDENTS_A_WEEK, _DAYS = 24, 7
_LEAST_RIGHT, _MOST_FALSE_A_DAY = 0.95, 0.1
_POLLED = Options(inventory=True, channels=True, polled_days=_DAYS)
_POLLED_BUSY = replace(_POLLED, silent_outages=8, open_outage=True, firmware_bursts=8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2001, help="of the first week; each further week takes the next")
    parser.add_argument("--weeks", type=int, default=9, help="how many busy weeks, and how many quiet ones")
    parser.add_argument("--modems", type=int, default=1500)
    parser.add_argument("--polls", action="store_true", help="add polls, labels, silent outages and firmware bursts")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each mistake")
    options = parser.parse_args()
    busy, quiet = Score(), Score()
    with tempfile.TemporaryDirectory() as scratch, Service(Settings(data_dir=Path(scratch, "data"))) as service:
        for week, seed in enumerate(range(options.seed, options.seed + 2 * options.weeks)):
            total, incidents = (quiet, 0) if week % 2 else (busy, _INCIDENTS_A_WEEK)
            extras = LOGS_ONLY if not options.polls else _POLLED_BUSY if incidents else _POLLED
            incidents //= 1 + options.polls  # to leave room for the others
            scenario = Scenario(
                end=END, seed=seed, incidents=incidents, modems=options.modems, days=_DAYS, options=extras
            )
            result = score(scenario, service, f"seed-{seed}", Path(scratch, str(seed)))
            total.verdicts += result.verdicts
            total.extra += result.extra
            if options.verbose:
                _print_mistakes(seed, result)
    _print_table(busy.verdicts)
    quiet_days = options.weeks * _DAYS
    print(f"\n{len(busy.extra)} other reports in the busy weeks; {len(quiet.extra)} in {quiet_days} quiet days")
    if impaired := [(v.found.channels, v.channel) for v in busy.verdicts if v.found and v.channel]:
        exact, unnamed = sum(named == (true,) for named, true in impaired), sum(not named for named, _ in impaired)
        print(f"Of {len(impaired)} impairments, {exact} named the right channel and {unnamed} named none")
    groups = filter(None, (busy.verdicts, *_unlogged(busy.verdicts).values()))
    right = min(sum(bool(verdict.found) for verdict in group) / len(group) for group in groups)
    sys.exit(right < _LEAST_RIGHT or len(quiet.extra) > _MOST_FALSE_A_DAY * quiet_days)


def _unlogged(verdicts: list[Verdict]) -> dict[str, list[Verdict]]:
    return {
        "silent outages": [verdict for verdict in verdicts if verdict.is_silent],
        "firmware bursts": [verdict for verdict in verdicts if verdict.planned.incident.cause == "shared_label"],
    }


def _print_table(verdicts: list[Verdict]) -> None:
    def row(title: str, group: list[Verdict]) -> None:
        if not group:
            return
        rights = zip(*((bool(v.found), v.has_right_cause, v.has_right_start) for v in group), strict=True)
        print(f"| {title} | {len(group)} | {' | '.join(f'{sum(right) / len(group):.1%}' for right in rights)} |")

    print("| Incidents | Number | Right element | And cause | And start within 20 min |\n|---|--:|--:|--:|--:|")
    row("all", verdicts)
    row("overlapping", [verdict for verdict in verdicts if verdict.planned.is_overlapping])
    row("faint", [verdict for verdict in verdicts if verdict.planned.is_faint])
    for title, group in _unlogged(verdicts).items():
        row(title, group)
    for name in (MODEM, *LEVELS, *sorted({verdict.planned.incident.cause for verdict in verdicts})):
        row(f"`{name}`", [v for v in verdicts if name in (v.planned.incident.entity_type, v.planned.incident.cause)])


def _print_mistakes(seed: int, result: Score) -> None:
    for verdict in result.verdicts:
        if not (verdict.has_right_cause and verdict.has_right_start):
            truth, found = verdict.planned.incident, verdict.found
            print(
                f"seed {seed}: {truth.cause} on {truth.entity}, {len(truth.modems)} modems, "
                f"{truth.start:%d %H:%M} to {truth.end:%H:%M}{', overlapping' * verdict.planned.is_overlapping}: "
                + (f"found as {found.cause} from {found.start:%H:%M}" if found else "missed")
            )
    for extra in result.extra:
        print(
            f"seed {seed}: also reported {extra.cause} on {extra.entity}, "
            f"{extra.modems_affected} of {extra.modems_total}, {extra.start:%d %H:%M} to {extra.end:%H:%M}"
        )


if __name__ == "__main__":
    main()
