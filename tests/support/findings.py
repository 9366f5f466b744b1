"""Small plants whose every line is written out by the test, and Queries about them."""

import json
from datetime import UTC, timedelta

from benchmarks.accuracy.truth import NOW, ZONE
from tests.support.small_plant import RENEW, T3
from tools.query.model import Diagnose, During, Is, of_kind
from tools.query.values import Window

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
MIDNIGHT = NOW.replace(hour=0)  # of Wednesday 4 November; Sunday had 25 hours
T3S = of_kind("t3_timeout")


def modem(node, number):
    return f"02:00:00:bb:{node:02x}:{number:02x}"


def registered(time, mac, rpd, **fields):
    body = {"Severity": "INFO", "Message": "Registration complete", "CmMacAddress": mac, "RpdName": rpd} | fields
    return f"{time.isoformat()} stdout F {json.dumps(body)}"


def nodes(time, *sizes):
    """NODE1, NODE2 and so on, with that many modems each."""
    return [registered(time, modem(node, n), f"NODE{node}") for node, size in enumerate(sizes, 1) for n in range(size)]


def logged(time, mac, count=1, text=T3):
    """A line a second."""
    times = (time.astimezone(UTC) + timedelta(seconds=second) for second in range(count))
    return [f"<130>{time.isoformat()} - CABLEMODEM[DOCSIS]: {text};CM-MAC={mac};CM-VER=3.1;" for time in times]


def routine(time, mac="02:00:00:bb:ff:ff", count=1):
    return logged(time, mac, count, RENEW)


def steady_feed(start, end):
    """Twelve routine lines in every hour."""
    hours = (end.astimezone(UTC) - start) // HOUR
    return [line for hour in range(hours) for line in routine(start.astimezone(UTC) + (hour + 0.5) * HOUR, count=12)]


def on(entity_type, *names):
    return (Is(entity_type, names),)


def between(start, end=None):
    return (Window(start=start, end=end),)


def finder(name, tool, report):
    """A function that runs a diagnosis's tool and its report for an operator, with the given parts of the query."""

    def answer(operator, now=NOW, *, scopes=(), lines=(), windows=(), having=(), **fields):
        where = (*scopes, *lines, *[During(windows)] * bool(windows), *having)
        query = Diagnose(where, name=name, zone=ZONE.key, dataset=operator.dataset, **fields)
        data = operator.service.dataset(operator.dataset)
        return report(query, tool(query, data, now), data)

    return answer


def section(answer, title):
    [lines] = [section.lines for section in answer.sections if section.title == title]
    return lines
