"""Finds the edges of a burst."""

import numpy as np

from tools.store.faults import Floats, Ints

HICCUP_MINUTES = 5  # one hiccup's faults spread this far

_RISES = 4.0 ** np.arange(1, 10)[:, None]
_UNLIKELY_LULL = 8.0  # a log likelihood ratio


def densest_stretch(minutes: Ints, weights: Floats, rate: float, longest_lull: int) -> tuple[int, int, float]:
    """The start, end and score of the unbroken stretch that is least likely at the usual weight a minute.

    For a given rise in the rate, a stretch's log likelihood ratio is a sum over its hits less a cost for its length,
    so the best one comes from a running minimum. Several rises are tried at once.
    """
    by_minute = np.bincount(minutes - minutes.min(), weights).astype(float)
    minutes, weights = np.flatnonzero(by_minute) + minutes.min(), by_minute[by_minute > 0]
    gain, cost = np.log(_RISES), (_RISES - 1) * rate
    while True:
        through = gain * np.cumsum(weights) - cost * (minutes - minutes[0])
        before = through - gain * weights
        scores = through - np.minimum.accumulate(before, axis=1) - cost * HICCUP_MINUTES
        rise, last = np.unravel_index(scores.argmax(), scores.shape)
        inside = slice(before[rise, : last + 1].argmin(), last + 1)
        minutes, weights, score = minutes[inside], weights[inside], float(scores[rise, last])

        # Two bursts and the calm between them may outscore either one, so the deepest dip is looked at.
        dips = np.maximum.accumulate(through[rise, inside])[:-1] - before[rise, inside][1:]
        dip = int(dips.argmax()) + 1 if len(dips) else 0
        peak = int(through[rise, inside][: max(dip, 1)].argmax())
        if minutes[dip] - minutes[peak] <= longest_lull or dips[dip - 1] < _UNLIKELY_LULL:
            return int(minutes[0]), int(minutes[-1]) + 1, score
        heavier = slice(peak + 1) if weights[: peak + 1].sum() >= weights[dip:].sum() else slice(dip, None)
        minutes, weights = minutes[heavier], weights[heavier]
