"""What a dataset's polls carry, and how fresh they are. It reads only each modem's newest rows."""

from dataclasses import dataclass
from datetime import datetime

from tools.store.engine import Engine
from tools.store.readings import COUNTERS, LEVELS

_MEASURES = ("state", "mac_state", *LEVELS, *COUNTERS)
_MOST_MAC_STATES = 200


@dataclass(frozen=True)
class PollCoverage:
    last: datetime | None  # of modems
    measures: frozenset[str]  # that some poll has reported
    mac_states: tuple[str, ...]
    has_channels: bool
    last_of_rpds: datetime | None

    @property
    def newest(self) -> datetime | None:
        """Of modems or of RPDs."""
        return max(filter(None, (self.last, self.last_of_rpds)), default=None)


def poll_coverage_of(engine: Engine, dataset: str) -> PollCoverage:
    sql = f"""SELECT maxOrNull(ts), groupUniqArray({_MOST_MAC_STATES})(mac_state), max(channel != ''),
                     (SELECT maxOrNull(ts) FROM rpd_readings WHERE dataset = {{dataset:String}}),
                     {", ".join(f"count({measure})" for measure in _MEASURES)}
              FROM latest_readings WHERE dataset = {{dataset:String}}"""
    last, mac_states, has_channels, last_of_rpds, *counts = engine.read(sql, {"dataset": dataset})[0]
    measures = frozenset(measure for measure, count in zip(_MEASURES, counts, strict=True) if count)
    return PollCoverage(last, measures, tuple(sorted(mac_states)), bool(has_channels), last_of_rpds)
