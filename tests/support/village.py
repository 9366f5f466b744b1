"""A small plant whose lines are written from plain records, so that a test can work out any answer for itself."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

T3, RENEW = "No Ranging Response received - T3 time-out", "DHCP Renew - lease parameters time server modified"
START = datetime(2026, 10, 31, 20, tzinfo=UTC)  # a Saturday; New York's clocks go back that night
MODEMS = {
    f"02:00:00:cc:00:{number:02x}": {"rpd": rpd, "pod": pod, "label:Vendor": vendor}
    for number, (rpd, pod, vendor) in enumerate(
        [
            ("EAST1", "pod-a", "Arris"),
            ("EAST1", "pod-a", "ARRIS"),
            ("EAST1", "pod-a", "Hitron"),
            ("EAST2", "pod-a", "Hitron"),
            ("EAST2", "pod-a", ""),
            ("WEST1", "pod-b", "Arris"),
            ("WEST1", "pod-b", "Netgear"),  # it logs nothing, nor does the next
            ("WEST2", "pod-b", "Hitron"),
        ],
        start=1,
    )
}
# The text, with its kind, its pattern and the channels that it names.
MESSAGES = [
    (T3, "t3_timeout", T3, []),
    (RENEW, "dhcp_renew", RENEW, []),
    ("Lost MDD Timeout", "mdd_timeout", "Lost MDD Timeout", []),
    ("Moved to upstream channel 41", "other", "Moved to upstream channel <n>", ["41"]),
    ("Moved to upstream channel 9", "other", "Moved to upstream channel <n>", ["9"]),
]
CHANNEL_FIELDS = [({}, []), ({}, []), ({"UcId": "0x29"}, ["41"]), ({"DcIdList": "[ 43 42 ]"}, ["43", "42"])]


@dataclass(frozen=True, eq=False)
class Record:
    time: datetime | None
    values: dict[str, list[str]]  # by column
    line: str


def about(mac):
    known = {"cm_mac": mac, **MODEMS[mac]} if mac else {}
    return {column: [value] for column, value in known.items() if value}


def _record(number, random):
    time = START + timedelta(minutes=random.choice([number * 20, number * 20 - number % 3 * 19]), seconds=number % 2)
    mac = random.choice([*list(MODEMS)[:6], *list(MODEMS)[:2], ""])
    text, kind, pattern, channels = random.choice(MESSAGES)
    channel_fields, more_channels = random.choice(CHANNEL_FIELDS)
    fields = {
        "Logger": random.choice(["dhcp", "DHCP", "ranging", "fec", "", None]),
        "Errors": random.choice(["0", "5", "0x5", "5.0", "12", "-3", "2.5", "n/a", None, None]),
    }
    fields = {name: value for name, value in fields.items() if value is not None}
    severity = random.choice(["info", "error"])
    body = {"Severity": severity, "Message": text, "Seq": f"line{number}", **fields, **channel_fields}
    body |= {"CmMacAddress": mac} if mac else {}
    is_dated = number % 25 != 24
    line = f"{time.isoformat() if is_dated else '1970-01-01T00:00:00+00:00'} stdout F {json.dumps(body)}"
    values = {f"field:{name}": [value] for name, value in fields.items() if value} | about(mac)
    values |= {"kind": [kind], "severity": [severity], "message": [pattern], "raw": [line]}
    return Record(time if is_dated else None, values | {"field:channel": list({*channels, *more_channels})}, line)


_random = Random(7)
RECORDS = [_record(number, _random) for number in range(150)]
INVENTORY = ["MAC Address,Node,pod_name,Vendor", *(",".join([mac, *known.values()]) for mac, known in MODEMS.items())]


def village(operator):
    """Its dataset."""
    operator.ingest(INVENTORY)
    operator.ingest([record.line for record in RECORDS])
    return operator.service.dataset(operator.dataset)
