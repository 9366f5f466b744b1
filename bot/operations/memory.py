"""The part of `serve` that hands freed memory back to the system.

Left alone, the allocators keep for each thread the most that it has ever used, so the process creeps up for hours.
"""

import ctypes
import gc
import threading

import pyarrow as pa

_SECONDS_BETWEEN = 20


class MemoryTrimmer:
    def run(self, stop: threading.Event) -> None:
        while not stop.wait(_SECONDS_BETWEEN):
            trim()


def trim() -> None:
    gc.collect()  # a few objects in a cycle can hold large arrays, which the collector doesn't weigh
    pa.default_memory_pool().release_unused()
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # glibc only
        malloc_trim(0)
