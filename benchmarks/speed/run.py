"""Measures modembot and its peers in one run, checks that their answers agree, and prints the ratios."""

import argparse
import multiprocessing
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, TypeVar

from benchmarks.speed import peers, product
from benchmarks.speed.plant import NOW, Plant
from orchestration.answer import Answer
from tools.simulator.polls import INTERVAL

T = TypeVar("T")
Call = Callable[..., Any]  # runs a function of `product` in its process

_ROUNDS, _SLOW_ROUNDS = 21, 5
_LOAD_SECONDS = 15
_MODEM, _RPD = "show the logs for {}", "how many faults on {} in the last 24 hours?"
_CPE, _HAPPENED = "which RPD is {} on?", "what happened in the last 24 hours?"
_OFFLINE, _LAST_OUTAGE = "who is offline?", "when was the last outage on {}?"
_TOP, _TOP_OF_DAY = "top 10 modems by T3s", "top 10 modems by faults in the last 24 hours"


class Figure(NamedTuple):
    work: str
    ours: str
    peer: str
    ratio: float
    target: float
    at_most: bool = False

    def __str__(self) -> str:
        is_met = self.ratio <= self.target if self.at_most else self.ratio >= self.target
        target = f"{'at most' if self.at_most else 'at least'} {self.target:g}"
        cells = (self.work, self.ours, self.peer, f"{self.ratio:.3g}", target, "met" if is_met else "**missed**")
        return f"| {' | '.join(cells)} |"


def _timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def _agree(work: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        sys.exit(f"{work}: modembot says {ours}, and its peer {theirs}.")


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def _ranking(answer: Answer) -> peers.Ranking:
    return [(str(row["cm_mac"]), int(row["count"] or 0)) for row in answer.rows]


@contextmanager
def _started(plant: Plant, *, afresh: bool) -> Iterator[Call]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:

        def call(function: Callable[..., T], *arguments: object, **options: object) -> T:
            return process.submit(function, *arguments, **options).result()

        call(product.start, plant.data_dir, afresh=afresh)
        yield call
        call(product.close)


class Bench:
    """One plant's measurements. `seconds` keeps them for the comparison of a small plant with a large one."""

    def __init__(self, plant: Plant, call: Call) -> None:
        self.seconds: dict[str, float] = {}
        self._plant, self._call = plant, call
        modems = plant.some_modems(400)
        self._macs, self._rpds = [m.mac for m in modems], [m.first_place.rpd for m in modems]
        self._addresses = [modem.cpes[0].ip for modem in reversed(modems)]

    def ingest(self) -> Iterator[Figure]:
        for work, path, name, peer, target in (
            ("Ingest of syslog", self._plant.syslog, "lnav", peers.lines_in_lnav, 0.7),
            ("Ingest of the Kibana CSV", self._plant.export, "pandas", peers.rows_in_pandas, 0.5),
        ):
            their_rows, theirs = _timed(peer, self._plant)
            rows, ours = self._call(product.ingest, path)
            self._call(product.wait_for_merges)
            _agree(work, rows, their_rows)
            self.seconds[work] = ours / rows
            yield Figure(work, f"{rows / ours:,.0f} lines/s", f"{name} {rows / theirs:,.0f}", theirs / ours, target)

    def questions(self) -> Iterator[Figure]:
        plant, slow = self._plant, [""] * _SLOW_ROUNDS
        by_rg = partial(peers.lines_of_modem, plant)
        yield self._race("One modem's lines", _MODEM, self._macs[:_ROUNDS], lambda a: a.total, "rg", by_rg, 5)
        by_pandas = partial(peers.lines_in_frame, peers.frame_of(plant))
        yield self._race(
            "The same", _MODEM, self._macs[-_SLOW_ROUNDS * 2 :], lambda a: a.total, "pandas", by_pandas, 100
        )
        del by_pandas
        yield self._race(
            "Top 10 modems by T3", _TOP, slow, _ranking, "rg, awk, sort", lambda _: peers.top_by_t3(plant), 10
        )
        faults, rpd = partial(peers.faults_on_rpd_in_a_day, plant), partial(peers.rpd_of_cpe, plant)
        yield self._race(
            "Faults on one RPD in 24 h", _RPD, self._rpds[:_ROUNDS], lambda a: a.value, "rg twice", faults, 10
        )
        addresses = self._addresses[:_ROUNDS]
        yield self._race("CPE IP to RPD", _CPE, addresses, lambda a: a.rows[0]["rpd"], "rg twice", rpd, 10)
        yield self._what_happened()

    def load_polls(self, newest: int) -> Figure:
        """The slowest of them, since each has to be stored before the next is due."""
        self._call(product.ingest, self._plant.syslog)
        self._call(product.ingest, self._plant.export)
        slowest = max(self._call(product.ingest, poll)[1] for poll in self._plant.polls[-newest:])
        self._call(product.wait_for_merges)
        interval = INTERVAL.total_seconds()
        return Figure(
            "One poll loads", f"{slowest:.1f} s", f"its interval {interval:.0f} s", slowest / interval, 0.1, True
        )

    def state_questions(self) -> Iterator[Figure]:
        def timed(question: str) -> tuple[Answer, float]:
            answers = [self._call(product.ask, question) for _ in range(_SLOW_ROUNDS)]
            _agree(question, answers[0][0].status, "answered")
            return answers[0][0], median(seconds for _, seconds in answers)

        (offline, ours), (_, happened) = timed(_OFFLINE), timed(_HAPPENED)
        _agree(_OFFLINE, {row["cm_mac"] for row in offline.rows}, set(self._plant.simulation.offline_at(NOW)))
        for work, seconds in (
            (f"Who is offline ({offline.total:,})", ours),
            ("The last outage on one RPD", timed(_LAST_OUTAGE.format(self._rpds[0]))[1]),
        ):
            yield Figure(work, _ms(seconds), f"what happened in 24 h {_ms(happened)}", seconds / happened, 1, True)

    def many_askers(self) -> Figure:
        kinds = ((_MODEM, self._macs), (_RPD, self._rpds), (_CPE, self._addresses))
        questions = [question.format(names[n]) for n in range(len(self._macs)) for question, names in kinds]
        one, many = (self._call(product.under_load, questions, self._macs, n, _LOAD_SECONDS) for n in (1, 20))
        _agree("Errors under load", one.errors + many.errors, 0)
        rates = [load.answers_a_second for load in (many, one)]
        work = "20 askers during live ingest"
        return Figure(work, f"{rates[0]:.0f} answers/s", f"one asker {rates[1]:.0f}", rates[0] / rates[1], 1)

    def _what_happened(self) -> Figure:
        """The peer can only rank, so its ranking is checked against ours, and ours must find every true incident."""
        rankings = [_timed(peers.top_by_faults_in_a_day, self._plant) for _ in range(_SLOW_ROUNDS)]
        ranked = [self._call(product.ask, _TOP_OF_DAY) for _ in range(_ROUNDS)]
        _agree(_TOP_OF_DAY, _ranking(ranked[0][0]), rankings[0][0])
        self.seconds[_TOP_OF_DAY] = median(seconds for _, seconds in ranked)
        answers = [self._call(product.ask, _HAPPENED) for _ in range(_SLOW_ROUNDS)]
        recent = {one.entity for one in self._plant.simulation.incidents if (NOW - one.end).days < 1}
        reported = {incident["entity"] for incident in answers[0][0].incidents}
        _agree(_HAPPENED, reported & recent, recent)
        work = f"What happened in 24 h ({len(recent)} true, {len(reported - recent)} false)"
        ours, theirs = (median(seconds for _, seconds in timed) for timed in (answers, rankings))
        self.seconds[_HAPPENED] = ours
        return Figure(work, _ms(ours), f"rg, awk, sort {_ms(theirs)}", theirs / ours, 1)

    def _race(
        self,
        work: str,
        question: str,
        names: Sequence[str],
        read: Callable[[Answer], object],
        peer_name: str,
        peer: Callable[[str], object],
        target: float,
    ) -> Figure:
        """The two take turns, so that both meet the same machine."""
        timings = []
        for name in names:
            expected, theirs = _timed(peer, name)
            answer, ours = self._call(product.ask, question.format(name))
            _agree(question.format(name), read(answer), expected)
            timings.append((ours, theirs))
        ours, theirs = map(median, zip(*timings, strict=True))
        self.seconds.setdefault(question, ours)
        return Figure(work, _ms(ours), f"{peer_name} {_ms(theirs)}", theirs / ours, target)


def _growth(small: dict[str, float], large: dict[str, float]) -> Iterator[Figure]:
    for work, key, target in (
        ("one modem's lines", _MODEM, 2),
        ("faults on one RPD in 24 h", _RPD, 2),
        ("top 10 modems in 24 h", _TOP_OF_DAY, 2),
        ("what happened in 24 h", _HAPPENED, 2),
        ("ingest of 100,000 lines", "Ingest of syslog", 1.25),
    ):
        before, after = (seconds[key] * (100_000 if key.startswith("Ingest") else 1) for seconds in (small, large))
        yield Figure(f"Growth: {work}", _ms(after), f"the small plant {_ms(before)}", after / before, target, True)


def _measure(plant: Plant, *, reuse: bool) -> dict[str, float]:
    plant.write()
    with _started(plant, afresh=not reuse) as call:
        bench = Bench(plant, call)
        _print_heading(f"{plant.modems:,} modems, {plant.days} days")
        for figures in ([] if reuse else bench.ingest(), bench.questions()):
            for figure in figures:
                print(figure, flush=True)
        print(bench.many_askers())
        _print_size(call)
    return bench.seconds


def _measure_polls(plant: Plant, newest: int, *, reuse: bool) -> None:
    plant.write()
    with _started(plant, afresh=not reuse) as call:
        bench = Bench(plant, call)
        _print_heading(f"{plant.modems:,} modems, {len(plant.polls[-newest:])} files of polls")
        if not reuse:
            print(bench.load_polls(newest), flush=True)
        print(*bench.state_questions(), sep="\n")
        _print_size(call)


def _print_heading(plant: str) -> None:
    print(f"\n{plant}\n\n| Work | modembot | Peer | Ratio | Target | |\n{'|---' * 6}|")


def _print_size(call: Call) -> None:
    gigabytes = call(product.peak_bytes) / 1e9
    print(Figure("Peak memory, in GB", f"{gigabytes:.2f}", "", gigabytes, 1.5, at_most=True))
    print(f"\n{call(product.stored_bytes) / 1e6:,.0f} MB on disk", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(".bench"), help="for the logs and stores: about 7 GB")
    parser.add_argument("--modems", type=int, default=200_000)
    parser.add_argument(
        "--days", type=int, nargs="*", default=[1, 23], help="a plant for each; growth is first to last"
    )
    parser.add_argument("--reuse", action="store_true", help="ask the stores of the last run, and ingest nothing")
    parser.add_argument("--polls", type=int, default=97, help="how many of a day's polls to load; 0 skips that plant")
    options = parser.parse_args()
    if options.days and (missing := [tool for tool in ("rg", "lnav") if not shutil.which(tool)]):
        sys.exit(f"Install {' and '.join(missing)} first. On Debian: apt install ripgrep lnav")
    measured = [_measure(Plant(options.folder, options.modems, days), reuse=options.reuse) for days in options.days]
    if len(measured) > 1 and not options.reuse:
        print("", *_growth(measured[0], measured[-1]), sep="\n")
    if options.polls:
        _measure_polls(Plant(options.folder, options.modems, 1, is_polled=True), options.polls, reuse=options.reuse)


if __name__ == "__main__":
    main()
