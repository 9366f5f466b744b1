"""Which faults point to which cause, and what to check next."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Cause = Literal[
    "outage",
    "upstream_noise",
    "downstream_impairment",
    "power",
    "provisioning",
    "drop_or_home",
    "shared_label",
    "unknown",
]

RECOVERY_KINDS = ("online", "recovery")
_TELLING = 0.5  # a kind with less weight than this supports a cause, but can't name one
_CLEAR_LEAD = 1.15


class Signature(NamedTuple):
    label: str
    next_check: str
    weights: Mapping[str, float] = {}  # how strongly each kind of fault points here
    stops_service: bool = False  # so silence afterwards is no sign of recovery
    is_silent: bool = False  # it goes on after its faults stop, until the modems are heard from


# Most serious first.
SIGNATURES: dict[Cause, Signature] = {
    "outage": Signature(
        "outage",
        "power, fibre and the uplink there, and whether maintenance was planned",
        {"sync_loss": 1, "t4_timeout": 1, "rpd_fault": 1, "ranging_failure": 0.5, "mdd_timeout": 0.3}
        | {"lock_loss": 0.2, "reboot": 0.2, "t3_timeout": 0.1},
        stops_service=True,
        is_silent=True,
    ),
    "power": Signature(
        "loss of mains power",
        "the utility's outage map, and how long the batteries in the plant's power supplies will last",
        {"battery": 5, "reboot": 0.3},
        is_silent=True,
    ),
    "provisioning": Signature(
        "provisioning failure",
        "the DHCP and TFTP servers, free addresses in the scope, and the latest change to config files",
        dict.fromkeys(("dhcp_failure", "tftp_failure", "registration_failure", "bpi_failure"), 1.0)
        | {"tod_failure": 0.7, "config_error": 0.7, "service_flow_failure": 0.7, "reboot": 0.1},
        stops_service=True,
    ),
    "upstream_noise": Signature(
        "upstream noise",
        "upstream SNR and the return spectrum for ingress, then each leg in turn",
        {"t3_timeout": 1, "t2_timeout": 1, "power_violation": 1, "ranging_failure": 0.7, "ucd_failure": 0.5}
        | {"partial_service": 0.4, "t4_timeout": 0.3},
    ),
    "downstream_impairment": Signature(
        "downstream impairment",
        "downstream power, MER and uncorrectable codewords by channel, and the latest change to the channel plan",
        {"lock_loss": 1, "ofdm_failure": 1, "mdd_timeout": 0.8, "partial_service": 0.4, "sync_loss": 0.4},
    ),
    "drop_or_home": Signature(
        "drop or in-home fault", "the modem's levels, then its drop, splitters, connectors and power supply"
    ),
    "shared_label": Signature(
        "burst of faults", "what changed for these modems just before, such as a firmware push or a new config file"
    ),
    "unknown": Signature(
        "faults of unclear cause", "the lines themselves, and whether maintenance or an upgrade was planned"
    ),
}
FAMILIES = tuple(cause for cause in SIGNATURES if cause not in ("drop_or_home", "shared_label"))


def family_of(kind: str) -> Cause:
    """Faults are searched a family at a time, so that two troubles in one area are told apart."""
    cause = max(FAMILIES, key=lambda cause: SIGNATURES[cause].weights.get(kind, 0))
    return cause if SIGNATURES[cause].weights.get(kind, 0) >= _TELLING else "unknown"


def likely_cause(amounts: Mapping[str, float]) -> Cause:
    """From how much of each kind of fault there was."""
    support = {
        cause: sum(amount * SIGNATURES[cause].weights.get(kind, 0) for kind, amount in amounts.items())
        for cause in FAMILIES
    }
    best, second, *_ = sorted(support, key=support.__getitem__, reverse=True)
    telling = sum(amount for kind, amount in amounts.items() if family_of(kind) == best)
    is_clear = support[best] > _CLEAR_LEAD * support[second] and telling >= 0.1 * sum(amounts.values())
    return best if is_clear else "unknown"
