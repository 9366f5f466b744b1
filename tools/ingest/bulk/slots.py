"""The parts of a line that change from one event to the next: times, addresses and long ids."""

import re
from collections.abc import Callable
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tools.store.rows import milliseconds

ReadTime = Callable[[str], datetime | None]


class SlotType(IntEnum):
    TIME = 0
    MAC = 1
    IPV4 = 2
    ID = 3


class Slot(NamedTuple):
    type: SlotType
    start: int
    end: int


_DAY = r"\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]?\d(?:, \d{4} @| \d{4})? "
_PATTERNS = {
    SlotType.TIME: rf"(?:{_DAY})\d\d:\d\d:\d\d(?:\.\d{{1,9}})?(?:Z|[+-]\d\d:?\d\d)?",
    SlotType.MAC: r"[0-9a-fA-F]{2}(?::[0-9a-fA-F]{2}){5}",
    SlotType.IPV4: r"\d{1,3}(?:\.\d{1,3}){3}",
    SlotType.ID: r"[0-9a-f]{24,64}",
}
_SLOT = re.compile(rf"(?<![\w.:])(?:{'|'.join(f'({pattern})' for pattern in _PATTERNS.values())})(?![\w.]|:\w)")
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
# Addresses that may mean "unknown", "everyone" or "this host" are for the plain reader to judge.
_ORDINARY = {
    SlotType.MAC: f"^{_PATTERNS[SlotType.MAC]}$",
    SlotType.IPV4: rf"^{_OCTET}(?:\.{_OCTET}){{3}}$",
    SlotType.ID: f"^{_PATTERNS[SlotType.ID]}$",
}
_SPECIAL = {SlotType.MAC: r"(?i)^(?:00:00:00|ff:ff:ff)", SlotType.IPV4: r"^(?:0|127|169\.254|2[2-5]\d)\."}
_SECONDS = re.compile(r"\d\d:\d\d:(\d\d)(?:\.(\d{1,3})(\d*))?")
_DIGIT_ZERO = ord("0")


def slots_in(line: str) -> list[Slot]:
    return [Slot(SlotType(match.lastindex - 1), *match.span()) for match in _SLOT.finditer(line) if match.lastindex]


def stand_in(slot: Slot, line: str, number: int) -> str:
    """Another value of the same shape, unlike that of any other number."""
    text = line[slot.start : slot.end]
    if slot.type is SlotType.TIME:
        start, end = _seconds_in(text).span(1)
        return f"{text[:start]}{(int(text[start:end]) + 7 + number) % 60:02}{text[end:]}"
    if slot.type is SlotType.IPV4:
        return f"198.{18 + number}.113.209"
    if slot.type is SlotType.MAC:
        return f"5E:c7:9D:e3:b8:{16 + number:02x}"  # in mixed case, to tell it from its canonical spelling
    return f"{number:02x}{'7c5e9d1b' * 8}"[: len(text)]


def are_ordinary(slot_type: SlotType, values: pa.Array) -> np.ndarray:
    encoded = values.dictionary_encode()
    fit = pc.match_substring_regex(encoded.dictionary, _ORDINARY[slot_type])
    if special := _SPECIAL.get(slot_type):
        fit = pc.and_not(fit, pc.match_substring_regex(encoded.dictionary, special))
    ordinary: np.ndarray = fit.to_numpy(zero_copy_only=False)[encoded.indices.to_numpy()]
    return ordinary


def read_times(values: pa.Array, read: ReadTime) -> np.ndarray:
    """In milliseconds, or 0. Only the seconds are read here; `read` gets each distinct minute."""
    times = np.zeros(len(values), np.int64)
    shapes = pa.Array.from_buffers(
        pa.binary(), len(values), [None, values.buffers()[1], pa.py_buffer(_shapes(values))]
    ).dictionary_encode()
    codes = shapes.indices.to_numpy()
    for code, shape in enumerate(shapes.dictionary.to_pylist()):
        if seconds := _SECONDS.search(shape.decode(errors="replace")):
            chosen = np.flatnonzero(codes == code)
            text = np.frombuffer(values.take(chosen).buffers()[2], np.uint8, len(chosen) * len(shape))
            times[chosen] = _times_of_one_shape(text.reshape(-1, len(shape)).copy(), seconds, read)
    return times


def _shapes(values: pa.Array) -> bytes:
    shapes: bytes = values.buffers()[2].to_pybytes().translate(bytes.maketrans(b"123456789", b"0" * 9))
    return shapes


def _times_of_one_shape(text: np.ndarray, seconds: re.Match[str], read: ReadTime) -> np.ndarray:
    columns = [*range(*seconds.span(1)), *range(*seconds.span(2))]
    weights = np.array([10_000, 1000, 100, 10, 1][: len(columns)])
    into_minute = (text[:, columns] - _DIGIT_ZERO) @ weights
    text[:, [*columns, *range(*seconds.span(3))]] = _DIGIT_ZERO
    minutes = pa.FixedSizeBinaryArray.from_buffers(
        pa.binary(text.shape[1]), len(text), [None, pa.py_buffer(text)]
    ).dictionary_encode()
    known = [milliseconds(read(minute.decode(errors="replace"))) for minute in minutes.dictionary.to_pylist()]
    starts = np.array(known, np.int64)[minutes.indices.to_numpy()]
    return np.where((starts != 0) & (into_minute < 60_000), starts + into_minute, 0)


def _seconds_in(time: str) -> re.Match[str]:
    seconds = _SECONDS.search(time)
    assert seconds  # a time slot has them
    return seconds
