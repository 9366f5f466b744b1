"""Rewrites the predicates of a query, wherever they lie."""

from collections.abc import Callable
from typing import TypeVar

from tools.query.model import AllOf, AnyOf, Measure, Not, Per, Predicate, Rate, Share, Where

Rewrite = Callable[[Predicate], Predicate]
SomeMeasure = TypeVar("SomeMeasure", bound=Measure)


def with_leaves(predicate: Predicate, rewrite: Rewrite) -> Predicate:
    """The same ands, ors and nots."""
    match predicate:
        case AllOf(parts) | AnyOf(parts):
            return predicate.but(parts=each_leaf(parts, rewrite))
        case Not(part):
            return Not(with_leaves(part, rewrite))
        case _:
            return rewrite(predicate)


def each_leaf(where: Where, rewrite: Rewrite) -> Where:
    return tuple(with_leaves(predicate, rewrite) for predicate in where)


def in_measure(measure: SomeMeasure, rewrite: Rewrite) -> SomeMeasure:
    if not isinstance(measure, Per | Share | Rate):
        return measure.but(where=each_leaf(measure.where, rewrite))  # type: ignore[return-value]
    part = {"part": each_leaf(measure.part, rewrite)} if isinstance(measure, Share) else {}
    return measure.but(of=in_measure(measure.of, rewrite), **part)  # type: ignore[return-value]
