"""The objects of the DOCSIS MIBs that give a modem's state, levels and counters."""

from typing import NamedTuple

from config.knowledge import MODEM, MODEM_IP
from tools.store.readings import DOWNSTREAM, UPSTREAM

CMTS, OWN = "a CMTS", "the modem itself"

_IF, _IF3, _IF31 = "1.3.6.1.2.1.10.127.1", "1.3.6.1.4.1.4491.2.1.20.1", "1.3.6.1.4.1.4491.2.1.28.1"


class WalkedObject(NamedTuple):
    name: str
    oid: str
    agent: str  # a CMTS's index starts with the modem's id
    direction: str  # if the index has a channel
    column: str
    divisor: int = 10  # of a level


def _table(
    prefix: str, entry: str, agent: str, direction: str, **columns: tuple[int, str] | tuple[int, str, int]
) -> list[WalkedObject]:
    return [
        WalkedObject(prefix + name, f"{entry}.{column[0]}", agent, direction, *column[1:])
        for name, column in columns.items()
    ]


OBJECTS = [
    *_table(
        "docsIf3CmtsCmRegStatus",
        f"{_IF3}.3.1",
        CMTS,
        "",
        MacAddr=(2, MODEM),
        IPv4Addr=(5, MODEM_IP),
        Value=(6, "state"),
    ),
    *_table("docsIf31CmtsCmRegStatus", f"{_IF31}.3.1", CMTS, "", PartialSvcState=(9, "partial_service")),
    *_table(
        "docsIf3CmtsCmUsStatus",
        f"{_IF3}.4.1",
        CMTS,
        UPSTREAM,
        RxPower=(3, "us_rx_power"),
        SignalNoise=(4, "us_snr"),
        Unerroreds=(7, "unerroreds"),
        Correcteds=(8, "correcteds"),
        Uncorrectables=(9, "uncorrectables"),
    ),
    *_table(
        "docsIf31CmtsCmUsOfdmaChannel",
        f"{_IF31}.4.1",
        CMTS,
        UPSTREAM,
        RxPower=(1, "us_rx_power"),
        MeanRxMer=(2, "us_snr", 100),
    ),
    *_table(
        "docsIfCmtsCmStatus",
        f"{_IF}.3.3.1",
        CMTS,
        "",
        MacAddress=(2, MODEM),
        IpAddress=(3, MODEM_IP),
        RxPower=(6, "us_rx_power"),
        Value=(9, "state"),
        SignalNoise=(13, "us_snr"),
        ExtUnerroreds=(15, "unerroreds"),
        ExtCorrecteds=(16, "correcteds"),
        ExtUncorrectables=(17, "uncorrectables"),
    ),
    *_table("if", "1.3.6.1.2.1.2.2.1", OWN, "", PhysAddress=(6, MODEM)),
    *_table("docsIfDownChannel", f"{_IF}.1.1.1", OWN, DOWNSTREAM, Id=(1, "channel"), Power=(6, "ds_power")),
    # The 64-bit counters come later in a walk, and so replace the ones that wrap.
    *_table(
        "docsIfSigQ",
        f"{_IF}.1.4.1",
        OWN,
        DOWNSTREAM,
        Unerroreds=(2, "unerroreds"),
        Correcteds=(3, "correcteds"),
        Uncorrectables=(4, "uncorrectables"),
        SignalNoise=(5, "ds_mer"),
        ExtUnerroreds=(8, "unerroreds"),
        ExtCorrecteds=(9, "correcteds"),
        ExtUncorrectables=(10, "uncorrectables"),
    ),
    *_table("docsIf3SignalQualityExt", f"{_IF3}.24.1", OWN, DOWNSTREAM, RxMER=(1, "ds_mer")),
    *_table("docsIfUpChannel", f"{_IF}.1.2.1", OWN, UPSTREAM, Id=(1, "channel")),
    *_table("docsIfCmStatus", f"{_IF}.2.2.1", OWN, "", TxPower=(3, "us_tx_power")),
    *_table("docsIf3CmStatusUs", f"{_IF3}.2.1", OWN, UPSTREAM, TxPower=(1, "us_tx_power")),
]


def _numbered(states: str) -> dict[str, str]:
    return {number: name for number, name in (state.split(":") for state in states.split())}


NUMBERED_STATES = {
    "docsIf3CmtsCmRegStatusValue": _numbered(
        """1:other 2:initialRanging 4:rangingAutoAdjComplete 5:dhcpv4Complete 6:registrationComplete 8:operational
        9:bpiInit 10:startEae 11:startDhcpv4 12:startDhcpv6 13:dhcpv6Complete 14:startConfigFileDownload
        15:configFileDownloadComplete 16:startRegistration 17:forwardingDisabled 18:rfMuteAll"""
    ),
    "docsIfCmtsCmStatusValue": _numbered(
        """1:other 2:ranging 3:rangingAborted 4:rangingComplete 5:ipComplete 6:registrationComplete 7:accessDenied
        8:operational 9:registeredBPIInitializing"""
    ),
}
