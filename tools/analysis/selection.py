"""Works out the conditions that no line can meet by itself, leaving those that the store compiles."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from config.knowledge import MODEM, MODEM_IP
from tools.analysis.members import count_members, known_frame, tests_modem
from tools.analysis.rewriting import each_leaf
from tools.query.keys import KIND, SEVERITY, TIME, is_of_modem
from tools.query.model import (
    LINES,
    Aggregate,
    AllOf,
    AnyOf,
    BaseQuery,
    Count,
    Distinct,
    During,
    Follows,
    Having,
    Is,
    Not,
    Per,
    Predicate,
    Select,
    Where,
    is_scope,
    leaves,
    tests_line,
)
from tools.severity import or_worse
from tools.store.column_sql import equality_of
from tools.store.dataset import Dataset
from tools.store.frames import texts
from tools.store.tallies import TALLY, calendar, tally_frame
from tools.store.value_sql import Equality


@dataclass(frozen=True)
class Resolved:
    """A query whose Havings have become the names that meet them. It has no MemberOf: see `subqueries`."""

    query: BaseQuery
    conditions: Where  # what the query's have become
    met: dict[str, tuple[str, ...]]  # for each column that is held to Havings alone
    asked_for: Where  # the lines that the Havings count, when nothing else says which lines are meant

    @property
    def selection(self) -> Select:
        return self.query.matching().but(where=(*self.conditions, *self.asked_for))

    @property
    def is_topology(self) -> bool:
        return isinstance(self.query, Select) and self.query.is_topology

    @property
    def may_be_silent(self) -> bool:
        """A modem or a place may meet the conditions with no line in the selection."""
        deciding = (*self.query.having, *self.query.lines)
        return bool(deciding) and all(_allows_silence(predicate, False) for predicate in deciding)


def resolve(query: BaseQuery, data: Dataset) -> Resolved:
    is_about_faults = _is_about_faults(query)
    followed = query.but(where=each_leaf(query.where, lambda leaf: _as_modem(leaf, is_about_faults, data)))
    judge = _Judge(followed.matching().but(where=followed.context), followed.where, data)
    pure: dict[str, list[Predicate]] = defaultdict(list)
    others = []
    for predicate in followed.where:
        if per := _only_per(predicate):
            pure[per].append(predicate)
        else:
            others.append(judge.resolved(predicate))
    met = {per: judge.meeting(AllOf(tuple(predicates)), per) for per, predicates in pure.items()}
    counted = [judge.within(having).where[len(judge.context.where) :] for having in _counted_by_havings(followed)]
    asked_for = (AnyOf(tuple(map(AllOf, counted))),) if counted else ()
    return Resolved(query, (*others, *(Is(per, names) for per, names in met.items())), met, asked_for)


def resolve_part(part: Where, resolved: Resolved, data: Dataset) -> Where:
    """A measure's own conditions, judged in the query's context."""
    if not part:
        return ()
    context = resolved.query.matching().but(where=resolved.query.context)
    judge = _Judge(resolve(context, data).selection, part, data)
    is_about_faults = _is_about_faults(resolved.query.narrowed(*part))
    return tuple(map(judge.resolved, each_leaf(part, lambda leaf: _as_modem(leaf, is_about_faults, data))))


def every_value(columns: list[str], selection: Select, data: Dataset) -> pd.DataFrame:
    """Of entities, labels and times, all that are in scope. Of a line's columns, those that the lines have."""
    if all(map(is_of_modem, columns)):
        return known_frame(columns, tuple(filter(tests_modem, selection.where)), data)
    if all(column.startswith(TIME) for column in columns):
        return calendar(data, selection, columns)
    return tally_frame(data, selection, columns, Count(LINES))[columns]


class _Judge:
    """Judges Havings in one context. Values are known by their folded form, since two tallies may spell one apart."""

    def __init__(self, context: Select, where: Where, data: Dataset) -> None:
        self.context = context
        self._where = where
        self._data = data
        self._selections: dict[Having, Select] = {}
        self._spellings: dict[str, dict[str, str]] = defaultdict(dict)

    def resolved(self, predicate: Predicate) -> Predicate:
        match predicate:
            case _ if per := _only_per(predicate):
                return Is(per, self.meeting(predicate, per))
            case AllOf(parts) | AnyOf(parts):
                return predicate.but(parts=tuple(map(self.resolved, parts)))
            case Not(part):
                return Not(self.resolved(part))
            case Follows(other):
                return predicate.but(other=resolve(self._inside(other), self._data).conditions)
            case _:
                return predicate

    def meeting(self, predicate: Predicate, per: str) -> tuple[str, ...]:
        names = self._passing(predicate, self._candidates[per])
        spellings = self._spellings[per]
        return tuple(map(spellings.__getitem__, names)) if spellings else tuple(names)

    def within(self, having: Having) -> Select:
        """The lines that it measures: the context, and then its own conditions."""
        if having not in self._selections:
            inside = self._inside(having.measure.where)
            self._selections[having] = inside.but(where=resolve(inside, self._data).conditions)
        return self._selections[having]

    def _inside(self, where: Where) -> Select:
        has_own_time = any(isinstance(predicate, During) for predicate in where)
        return (self.context.during() if has_own_time else self.context).narrowed(*where)

    def _passing(self, predicate: Predicate, names: set[str]) -> set[str]:
        match predicate:
            case AllOf(parts):
                return set.intersection(*(self._passing(part, names) for part in parts)) if parts else names
            case AnyOf(parts):
                return set[str]().union(*(self._passing(part, names) for part in parts))
            case Not(part):
                return names - self._passing(part, names)
        assert isinstance(predicate, Having)
        tallies = self._tallies[predicate]
        verdicts = {tally: tally in predicate.bounds for tally in set(tallies.values())}
        if _allows_none(predicate):
            return names.difference(name for name, tally in tallies.items() if not verdicts[tally])
        return {name for name, tally in tallies.items() if verdicts[tally]}

    @cached_property
    def _tallies(self) -> dict[Having, dict[str, float]]:
        havings = dict.fromkeys(leaf for leaf in leaves(*self._where) if isinstance(leaf, Having))
        return {having: self._tally(having) for having in havings}

    def _tally(self, having: Having) -> dict[str, float]:
        lines, per, measure = self.within(having), having.per, having.measure.but(where=())
        if isinstance(measure, Distinct) and lines.but(group_by=(per,), measure=measure).is_topology:
            frame = count_members([per], measure.column, lines.where, self._data)
        else:
            frame = tally_frame(self._data, lines, [per], measure).dropna()
        tallies = dict(zip(self._folded(frame[per]), frame[TALLY].tolist(), strict=True))
        tallies.pop("", None)
        return tallies

    @cached_property
    def _candidates(self) -> dict[str, set[str]]:
        """Those with a tally and, unless some condition needs one, all the rest: they have "no T3s" too."""
        found: dict[str, set[str]] = defaultdict(set)
        for having, tallies in self._tallies.items():
            found[having.per].update(tallies)
        needing_one = {p.per for p in self._where if isinstance(p, Having) and not _allows_none(p)}
        for per in found.keys() - needing_one:
            timed = (self.within(having) for having in self._tallies if having.per == per and per.startswith(TIME))
            for scope in {self.context.during(*lines.windows) for lines in timed} or {self.context}:
                found[per].update(self._folded(every_value([per], scope, self._data)[per]))
            found[per].discard("")
        return found

    def _folded(self, values: "pd.Series[str]") -> list[str]:
        column, names = str(values.name), texts(values)
        if (equality := equality_of(column)) is Equality.EXACT:
            return names
        folded = list(map(equality.fold, names))
        self._spellings[column].update(zip(folded, names, strict=True))
        return folded


def _only_per(predicate: Predicate) -> str | None:
    """The column that it is about, if it is nothing but Havings of that column."""
    pers = {leaf.per if isinstance(leaf, Having) else None for leaf in leaves(predicate)}
    return pers.pop() if len(pers) == 1 else None


def _allows_none(having: Having) -> bool:
    """The mean of no numbers is not 0."""
    return 0 in having.bounds and not isinstance(having.measure, Aggregate)


def _allows_silence(predicate: Predicate, is_negated: bool) -> bool:
    match predicate:
        case AllOf(parts) | AnyOf(parts):
            needs_all = isinstance(predicate, AllOf) != is_negated
            return (all if needs_all else any)(_allows_silence(part, is_negated) for part in parts)
        case Not(part):
            return _allows_silence(part, not is_negated)
        case Having(per, measure):
            is_size = isinstance(measure, Distinct) and not any(map(tests_line, measure.where))
            return is_of_modem(per) and (_allows_none(predicate) != is_negated or is_size or _is_timed(predicate))
        case _:
            return tests_modem(predicate)


def _is_timed(having: Having) -> bool:
    return any(isinstance(predicate, During) for predicate in having.measure.where)


def _counted_by_havings(query: BaseQuery) -> list[Having]:
    """A question about modems with T3s is about those T3s, unless it names other lines or adds up a field."""
    measure = query.measure
    if isinstance(measure, Per):
        measure = measure.of
    is_about_others = isinstance(measure, Aggregate) or (isinstance(measure, Count | Distinct) and measure.where)
    if query.lines or is_about_others or not all(isinstance(leaf, Having) for leaf in leaves(*query.having)):
        return []
    return [having for having in _wanted(AllOf(query.having)) if not _is_timed(having)]


def _wanted(predicate: Predicate) -> Iterator[Having]:
    """Those that ask for some lines, rather than for none."""
    match predicate:
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from _wanted(part)
        case Having(_, measure, bounds):
            is_never = bounds.high is not None and bounds.high <= bounds.strict and not isinstance(measure, Aggregate)
            yield from () if is_never else (predicate,)


def _is_about_faults(query: BaseQuery) -> bool:
    wanted = [leaf for leaf in leaves(*query.where) if isinstance(leaf, Is) and not leaf.excluded]
    severities = {value for leaf in wanted if leaf.column == SEVERITY for value in leaf.values}
    return bool(query.having or any(leaf.column == KIND for leaf in wanted) or severities & {*or_worse("warning")})


def _as_modem(leaf: Predicate, is_about_faults: bool, data: Dataset) -> Predicate:
    """A modem's IP stands for the modem. So does a CPE in a question about faults, as a CPE logs none itself."""
    if not isinstance(leaf, Is) or not is_scope(leaf):
        return leaf
    if leaf.column != MODEM_IP and not (is_about_faults and data.entity(leaf.column).is_behind_modem):
        return leaf
    modems = data.topology.related(leaf.column, leaf.values, MODEM)
    return leaf.but(column=MODEM, values=tuple(sorted(modems))) if modems else leaf
