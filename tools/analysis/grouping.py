"""Tallies the groups of a query, among them those that meet it by having logged nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tools.analysis.members import count_members, count_rows, known_frame, when_silent
from tools.analysis.selection import Resolved
from tools.query.keys import is_of_modem
from tools.query.model import LINES, Aggregate, Count, Distinct, Having, leaves
from tools.store.column_sql import equality_of
from tools.store.dataset import Dataset
from tools.store.frames import text_frame, texts
from tools.store.tallies import BASIS, TALLY, Tally, tally_frame
from tools.store.value_sql import Equality


class Groups(NamedTuple):
    """Every group, before any is cut. The frame is as `tally_frame` gives it, but each row has all of its values."""

    frame: pd.DataFrame
    unattributed: int = 0
    basis: int = 0


def named_groups(frame: pd.DataFrame, columns: Sequence[str], weight: str = TALLY) -> Groups:
    """Sets aside the rows that lack a value, each of which stands for its `weight`."""
    is_named = has_values(frame, columns)
    if is_named.all():
        return Groups(frame)
    return Groups(frame[is_named], unattributed=int(frame[weight][~is_named].sum()))


def has_values(frame: pd.DataFrame, columns: Sequence[str]) -> NDArray[np.bool_]:
    named = np.ones(len(frame), bool)
    for column in columns:
        named &= frame[column].array != ""
    return named


def with_values(frame: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    named = has_values(frame, columns)
    return frame if named.all() else frame[named]


def tally_groups(resolved: Resolved, columns: Sequence[str], measure: Tally, data: Dataset) -> Groups:
    if isinstance(measure, Aggregate):
        frame = tally_frame(data, resolved.selection, columns, measure).dropna()
        groups = named_groups(frame, columns, BASIS)
        return groups._replace(basis=int(groups.frame[BASIS].sum()))
    return named_groups(_counts(resolved, list(columns), measure, data), columns)


def combinations(resolved: Resolved, columns: list[str], data: Dataset) -> pd.DataFrame:
    """Those that meet the query. Where silence does, the last column's entities are where they are now."""
    columns = list(dict.fromkeys(columns))

    def logged() -> pd.DataFrame:
        return tally_frame(data, resolved.selection, columns, Count(LINES))[columns]

    if not resolved.may_be_silent or not all(map(is_of_modem, columns)):
        return logged()
    known, last = known_frame(columns, when_silent(resolved.conditions), data), columns[-1]
    if resolved.query.lines:
        return pd.concat([logged(), known]).drop_duplicates()
    has_them_all = last in resolved.met and known[last].nunique() == len(resolved.met[last])
    return known if has_them_all else pd.concat([known, rows_not_in(logged(), known, [last])])


def with_zeros(frame: pd.DataFrame, every_group: pd.DataFrame) -> pd.DataFrame:
    columns = list(every_group.columns)
    silent = rows_not_in(with_values(every_group, columns), frame, columns)
    return pd.concat([frame, silent.assign(**{TALLY: 0})], ignore_index=True)


def rows_not_in(frame: pd.DataFrame, other: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    def keys(rows: pd.DataFrame) -> pa.Array:
        values = (_folded(rows[column], column).cast(pa.string()) for column in columns)
        return pc.binary_join_element_wise(*values, "\0")

    is_present: NDArray[np.bool_] = pc.is_in(keys(frame), keys(other)).to_numpy(zero_copy_only=False)
    return frame[~is_present]


def _folded(values: "pd.Series[str]", column: str) -> pa.Array:
    equality = equality_of(column)
    return pa.array(values if equality is Equality.EXACT else map(equality.fold, texts(values)), pa.large_string())


def _counts(resolved: Resolved, columns: list[str], measure: Count | Distinct, data: Dataset) -> pd.DataFrame:
    query = resolved.query
    counts_entities = isinstance(measure, Distinct) and is_of_modem(measure.column)
    if isinstance(measure, Distinct) and resolved.is_topology:
        return count_members(columns, measure.column, query.where, data)
    is_silent = resolved.may_be_silent and all(map(is_of_modem, columns))
    if isinstance(measure, Distinct) and counts_entities and is_silent:
        return count_rows(combinations(resolved, [*columns, measure.column], data), columns, measure.column)

    only_havings = not query.lines and all(isinstance(leaf, Having) for leaf in leaves(*query.having))
    # Of "modems with no T3s" there are no lines to count.
    has_no_lines = only_havings and isinstance(measure, Count) and not resolved.asked_for
    per = next(iter(resolved.met)) if only_havings and _is_about_one_column(resolved) else None
    if per and columns == [per]:
        met = text_frame({per: resolved.met[per]})
        if has_no_lines:
            return met.assign(**{TALLY: 0})
        return with_zeros(tally_frame(data, resolved.selection, columns, measure), met)
    if per and has_no_lines and is_silent:
        return count_rows(known_frame([*columns, per], when_silent(resolved.conditions), data), columns, per)
    frame = tally_frame(data, resolved.selection, columns, measure)
    return with_zeros(frame, known_frame(columns, when_silent(resolved.conditions), data)) if is_silent else frame


def _is_about_one_column(resolved: Resolved) -> bool:
    return len({leaf.per for leaf in leaves(*resolved.query.having) if isinstance(leaf, Having)}) == 1
