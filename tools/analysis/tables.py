"""The groups of a Select, measured and put in order."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from config.knowledge import MODEM
from tools.analysis.arithmetic import averages, rates, shares
from tools.analysis.grouping import Groups, tally_groups, with_values, with_zeros
from tools.analysis.members import known_frame
from tools.analysis.selection import Resolved, every_value
from tools.query.keys import FIELD, KIND, TIME, WEEKDAY, WEEKDAYS, is_entity, is_of_modem
from tools.query.model import Count, Distinct, Per, Rate, Select, Share, values_of
from tools.query.values import DEFAULT_ROWS
from tools.store.dataset import Dataset
from tools.store.frames import text_frame
from tools.store.tallies import TALLY


class Leaders(NamedTuple):
    frame: pd.DataFrame
    tied_but_cut: int = 0


def measure_groups(resolved: Resolved, query: Select, data: Dataset) -> Groups:
    """A list of what there is now has no TALLY."""
    columns = list(dict.fromkeys(query.group_by))
    match query.measure:
        case None:
            return _listed(resolved, query, data)
        case Share() as share:
            return shares(resolved, columns, share, data)
        case Per() as per:
            return averages(resolved, columns, per, data)
        case Rate() as rate:
            return rates(resolved, columns, rate, data)
        case tally:
            groups = tally_groups(resolved, columns, tally, data)
    wants_fewest = query.is_ranked and query.order == "ascending" and isinstance(tally, Count | Distinct)
    if wants_fewest and all(map(is_of_modem, columns)):
        in_scope = every_value(columns, query.but(where=resolved.conditions), data)
        return groups._replace(frame=with_zeros(groups.frame, in_scope))
    return groups


def _listed(resolved: Resolved, query: Select, data: Dataset) -> Groups:
    columns, subject = list(dict.fromkeys(query.group_by)), query.group_by[0]
    if query.is_topology:
        frame = known_frame(columns, query.where, data)
        return Groups(with_values(frame, columns))
    is_behind_modem = columns == [subject] and is_entity(subject) and data.entity(subject).is_behind_modem
    if is_behind_modem and (values_of(KIND, query.where) or query.having) and subject not in resolved.met:
        modems = tally_groups(resolved, [MODEM], Count(), data).frame[MODEM].tolist()  # a CPE logs no faults itself
        behind = data.topology.related(MODEM, modems, subject)
        return Groups(text_frame({subject: behind}))
    return tally_groups(resolved, columns, Count(), data)


def leaders(frame: pd.DataFrame, query: Select, data: Dataset, most: int | None = None) -> Leaders:
    """The rows that make the query's cut, in its order, and at `most` that many. Ties go by name."""
    columns = list(dict.fromkeys(query.group_by))
    limit = query.limit or (DEFAULT_ROWS if query.is_ranked else None)
    if query.is_ranked and len(columns) > 1 and TALLY in frame:
        kept, tied = _leaders_of_each(frame, columns, limit or 0, query, data)
        return Leaders(kept.iloc[:most], tied)
    count = min([len(frame), *filter(None, (limit, most))])
    if TALLY not in frame or not count:
        return Leaders(_sorted(frame, columns, query, data, count))
    # A fleet may have millions of modems, so only those that can make the cut are sorted.
    tallies = frame[TALLY].to_numpy() * (1 if query.order == "ascending" else -1)
    contenders = frame[tallies <= np.partition(tallies, count - 1)[count - 1]]
    kept = _sorted(contenders, [TALLY, *columns], query, data, count)
    times = [] if query.is_ranked else [column for column in columns if column.startswith(TIME)]
    return Leaders(_sorted(kept, times, query, data), len(contenders) - count)


def _leaders_of_each(frame: pd.DataFrame, columns: list[str], limit: int, query: Select, data: Dataset) -> Leaders:
    """Groups of the leading columns stay together: by time, or else in the order of their first rows."""
    outer = columns[:-1]
    ordered = _sorted(frame, [TALLY, *columns], query, data)
    groups = ordered.groupby(outer, sort=False)
    is_kept = groups.cumcount() < limit
    tied = groups[TALLY].rank(method="min", ascending=query.order == "ascending") <= limit
    kept = ordered[is_kept].iloc[np.argsort(groups.ngroup()[is_kept].to_numpy(), kind="stable")]
    times = [column for column in outer if column.startswith(TIME)]
    return Leaders(_sorted(kept, times, query, data), int((tied & ~is_kept).sum()))


def _sorted(frame: pd.DataFrame, by: list[str], query: Select, data: Dataset, count: int | None = None) -> pd.DataFrame:
    """Just the first `count`, if the columns `by` tell every row apart."""

    def key(column: str) -> "pd.Series[float] | pd.Series[str]":
        values = frame[column]
        if column == TALLY:
            return values if query.order == "ascending" else -values
        if column == WEEKDAY:
            return values.map(WEEKDAYS.index)
        return values.astype("float64") if column.startswith(TIME) or is_declared_number(column, data) else values

    if len(frame) < 2 or not by:
        return frame
    keys = pa.table({column: key(column) for column in by})
    order = [(column, "ascending") for column in by]
    first = pc.select_k_unstable(keys, count, order) if count and count < len(frame) else pc.sort_indices(keys, order)
    return frame.take(first.to_numpy())


def is_declared_number(column: str, data: Dataset) -> bool:
    """Its values are all numbers, in decimal."""
    spec = data.catalogue[column].spec if column.startswith(FIELD) else None
    return spec is not None and spec.type == "number"
