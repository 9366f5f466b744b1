"""Four modems, few enough to work every answer out by eye. "Now" is Wednesday 2026-11-04 13:00 in New York.

| Modem | RPD                                  | T3s | T4s | Reboots |
|-------|--------------------------------------|-----|-----|---------|
| A     | NORTH1                               | 3   | 1   |         |
| B     | NORTH1                               | 1   |     | 1       |
| C     | NORTH1, then SOUTH1 from Nov 3 12:00 | 2   |     |         |
| D     | SOUTH1                               |     |     |         |
"""

import json

A, B, C, D = (f"02:00:00:aa:00:0{letter}" for letter in "abcd")
CPE, CPE_IP, CMTS = "06:00:00:cc:00:01", "100.64.9.1", "02:00:00:ff:00:01"

T3 = "<82000200> No Ranging Response received - T3 time-out"
T4 = "<82000400> Received Response to Broadcast Maintenance Request, But no Unicast Maintenance - T4 time out"
REBOOT = "<2436694044> Resetting the cable modem due to docsDevResetNow"
RENEW = "<68010600> DHCP Renew - lease parameters time server modified"


def syslog(time, modem, text=T3, priority=130, sender="-"):
    return f"<{priority}>{time}:00-05:00 {sender} CABLEMODEM[DOCSIS]: {text};CM-MAC={modem};CMTS-MAC={CMTS};CM-VER=3.1;"


def vcmts(time, **fields):
    return f"{time}:00-05:00 stdout F {json.dumps({'Severity': 'INFO', 'Message': 'State saved'} | fields)}"


SMALL_PLANT = [
    *(
        vcmts("2026-11-02T00:00", CmMacAddress=modem, CmIpAddress=f"10.9.0.{number}", RpdName=rpd, MdId=domain)
        for number, (modem, rpd, domain) in enumerate(
            [(A, "NORTH1", "0x10000"), (B, "NORTH1", "0x10000"), (C, "NORTH1", "0x10000"), (D, "SOUTH1", "0x20000")], 1
        )
    ),
    vcmts("2026-11-02T00:01", CmMacAddress=A, CpeMacAddress=CPE, CpeIpAddress=CPE_IP),
    vcmts("2026-11-03T12:00", CmMacAddress=C, RpdName="SOUTH1", MdId="0x20000"),
    syslog("2026-11-03T09:00", A),
    syslog("2026-11-03T23:00", A),
    syslog("2026-11-04T02:00", A),
    syslog("2026-11-04T02:05", A, T4),
    syslog("2026-11-04T08:00", B),
    syslog("2026-11-03T10:00", B, REBOOT),
    syslog("2026-11-03T11:59", C),
    syslog("2026-11-03T12:00", C),
    syslog("2026-11-04T12:30", D, RENEW, priority=133),
]
