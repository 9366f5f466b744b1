"""Whether a series of readings is flat."""

from collections.abc import Sequence
from statistics import median

TOLERANCE = 0.05


def growth(readings: Sequence[float]) -> float:
    """The last third's median over the middle third's, less 1. The first third is left for caches to fill."""
    third = len(readings) // 3
    return median(readings[-third:]) / median(readings[-2 * third : -third]) - 1


def is_flat(readings: Sequence[float]) -> bool:
    return growth(readings) <= TOLERANCE
