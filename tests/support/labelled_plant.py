"""The small plant, with an inventory and a virtual CMTS's requests. "Now" is Wednesday 2026-11-04 13:00 in New York.

| Modem | Vendor  | Tier        | Address     | correctedFec | Requests                     |
|-------|---------|-------------|-------------|--------------|------------------------------|
| A     | Arris   | Residential | 12 Alder St | 10, 30       | 7001flow: opened, completed  |
| B     | Arris   | Business    | 14 Alder St | 5            | 7002flow: opened             |
| C     | Hitron  | Residential | 3 Birch Ave |              |                              |
| D     | Netgear | Residential | 9 Cedar Way |              |                              |

B also had a T4 at 09:55 on Tuesday, five minutes before its reboot.
"""

from tests.support.small_plant import SMALL_PLANT, T4, A, B, C, D, syslog, vcmts

INVENTORY = [
    "MAC Address,Account,Address,Vendor,Service Tier",
    f"{A},8100200301,12 Alder St,Arris,Residential",
    f"{B},8100200302,14 Alder St,Arris,Business",
    f"{C},8100200303,3 Birch Ave,Hitron,Residential",
    f"{D},8100200304,9 Cedar Way,Netgear,Residential",
]


def _counters(time, modem, channel, corrected):
    fields = {"Logger": "core.Selector", "Role": "active", "UcId": channel, "correctedFec": corrected}
    return vcmts(time, Message="FEC counters read", CmMacAddress=modem, **fields)


def _request(time, modem, name, step, role="active"):
    return vcmts(time, Message=f"Flow {step}", CmMacAddress=modem, RequestId=name, Logger="core.Broker", Role=role)


LINES = [
    *SMALL_PLANT,
    syslog("2026-11-03T09:55", B, T4),
    _counters("2026-11-03T13:00", A, "0x29", "10"),
    _counters("2026-11-04T06:00", A, "0x29", "30"),
    _counters("2026-11-04T06:01", B, "0x2b", "5"),
    _request("2026-11-04T07:00", A, "7001flow", "opened"),
    _request("2026-11-04T07:01", A, "7001flow", "completed"),
    _request("2026-11-04T07:30", B, "7002flow", "opened", role="standby"),
]
