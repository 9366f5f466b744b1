"""Numbering a source's identical rows, so that they all stay while a second copy of the source adds none."""

from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

_SMALL_SPILL = 2**16


def fingerprint(context: str, raw: str) -> int:
    """Part of the stored format: it must never change."""
    return xxh3_64_intdigest(f"{context}\n{raw}".encode())


def fingerprints(identities: pa.Array) -> np.ndarray:
    """The same for many rows, each given as its context, a newline and its raw text."""
    return np.fromiter(map(xxh3_64_intdigest, identities.view(pa.binary()).to_pylist()), np.uint64, len(identities))


class _Spill(NamedTuple):
    first: int
    last: int
    has_undated: bool
    offset: int
    size: int


class OccurrenceCounter:
    """Keeps earlier batches on disk. Identical rows have the same time, so few batches ever need reading back."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._spills: list[_Spill] = []

    def numbered(self, rows: pa.Table) -> pa.Table:
        times, unsorted = rows["ts"].to_numpy(), rows["fingerprint"].to_numpy()
        order = np.argsort(unsorted, kind="stable")
        prints = unsorted[order]
        dated = times[times != 0]
        span = _Spill(int(dated.min(initial=2**62)), int(dated.max(initial=0)), len(dated) < len(times), 0, 0)
        counts = np.arange(1, len(prints) + 1) - np.searchsorted(prints, prints)
        for spill in self._spills:
            if (spill.first <= span.last and span.first <= spill.last) or (spill.has_undated and span.has_undated):
                earlier = self._read(spill)
                counts += np.searchsorted(earlier, prints, "right") - np.searchsorted(earlier, prints)
        self._keep(span, prints)
        occurrences = np.empty(len(prints), np.uint32)
        occurrences[order] = counts
        return rows.set_column(rows.schema.get_field_index("occurrence"), "occurrence", pa.array(occurrences))

    def _read(self, spill: _Spill) -> np.ndarray:
        self._scratch.seek(spill.offset)
        return np.frombuffer(self._scratch.read(spill.size), np.uint64)

    def _keep(self, span: _Spill, prints: np.ndarray) -> None:
        offset = self._scratch.seek(0, 2)
        if self._spills and self._spills[-1].size < _SMALL_SPILL:  # a live feed adds a few rows at a time
            last = self._spills.pop()
            offset, prints = last.offset, np.sort(np.concatenate([self._read(last), prints]))
            span = _Spill(
                min(span.first, last.first), max(span.last, last.last), span.has_undated or last.has_undated, 0, 0
            )
        self._scratch.seek(offset)
        self._spills.append(span._replace(offset=offset, size=self._scratch.write(prints.tobytes())))
