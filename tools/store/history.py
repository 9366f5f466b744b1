"""Tallies over time, for the modem card and for trends."""

from datetime import datetime
from typing import NamedTuple

from tools.store.dataset import Dataset
from tools.store.rows import milliseconds
from tools.store.statement import Selection

SLOT_SECONDS = 600
_SLOT = f"intDiv(toInt64(toUnixTimestamp64Milli(line.ts)), {SLOT_SECONDS * 1000})"


class Activity(NamedTuple):
    """What was logged of one kind in one slot. Slots are numbered from 1970."""

    slot: int
    kind: str
    place: str
    events: int
    first: datetime
    last: datetime


class Crowd(NamedTuple):
    modems: int
    events: int


class Shift(NamedTuple):
    name: str
    earlier: int
    recent: int


def activity(data: Dataset, selection: Selection, place_type: str | None) -> list[Activity]:
    """Oldest first. Meant for a single modem."""
    statement = data.statement(selection)
    place = statement.entity(place_type) if place_type else "''"
    sql = f"""SELECT {_SLOT} AS slot, line.kind, {place} AS place_name, sum(line.repeats), min(line.ts) AS first,
                     max(line.ts) {statement.source()} AND line.dated
              GROUP BY slot, line.kind, place_name ORDER BY first, line.kind"""
    return [Activity(*row) for row in data.read(sql, statement.values)]


def crowds(data: Dataset, selection: Selection, reach: int) -> dict[int, Crowd]:
    """For each slot, what was logged in it or within `reach` slots of it."""
    statement = data.statement(selection)
    offsets = f"range({statement.bind(-reach)}, {statement.bind(reach + 1)})"
    sql = f"""SELECT slot + arrayJoin({offsets}) AS near, uniqExact(modem_name), sum(events)
              FROM (SELECT {_SLOT} AS slot, line.modem AS modem_name, sum(line.repeats) AS events
                    {statement.source()} AND line.modem != '' GROUP BY slot, modem_name)
              GROUP BY near"""
    return {slot: Crowd(modems, events) for slot, modems, events in data.read(sql, statement.values)}


class ShiftTest(NamedTuple):
    """Compares the hours from `split` on with those before it."""

    split: datetime
    earlier_hours: int
    recent_hours: int
    sign: int  # 1 finds rises, and -1 falls
    least_sigmas: float
    least_factor: float


def shifts(data: Dataset, selection: Selection, subject: str, test: ShiftTest, limit: int) -> tuple[list[Shift], int]:
    """The largest shifts that pass the test, and how many do.

    An hour weighs the square root of its events, so that many bad hours outweigh one burst. The recent hours' weight is
    set against its mean and variance over every way of choosing that many hours.
    """
    statement = data.statement(selection)
    key, split = statement.key(subject, "UTC"), statement.bind(milliseconds(test.split))
    sql = f"""
        WITH {{recent_hours:Float64}} + {{earlier_hours:Float64}} AS hours, {{recent_hours:Float64}} / hours AS share
        SELECT name, sumIf(events, hour < 0) AS earlier, sumIf(events, hour >= 0) AS recent, count() OVER (),
               {{sign:Float64}} * (sumIf(sqrt(events), hour >= 0) - share * sum(sqrt(events))) AS excess
        FROM (SELECT toString({key}) AS name, floor((toUnixTimestamp64Milli(line.ts) - {split}) / 3600000) AS hour,
                     sum(line.repeats) AS events {statement.source()} GROUP BY name, hour)
        WHERE name != '' GROUP BY name
        HAVING excess > {{least_sigmas:Float64}}
                        * sqrt(share * (1 - share) * greatest(1, sum(events) - pow(sum(sqrt(events)), 2) / hours))
           AND pow(recent * (1 - share) / (earlier * share), {{sign:Float64}}) >= {{least_factor:Float64}}
        ORDER BY excess DESC, name LIMIT {statement.bind(limit)}"""
    numbers = {name: value for name, value in test._asdict().items() if name != "split"}
    rows = data.read(sql, statement.values | numbers)
    return [Shift(*row[:3]) for row in rows], rows[0][3] if rows else 0
