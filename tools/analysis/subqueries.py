"""Runs the Selects inside a query, and puts their rows in their place."""

from typing import TypeVar

from config.errors import UserError
from tools.analysis.rewriting import each_leaf, in_measure
from tools.analysis.selection import Resolved, resolve
from tools.analysis.tables import leaders, measure_groups
from tools.query.model import (
    Aggregate,
    BaseQuery,
    Count,
    Distinct,
    Follows,
    Having,
    Is,
    MemberOf,
    Predicate,
    Rate,
    Select,
    Share,
)
from tools.store.dataset import Dataset

SomeQuery = TypeVar("SomeQuery", bound=BaseQuery)


def with_results(query: SomeQuery, data: Dataset) -> SomeQuery:
    """Each MemberOf has become an Is. A measure's own conditions have joined the query's, but for those of a Per."""

    def rewrite(leaf: Predicate) -> Predicate:
        match leaf:
            case MemberOf(select):
                return _rows_of(select, data)
            case Having(measure=measure):
                return leaf.but(measure=in_measure(measure, rewrite))
            case Follows(other):
                return leaf.but(other=each_leaf(other, rewrite))
            case _:
                return leaf

    query = query.but(
        where=each_leaf(query.where, rewrite), measure=query.measure and in_measure(query.measure, rewrite)
    )
    match query.measure:
        case Count() | Distinct() | Aggregate() as tally:
            return query.narrowed(*tally.where).but(measure=tally.but(where=()))
        case Share(of) | Rate(of) as measure:
            return query.narrowed(*of.where).but(measure=measure.but(of=of.but(where=())))
        case _:
            return query


def resolved(query: BaseQuery, data: Dataset) -> Resolved:
    return resolve(with_results(query, data), data)


def lines_of(query: BaseQuery, data: Dataset) -> Select:
    """The lines that any query is about, as a selection that the store can compile."""
    return resolved(query, data).selection


def _rows_of(select: Select, data: Dataset) -> Is:
    """A ranking within groups gives what it ranks."""
    if not select.group_by or (len(select.group_by) > 1 and not select.is_ranked):
        raise UserError("I can use one result in another only if it is a list or a ranking of one thing.")
    select, column = with_results(select, data), select.group_by[-1]
    frame = measure_groups(resolve(select, data), select, data).frame
    kept = leaders(frame, select, data).frame if select.limit or select.is_ranked else frame
    return Is(column, tuple(dict.fromkeys(kept[column].tolist())))
