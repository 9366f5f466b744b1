"""Converts between a Query and the JSON that the first release stored, and still shows as `interpretation`."""

import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, TypeAdapter

from config.knowledge import MODEM
from tools.query.keys import BY_DAY, BY_HOUR, EVENT_ID, KIND, SEVERITY, is_entity
from tools.query.model import (
    EVENTS,
    LINES,
    AnyOf,
    Count,
    Define,
    Diagnose,
    Diagnosis,
    Distinct,
    During,
    Form,
    Having,
    Is,
    Matches,
    Measure,
    Not,
    Per,
    Predicate,
    Query,
    Rate,
    Select,
    Share,
    Term,
    Where,
)
from tools.query.values import FLEET, Bounds, Value, Window

_BUCKETS = {"hour": BY_HOUR, "day": BY_DAY}
_LISTS = {KIND: "kinds", EVENT_ID: "event_ids", SEVERITY: "severities"}
_VIEWS = {
    Form.LINES: "lines",
    Form.NUMBER: "count",
    Form.LIST: "list",
    Form.RANKING: "rank",
    Form.TABLE: "breakdown",
}
_DIAGNOSES = ("incidents", "card", "compare", "recurrence", "trend", "digest")
_QUERY: TypeAdapter[Query] = TypeAdapter(Annotated[Query, Field(discriminator="type")])
_IS = TypeAdapter(Is)


class _Scope(Value):
    entity_type: str
    values: tuple[str, ...]
    excluded: bool = False
    from_last_answer: bool = False

    def predicate(self) -> Is:
        return Is(self.entity_type, self.values, self.excluded, self.from_last_answer)


class _Lines(Value):
    kinds: tuple[str, ...] = ()
    without_kinds: tuple[str, ...] = ()
    event_ids: tuple[int, ...] = ()
    without_event_ids: tuple[int, ...] = ()
    severities: tuple[str, ...] = ()
    without_severities: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    any_text: bool = False
    without_texts: tuple[str, ...] = ()

    def predicates(self) -> Iterator[Predicate]:
        for column, name in _LISTS.items():
            for excluded in (False, True):
                if values := getattr(self, "without_" * excluded + name):
                    yield Is(column, tuple(map(str, values)), excluded)
        texts = tuple(map(Matches, self.texts))
        yield from [AnyOf(texts)] if self.any_text and texts else texts
        yield from (Not(Matches(text)) for text in self.without_texts)


class _Threshold(Value):
    lines: _Lines
    windows: tuple[Window, ...] = ()
    measure: str = EVENTS
    at_least: int = 0
    at_most: int | None = None
    strict: bool = False  # "more than 5" is at least 6, and strict

    def predicate(self, per: str) -> Having:
        low = self.at_least - self.strict if self.at_least or self.at_most is None else None
        high = None if self.at_most is None else self.at_most + self.strict
        where = (*self.lines.predicates(), *_during(self.windows))
        return Having(per, _tally(self.measure, where), Bounds(low, high, self.strict))


class _Released(Value):
    view: str
    subject: str | None = None
    measure: str = EVENTS
    scopes: tuple[_Scope, ...] = ()
    lines: _Lines = _Lines()
    windows: tuple[Window, ...] = ()
    thresholds: tuple[_Threshold, ...] = ()
    thresholds_per: str | None = None
    against: tuple[Window, ...] = ()
    per_modem: bool = False
    terms: tuple[Term, ...] = ()
    limit: int | None = None
    order: Literal["descending", "ascending"] = "descending"
    zone: str = "UTC"
    dataset: str = FLEET

    def query(self) -> Query:
        where = (
            *(scope.predicate() for scope in self.scopes),
            *self.lines.predicates(),
            *_during(self.windows),
            *(threshold.predicate(self.thresholds_per or MODEM) for threshold in self.thresholds),
        )
        group_by = (_BUCKETS.get(self.subject, self.subject),) if self.subject else ()
        tally = _tally(self.measure)
        common = self.model_dump(include={"limit", "order", "zone", "dataset"})
        match self.view:
            case "lines":
                return Select(where, **common)
            case "count":
                return Select(where, measure=Distinct(group_by[0]) if group_by else tally, **common)
            case "list":
                return Select(where, group_by=group_by or (MODEM,), **common)
            case "rank" | "breakdown":
                measure = Rate(tally) if self.per_modem and isinstance(tally, Count) else tally
                is_ranked = self.view == "rank"
                return Select(where, group_by=group_by or (MODEM,), measure=measure, is_ranked=is_ranked, **common)
            case "explain":
                return Define(where, terms=self.terms, **common)
        named = None if self.measure == EVENTS else tally
        return Diagnose(
            where, name=Diagnosis(self.view), group_by=group_by, measure=named, against=self.against, **common
        )


def from_released(stored: Mapping[str, Any]) -> Query:
    """It also reads what `as_released` writes, with nothing lost."""
    return _QUERY.validate_python(stored["query"]) if "query" in stored else _Released.model_validate(stored).query()


def as_released(query: Query) -> dict[str, Any]:
    """The released keys, with the whole query under "query". "is_partial" says that those keys don't tell it all."""
    shape = _shape(query)
    is_whole = _is_nameable(query) and _gist(shape.query()) == _gist(query)
    return shape.model_dump(mode="json") | ({} if is_whole else {"is_partial": True}) | {"query": _dumped(query)}


def _during(windows: tuple[Window, ...]) -> Where:
    return (During(windows),) if windows else ()


def _tally(measure: str, where: Where = ()) -> Count | Distinct:
    if measure in (EVENTS, LINES):
        return Count(LINES if measure == LINES else EVENTS, where)
    return Distinct(measure, where)


def _shape(query: Query) -> _Released:
    havings = [p for p in query.where if isinstance(p, Having) and is_entity(p.per)]
    havings = [having for having in havings if having.per == havings[0].per]
    subject = query.subject if query.group_by or isinstance(query, Select) else None
    is_counting_subject = isinstance(query, Select) and subject and not query.group_by
    return _Released(
        view=_VIEWS[query.form] if isinstance(query, Select) else getattr(query, "name", "explain"),
        subject=next((name for name, key in _BUCKETS.items() if key == subject), subject),
        measure=EVENTS if is_counting_subject else _measure_name(query.measure),
        scopes=tuple(
            _Scope(entity_type=s.column, values=s.values, excluded=s.excluded, from_last_answer=s.from_last_answer)
            for s in query.scopes
        ),
        lines=_lines(query.where),
        windows=query.windows,
        thresholds=tuple(map(_threshold, havings)),
        thresholds_per=havings[0].per if havings else None,
        against=query.against if isinstance(query, Diagnose) else (),
        per_modem=isinstance(query.measure, Rate),
        terms=query.terms if isinstance(query, Define) else (),
        limit=query.limit,
        order=query.order,
        zone=query.zone,
        dataset=query.dataset,
    )


def _measure_name(measure: Measure | None) -> str:
    tally = measure.of if isinstance(measure, Per | Share | Rate) else measure
    if isinstance(tally, Distinct) and is_entity(tally.column):
        return tally.column
    return tally.unit if isinstance(tally, Count) else EVENTS


def _lines(where: Where) -> _Lines:
    found: dict[str, Any] = {"texts": [], "without_texts": []}
    for predicate in where:
        match predicate:
            case Is(column, values, excluded) if column in _LISTS:
                if column != EVENT_ID or all(map(str.isdecimal, values)):
                    found.setdefault("without_" * excluded + _LISTS[column], values)
            case AnyOf(parts) if all(texts := [_plain_text(part) for part in parts]) and not found["texts"]:
                found |= {"texts": texts, "any_text": True}
            case Not(part) if text := _plain_text(part):
                found["without_texts"].append(text)
            case _ if (text := _plain_text(predicate)) and "any_text" not in found:
                found["texts"].append(text)
    return _Lines(**found)


def _plain_text(predicate: Predicate) -> str | None:
    return predicate.text if isinstance(predicate, Matches) and predicate == Matches(predicate.text) else None


def _threshold(having: Having) -> _Threshold:
    at_least, at_most = _whole_numbers(having.bounds)
    return _Threshold(
        lines=_lines(having.measure.where),
        windows=Select(having.measure.where).windows,
        measure=_measure_name(having.measure),
        at_least=at_least,
        at_most=at_most,
        strict=having.bounds.strict,
    )


def _whole_numbers(bounds: Bounds) -> tuple[int, int | None]:
    """The least and the greatest count within them."""
    low, high = bounds.low, bounds.high
    at_least = 0 if low is None else math.floor(low) + 1 if bounds.strict else math.ceil(low)
    return at_least, None if high is None else math.ceil(high) - 1 if bounds.strict else math.floor(high)


def _gist(query: Query) -> object:
    """The same for two queries that differ only in the order of their conditions, or in how a bound is put."""

    def of(predicate: Predicate) -> object:
        if isinstance(predicate, Having):
            measure = predicate.measure
            return predicate.per, measure.but(where=()), frozenset(measure.where), _whole_numbers(predicate.bounds)
        return predicate

    is_default = isinstance(query, Diagnose) and query.measure == Count()
    return frozenset(map(of, query.where)), query.but(where=(), measure=None if is_default else query.measure)


def _is_nameable(query: Query) -> bool:
    """The release knew its view and its subject."""
    if isinstance(query, Diagnose) and query.name not in _DIAGNOSES:
        return False
    return is_entity(query.subject) or query.subject in (None, KIND, SEVERITY, *_BUCKETS.values())


def _dumped(query: Query) -> Any:
    return _QUERY.dump_python(query, mode="json")


def _read_query(stored: Any) -> Any:
    return from_released(stored) if isinstance(stored, Mapping) and "view" in stored else stored


def _read_scope(stored: Any) -> Any:
    is_released = isinstance(stored, Mapping) and "entity_type" in stored
    return _Scope.model_validate(stored).predicate() if is_released else stored


# For a model's fields. They read either shape, and write the new one in full: without its `type`, a default, a node
# could not be read back.
StoredQuery = Annotated[Query, Field(discriminator="type"), BeforeValidator(_read_query), PlainSerializer(_dumped)]
StoredScope = Annotated[
    Is, BeforeValidator(_read_scope), PlainSerializer(lambda scope: _IS.dump_python(scope, mode="json"))
]
