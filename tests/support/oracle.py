"""What a Select means, worked out over the village's records in plain Python. It shares no code with the tools."""

import re
import statistics
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import product
from zoneinfo import ZoneInfo

from tests.support.village import MODEMS, RECORDS, Record, about
from tools.query.keys import is_of_line, is_of_modem
from tools.query.model import (
    Aggregate,
    AllOf,
    AnyOf,
    Compare,
    Count,
    Distinct,
    During,
    Follows,
    Having,
    Is,
    Matches,
    MemberOf,
    Not,
    Per,
    Present,
    Select,
    Share,
    column_of,
    leaves,
)

ZONE = ZoneInfo("America/New_York")
FUNCTIONS = {"sum": sum, "min": min, "max": max, "mean": statistics.mean, "median": statistics.median}
SILENT = [Record(None, about(mac), "") for mac in MODEMS]  # each modem as it is with no line at hand


def number(text):
    try:
        return int(text, 16) if text.startswith("0x") else float(text)
    except ValueError:
        return None


def same(column, value):
    """One form for values that are equal."""
    amount = number(str(value)) if column.startswith("field:") else None
    return str(value).lower() if amount is None else float(amount)


def _time_value(time, column):
    local = time.astimezone(ZONE)
    if column in ("time:hour_of_day", "time:weekday"):
        return str(local.hour) if column == "time:hour_of_day" else local.strftime("%A")
    length, monday = timedelta(seconds=int(column[5:])), datetime(2024, 1, 1, tzinfo=ZONE)
    start = monday + (local - monday) // length * length  # by the clock
    return start.replace(fold=local.fold).isoformat()


@cache
def values(record, column):
    if column.startswith("time:"):
        return [_time_value(record.time, column).lower()] if record.time else []
    return [same(column, value) for value in record.values.get(column, [])]


def _is_time(predicate):
    return all(isinstance(p, During) or (column_of(p) or "").startswith("time:") for p in leaves(predicate))


def _per(predicate):
    pers = {getattr(leaf, "per", None) for leaf in leaves(predicate)}
    return pers.pop() if len(pers) == 1 else None


def _inside(context, where):
    has_time = any(isinstance(p, During) for p in where)
    return (*(p for p in context if not (has_time and isinstance(p, During))), *where)


def holds(predicate, record, context):
    """None when it takes a line to tell, and the record is a silent modem."""
    if (per := _per(predicate)) and not values(record, per):
        return False if record.line or is_of_modem(per) else None
    match predicate:
        case AllOf(parts) | AnyOf(parts):
            verdicts, deciding = [holds(part, record, context) for part in parts], isinstance(predicate, AnyOf)
            return deciding if deciding in verdicts else None if None in verdicts else not deciding
        case Not(part):
            verdict = holds(part, record, context)
            return None if verdict is None else not verdict and not (_is_time(part) and not record.time)
        case Having(per, measure, bounds):
            found = _tally_of(*values(record, per), per, measure, _inside(context, measure.where))
            return found is not None and found in bounds
        case MemberOf(select):
            if not record.line and not is_of_modem(select.subject):
                return None
            return any((value,) in ranked(select) for value in values(record, select.subject))
    if not record.line and not is_of_modem(column_of(predicate)):
        return None
    return bool(_leaf_holds(predicate, record, context))


@cache
def _tally_of(value, per, measure, where):
    return tally(measure, [row for row in matching(where) if value in values(row, per)])


def _leaf_holds(predicate, record, context):
    time, found = record.time, values(record, column_of(predicate) or "cm_mac")
    match predicate:
        case Is(column, wanted, excluded):
            is_among = any(same(column, value) in found for value in wanted)
            return (not is_among and (found or ":" not in column)) if excluded else is_among
        case Present():
            return found
        case Compare(_, bounds):
            return any(number(str(value)) is not None and float(value) in bounds for value in found)
        case Matches(text, column, is_regex):
            return any(re.search(text if is_regex else re.escape(text), v, re.I) for v in record.values.get(column, []))
        case During(windows):
            return time and any((w.start or time) <= time and (not w.end or time < w.end) for w in windows)
        case Follows(other, within, reverse):
            own = [row for row in matching(_inside(context, other)) if found and values(row, "cm_mac") == found]
            gaps = [(row.time - time if reverse else time - row.time) for row in own if row.time and time]
            return any(timedelta() < gap <= (within or gap) for gap in gaps)


@cache
def matching(where):
    context = Select(where).context
    return [record for record in RECORDS if all(holds(p, record, context) for p in where)]


def _known(where):
    context = Select(where).context
    return [modem for modem in SILENT if all(_is_time(p) or holds(p, modem, context) for p in where)]


def _asked_for(predicate):
    if isinstance(predicate, AllOf | AnyOf):
        return [where for part in predicate.parts for where in _asked_for(part)]
    is_wanted = isinstance(predicate, Having) and (
        predicate.bounds.high != 0 or isinstance(predicate.measure, Aggregate)
    )
    return [predicate.measure.where] if is_wanted and not Select(predicate.measure.where).windows else []


def _names_lines(query):
    return query.lines or any(isinstance(p, MemberOf) and is_of_line(p.select.subject) for p in leaves(*query.context))


def lines(query):
    """With only Havings to go by, they are the lines that those count."""
    measure = query.measure.of if isinstance(query.measure, Per) else query.measure
    only_havings = not _names_lines(query) and all(isinstance(leaf, Having) for leaf in leaves(*query.having))
    asked = _asked_for(AllOf(query.having)) if only_havings and not isinstance(measure, Aggregate) else []
    rows = matching(query.where)
    return [row for row in rows if not asked or any(row in matching((*query.context, *where)) for where in asked)]


def population(query):
    """The lines and the silent modems that the query is about."""
    if query.is_topology:
        return _known(query.where)
    return lines(query) + (_known(query.where) if query.having or _names_lines(query) else [])


def tally(measure, rows):
    if isinstance(measure, Count):
        return sum(bool(row.line) for row in rows)
    found = [value for row in rows for value in values(row, measure.column)]
    if isinstance(measure, Distinct):
        return len(set(found))
    numbers = [value for value in found if isinstance(value, float)]
    return FUNCTIONS[measure.function](numbers) if numbers else None


def grouped(rows, columns):
    groups = defaultdict(list, {} if columns else {(): []})
    for row in rows:
        for key in product(*(values(row, column) for column in columns)):
            groups[key].append(row)
    return groups


def table(query):
    """The measure for each group, or under () if there is no grouping."""
    measure, columns = query.measure or Count(), query.group_by
    if isinstance(measure, Share):
        found = _shares(query, measure)
    elif isinstance(measure, Per):
        found = _averages(query, measure)
    else:
        shown = [*columns, *([measure.column] if isinstance(measure, Distinct) else [])]
        rows = population(query) if shown and all(map(is_of_modem, shown)) else lines(query)
        found = {key: tally(measure, group) for key, group in grouped(rows, columns).items()}
    return {key: value for key, value in found.items() if value is not None}


@cache
def ranked(query):
    """Most first, and ties by name."""
    tallies = table(query)
    return sorted(tallies, key=lambda key: (-tallies[key], key))[: query.limit]


def _shares(query, share):
    is_of_modems = isinstance(share.of, Distinct) and is_of_modem(share.of.column)
    if not share.part and query.group_by:
        tallies = table(query.but(measure=share.of))
        return {key: 100 * found / sum(tallies.values()) for key, found in tallies.items() if any(tallies.values())}
    rows = lines(query)
    if is_of_modems:
        rows = population(query) if query.having or query.lines else _known(query.where)
    found = {}
    for key, group in grouped(rows, query.group_by).items():
        part = [row for row in group if all(holds(p, row, query.context) for p in share.part)]
        found[key] = 100 * tally(share.of, part) / whole if (whole := tally(share.of, group)) else None
    return found


def _averages(query, per):
    rows, found = population(query) if query.is_topology else lines(query), {}
    if is_of_modem(per.per):
        blanks = _known(tuple(p for p in query.where if holds(p, SILENT[0], query.context) is not None))
    elif per.per.startswith("time:"):
        first, last = (edge(row.time for row in RECORDS if row.time) for edge in (min, max))
        moments = (first + timedelta(minutes=minute) for minute in range((last - first) // timedelta(minutes=1) + 1))
        blanks = [Record(moment.astimezone(UTC), {}, "blank") for moment in (*moments, last)]
        blanks = [row for row in blanks if all(holds(p, row, ()) for p in query.where if _is_time(p))]
    else:
        blanks = []
    units = grouped(blanks, [c for c in query.group_by if _is_kin(c, per.per)])
    for key, group in grouped(rows + blanks * all(_is_kin(c, per.per) for c in query.group_by), query.group_by).items():
        kin = tuple(value for value, column in zip(key, query.group_by, strict=True) if _is_kin(column, per.per))
        real = grouped([row for row in group if row in rows], [per.per])
        tallies = [tally(per.of, real.get(unit, [])) for unit in {*real, *grouped(units[kin], [per.per])}]
        if tallies and (real or kin == key):
            found[key] = FUNCTIONS[per.function](tallies)
    return found


def _is_kin(column, other):
    return (is_of_modem(column) and is_of_modem(other)) or (column[:5] == other[:5] == "time:")
