"""What a simulation has besides its logs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """Each draws from a random stream of its own, so that none changes a seed's plant or its logged incidents."""

    inventory: bool = False
    channels: bool = False
    polled_days: int = 0  # the last ones. Polls bring stragglers, a stuck modem and bad homes with them
    silent_outages: int = 0
    open_outage: bool = False  # the last silent outage is still going on at the end
    firmware_bursts: int = 0

    def __post_init__(self) -> None:
        if self.silent_outages and not self.polled_days:
            raise ValueError("A silent outage shows only in polls. Set polled_days too.")


LOGS_ONLY = Options()
EVERYTHING = Options(
    inventory=True, channels=True, polled_days=1, silent_outages=2, open_outage=True, firmware_bursts=1
)
