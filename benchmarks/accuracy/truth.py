"""Expected answers, worked out from the simulator's own events. Shares no code with the product's query path.

A question set is a YAML list of threads. A thread is one question, or a list of them. Beside its words (`q`), each
question states in full what it means; `README.md` in this folder lists the keys.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import yaml

from tools.simulator.simulation import Simulation, log_line

ZONE = ZoneInfo("America/New_York")
NOW = datetime(2026, 11, 4, 13, 0, tzinfo=ZONE)  # a Wednesday; the clocks went back on the Sunday before
PLACES = ("rpd", "md_id", "pod", "cmts")
FAULTS = [
    *("t3_timeout", "t4_timeout", "sync_loss", "mdd_timeout", "partial_service", "lock_loss"),
    *("dhcp_failure", "tftp_failure", "registration_failure", "reboot", "battery"),
]
_FILTERS = {"cm_mac", *PLACES, "cpe_mac", "cpe_ip", "cm_ip", "kind", "severity", "text"}
_KEYS = {"q", "want", "of", "size", "distinct", "from", "to", "having", "per", "among", "topology", "not", *_FILTERS}
_KEYS |= {"against", "term", "only_reading"}
_FINDINGS = ("incidents", "card", "compare", "rate", "recurrence", "trend", "digest", "explain")

Spec = dict[str, Any]
Row = dict[str, Any]


@cache
def simulation() -> Simulation:
    return Simulation(end=NOW, modems=800, days=7, seed=11)


@cache
def _events() -> list[Row]:
    return [
        {
            **{place: getattr(event.modem.place_at(event.time), place) for place in PLACES},
            "cm_mac": event.modem.mac,
            "cm_ip": event.modem.ip,
            "cpe_mac": event.cpe and event.cpe.mac,
            "cpe_ip": event.cpe and event.cpe.ip,
            "kind": event.message.kind,
            "severity": event.message.severity,
            "text": log_line(event).lower(),
            "time": event.time,
            "day": event.time.astimezone(ZONE).replace(hour=0, minute=0, second=0, microsecond=0, fold=0).isoformat(),
            "hour": event.time.astimezone(ZONE).replace(minute=0, second=0, microsecond=0).isoformat(),
        }
        for event in simulation().events()
    ]


@cache
def _wiring() -> list[Row]:
    return [
        {place: getattr(modem.place_at(NOW), place) for place in PLACES}
        | {"cm_mac": modem.mac, "cm_ip": modem.ip, "cpe_mac": cpe.mac, "cpe_ip": cpe.ip}
        for modem in simulation().modems
        for cpe in modem.cpes
    ]


def _has(row: Row, key: str, wanted: str | list[str]) -> bool:
    values = wanted if isinstance(wanted, list) else [wanted]
    if key == "text":
        return any(value.lower() in row["text"] for value in values)
    return row[key] in (FAULTS if values == ["faults"] else values)


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    return time if time.tzinfo else time.replace(tzinfo=ZONE)


def _matching(rows: list[Row], spec: Spec) -> list[Row]:
    for key in _FILTERS & spec.keys():
        rows = [row for row in rows if _has(row, key, spec[key])]
    for key, unwanted in spec.get("not", {}).items():
        rows = [row for row in rows if not _has(row, key, unwanted)]
    if "from" in spec:
        rows = [row for row in rows if row["time"] >= _time(spec["from"])]
    if "to" in spec:
        rows = [row for row in rows if row["time"] < _time(spec["to"])]
    return rows


def _rows(spec: Spec) -> list[Row]:
    rows = _matching(_wiring() if spec.get("topology") else _events(), spec)
    if among := spec.get("among"):
        allowed = {row[among["of"]] for row in _rows(among)}
        rows = [row for row in rows if row[among["of"]] in allowed]
    per: str = spec.get("per") or spec.get("of", "")
    for condition in spec.get("having", []):
        tally = Counter(row[per] for row in _matching(rows, condition))
        rows = [row for row in rows if condition.get("min", 0) <= tally[row[per]] <= condition.get("max", 10**9)]
    return rows


def _reading(spec: Spec) -> dict[str, Any]:
    """Only how the question is read: what the tools then find has benchmarks of its own."""
    named = [spec[key] for key in (_FILTERS | {"term"}) & spec.keys() if spec[key] != "faults"]
    filters = [name for names in named for name in (names if isinstance(names, list) else [names])]
    edges = {"start": "from", "end": "to", "against": "against"}
    times = {name: _time(spec[key]).isoformat() for name, key in edges.items() if key in spec}
    return {"want": "reading", "view": spec["want"], "of": spec.get("of", ""), "filters": sorted(filters), **times}


def expected(spec: Spec) -> dict[str, Any]:
    """The expectation that `modembot eval` reads."""
    if unknown := spec.keys() - _KEYS:
        raise ValueError(f"{spec['q']!r}: unknown keys {sorted(unknown)}")
    want, of = spec["want"], spec.get("of", "")
    if want in ("decline", "unknown"):
        return {"want": want}
    if want in _FINDINGS or spec.get("only_reading"):
        return _reading(spec)
    rows = _rows(spec)
    if want == "logs":
        return {"want": want, "total": len(rows)}
    if want == "count":
        return {"want": want, "value": len({row[of] for row in rows}) if of else len(rows)}
    if "distinct" in spec:
        rows = list({(row[of], row[spec["distinct"]]): row for row in rows}.values())
    tally = Counter(row[of] for row in rows)
    if want == "list":
        return {"want": want, "of": of, "values": sorted(tally)}
    if want == "breakdown":
        return {"want": want, "of": of, "counts": dict(tally)}
    top = tally.most_common(spec.get("size", 10))
    tied_or_better = {name: count for name, count in tally.items() if count >= top[-1][1]}
    return {"want": want, "of": of, "size": len(top), "counts": tied_or_better}


def cases(path: Path, is_asked: Callable[[str], bool] = lambda thread: True) -> Iterator[dict[str, Any]]:
    for index, thread in enumerate(yaml.safe_load(path.read_text(encoding="utf-8"))):
        if is_asked(name := f"{path.stem}-{index}"):
            for spec in thread if isinstance(thread, list) else [thread]:
                yield {"question": spec["q"], "thread": name, "expect": expected(spec)}


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for case in cases(Path(name)):
            print(json.dumps(case))
