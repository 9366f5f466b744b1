"""Kills the real command at seeded random moments, then counts what is stored for each modem."""

import gzip
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

_MODEMBOT = Path(sys.executable).with_name("modembot")
_PATIENCE = 600
_TEXT = "CABLEMODEM[DOCSIS]: <82000200> No Ranging Response received - T3 time-out"


@dataclass
class Trial:
    folder: Path
    seed: int
    longest_delay: float = 0.5  # seconds from the start of a batch to the kill
    kills: int = 0
    written: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._random = random.Random(self.seed)
        self._time = datetime(2026, 1, 1, tzinfo=UTC)
        self._logs = self.folder / "logs"
        self._logs.mkdir(parents=True)

    def ingest(self, kills: int, lines: int) -> None:
        """Each attempt is given one more file, and is killed a moment after it has begun a batch."""
        files: list[Path] = []
        while self.kills < kills:
            files.append(self._logs / f"{len(files)}.log")
            files[-1].write_bytes(self._lines(lines, undated=False))
            with self._start("ingest", *map(str, files[::-1][:2])) as process:
                self._kill(process)
        self._output("ingest", str(self._logs))

    def follow(self, kills: int, lines: int) -> None:
        """The log grows and is rotated, both while `serve` runs and while it is dead."""
        log = self._logs / "modems.log"
        for turn in range(kills):
            text = self._lines(lines, undated=True)
            cut = self._random.randrange(len(text) // 10, len(text))
            _append(log, text[:cut])
            with self._start("serve", "--no-slack") as process:
                if not turn or self._random.random() < 0.5:  # what is rotated before a first start is not followed
                    _wait(partial(self._is_caught_up, but_for=text[cut:].count(b"\n")))
                _append(log, text[cut:])
                self._random.choice((_rename, _copy_and_truncate, _compress, _leave))(log, turn)
                self._kill(process)
        with self._start("serve", "--no-slack") as process:
            try:
                _wait(self._is_caught_up)
            finally:
                process.terminate()

    def stored(self) -> Counter[str]:
        rows = json.loads(self._output("ask", "how many lines per modem?", "--json", "--planner", "rules"))["rows"]
        return Counter({row["cm_mac"]: row["count"] for row in rows})

    def _lines(self, count: int, *, undated: bool) -> bytes:
        """A tenth repeat the line before. They span months, so that a batch is several inserts."""
        lines: list[str] = []
        for _ in range(count):
            if not lines or self._random.random() > 0.1:
                self._time += timedelta(days=70) / count
                modem = f"02:00:00:00:00:{self._random.randrange(200):02x}"
                stamp = f"{self._time:%Y-%m-%dT%H:%M:%SZ}"
                if undated and lines and self._random.random() < 0.02:
                    stamp = "1970-01-01T00:00:09Z"
                line = f"<130>{stamp} - {_TEXT};CM-MAC={modem};\n"
            lines.append(line)
            self.written[modem] += 1
        self._time += timedelta(minutes=1)
        return "".join(lines).encode()

    def _kill(self, process: "subprocess.Popen[bytes]") -> None:
        before = self._batches_in_flight()
        try:
            _wait(lambda: process.poll() is not None or self._batches_in_flight() - before or self._is_caught_up())
            time.sleep(self._random.uniform(0, self.longest_delay))
        finally:
            process.kill()
        self.kills += process.wait() == -signal.SIGKILL

    def _is_caught_up(self, but_for: int = 0) -> bool:
        return sum(self._state("SELECT lines FROM feeds")) >= self.written.total() - but_for

    def _batches_in_flight(self) -> set[int]:
        return set(self._state("SELECT id FROM unsettled_batches"))

    def _state(self, sql: str) -> list[int]:
        try:
            with closing(sqlite3.connect(f"file:{self.folder}/data/state.db?mode=ro", uri=True)) as db:
                return [value for (value,) in db.execute(sql)]
        except sqlite3.OperationalError:  # it has not been made yet
            return []

    def _start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        command = [str(_MODEMBOT), *arguments, "--data-dir", str(self.folder / "data"), "--timezone", "UTC"]
        settings = {"MODEMBOT_FOLLOW": str(self._logs / "modems.log"), "MODEMBOT_PLANNER": "rules"}
        return subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def _output(self, *arguments: str) -> bytes:
        with self._start(*arguments) as process:
            output, _ = process.communicate()
        if process.returncode:
            raise RuntimeError(f"`modembot {arguments[0]}` failed in {self.folder}")
        return output


def _append(log: Path, text: bytes) -> None:
    with log.open("ab") as file:
        file.write(text)


def _rename(log: Path, turn: int) -> None:
    log.rename(f"{log}.{turn}")


def _copy_and_truncate(log: Path, turn: int) -> None:
    shutil.copy(log, f"{log}.{turn}")
    os.truncate(log, 0)


def _compress(log: Path, turn: int) -> None:
    Path(f"{log}.{turn}.gz").write_bytes(gzip.compress(log.read_bytes(), 1))
    log.unlink()


def _leave(log: Path, turn: int) -> None:
    pass


def _wait(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Nothing happened for {_PATIENCE} s")
        time.sleep(0.02)
