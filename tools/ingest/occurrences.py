"""Numbering a file's identical rows, so that they all stay while a second copy of the file adds none."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import IO, NamedTuple

import numpy as np

from tools.ingest.record import Record
from tools.store.rows import Row, milliseconds


def fingerprint(record: Record) -> int:
    """Part of the stored format: it must never change."""
    digest = hashlib.md5(f"{record.context}\n{record.raw}".encode(), usedforsecurity=False).digest()
    return int.from_bytes(digest[:8])


class _Spill(NamedTuple):
    first: int
    last: int
    offset: int
    size: int


class OccurrenceCounter:
    """Keeps earlier batches on disk. Identical rows have the same time, so few batches ever need reading back."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._spills: list[_Spill] = []

    def number(self, rows: Sequence[Row]) -> None:
        for group in ([row for row in rows if row.time], [row for row in rows if not row.time]):
            if group:
                self._number(group)

    def _number(self, rows: Sequence[Row]) -> None:
        fingerprints = np.sort(np.array([row.fingerprint for row in rows], np.uint64))
        times = [row.time for row in rows if row.time]
        first, last = milliseconds(min(times, default=None)), milliseconds(max(times, default=None))
        counts: Counter[int] = Counter()
        for spill in self._spills:
            if spill.first <= last and first <= spill.last:
                self._scratch.seek(spill.offset)
                earlier = np.frombuffer(self._scratch.read(spill.size), np.uint64)
                nearest = fingerprints[np.searchsorted(fingerprints, earlier) % len(fingerprints)]
                counts.update(earlier[nearest == earlier].tolist())
        for row in rows:
            counts[row.fingerprint] += 1
            row.occurrence = counts[row.fingerprint]
        end = self._scratch.seek(0, 2)
        self._spills.append(_Spill(first, last, end, self._scratch.write(fingerprints.tobytes())))
