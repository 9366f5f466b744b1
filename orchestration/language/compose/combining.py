"""Combining predicates into one phrase's worth, and editing a query's with those that a follow-up names."""

from collections.abc import Sequence

from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.grammar.comparisons import negated
from orchestration.language.problems import unclear
from tools.query.keys import EVENT_ID, HOUR_OF_DAY, KIND, RAW, SEVERITY
from tools.query.model import AllOf, AnyOf, Follows, Is, MemberOf, Not, Predicate, Where, column_of, leaves, values_of

WHICH_EVENTS = (KIND, EVENT_ID, SEVERITY)  # each of these says which events are meant


def dimension(predicate: Predicate) -> str:
    """What it is a condition on. A follow-up replaces the conditions of the dimensions that it names."""
    first = next(leaves(predicate))
    if isinstance(first, Follows | MemberOf):
        return first.type
    return column_of(predicate) or (HOUR_OF_DAY if column_of(first) == "time:weekday" else predicate.type)


def one_of(*options: Predicate) -> Predicate:
    parts = tuple(part for option in options for part in (option.parts if isinstance(option, AnyOf) else (option,)))
    first = parts[0]
    if isinstance(first, Is) and all(isinstance(p, Is) and p.column == first.column and not p.excluded for p in parts):
        return first.but(values=_union(*(part.values for part in parts if isinstance(part, Is))))
    return AnyOf(parts) if len(parts) > 1 else first


def all_of(where: Where) -> Predicate:
    return where[0] if len(where) == 1 else AllOf(where)


def combined(group: Sequence[Item], fault_kinds: tuple[str, ...]) -> Where:
    """The conditions of a phrase such as "critical T3s or T4s where Role is standby"."""
    where: list[Predicate] = []
    for item in group:
        new: Predicate | None = item.span.value
        if new is None:
            continue
        name, joint = dimension(new), set(item.between)
        same = next((known for known in where if dimension(known) == name), None)
        is_joined = bool(joint & {"and", "or", "add", "also", "per"})
        if not where or not (same or is_joined):
            where.append(new)
        elif same:
            where[where.index(same) : where.index(same) + 1] = _of_one_column(same, new, item, fault_kinds)
        elif "or" in joint:
            where = (
                [one_of(all_of(tuple(where)), new)] if name in WHICH_EVENTS else [*where[:-1], one_of(where[-1], new)]
            )
        elif name in WHICH_EVENTS and dimension(where[-1]) in WHICH_EVENTS:
            raise unclear("Do you mean the events that are either, or those that are both? Say “or”, or ask for each.")
        else:
            where.append(new)
    return tuple(where)


def _of_one_column(known: Predicate, new: Predicate, item: Item, fault_kinds: tuple[str, ...]) -> Where:
    if not (isinstance(known, Is) and isinstance(new, Is)) or known.excluded != new.excluded:
        return (one_of(known, new),) if "or" in item.between else (known, new)
    is_joined = not {"and", "or", "add", "also", "per"}.isdisjoint(item.between)
    narrows = fault_kinds in (known.values, new.values) or (known.column == SEVERITY and not item.between)
    common = tuple(value for value in known.values if value in new.values) if narrows and not is_joined else ()
    if narrows and not is_joined and not common and known.column == KIND:  # "faults that are T3s"
        raise unclear("That kind of event isn't a fault, so it has no failures. Ask for it by its name alone.")
    return (known.but(values=common or _union(known.values, new.values)),)


def edited(where: Where, named: Where, sentence: Sentence) -> Where:
    """A follow-up replaces the conditions on each column that it names, and keeps the rest."""
    narrows = sentence.has("only", "narrow", "those")
    adds = sentence.has("add", "also") and not sentence.has("those")
    names = {dimension(predicate) for predicate in named}
    asks_anew = sentence.has("switch") or sentence.role(0) == "and" or (sentence.has("time") and sentence.has("it"))
    if asks_anew and not (narrows or adds) and RAW not in names:
        where = tuple(p for p in where if dimension(p) not in WHICH_EVENTS or names.isdisjoint(WHICH_EVENTS))
    if names & {KIND, EVENT_ID} and not adds:
        where = tuple(p for p in where if _is_left_out(p) or dimension(p) not in {KIND, EVENT_ID} - names)
    earlier, kept = where, [p for p in where if dimension(p) not in names]
    for name in dict.fromkeys(map(dimension, named)):
        old, new = ([p for p in some if dimension(p) == name] for some in (earlier, named))
        others = [p for p in kept if dimension(p) in WHICH_EVENTS and not _is_left_out(p)]
        if adds and not old and name in WHICH_EVENTS and others:  # "include the warnings", after T3s
            kept = [*(p for p in kept if p not in others), one_of(all_of(tuple(others)), *new)]
        else:
            kept += _replaced(old, new, adds=adds, piles_up=name == RAW and sentence.has("those", "narrow"))
    return tuple(kept)


def _replaced(old: list[Predicate], new: list[Predicate], *, adds: bool, piles_up: bool) -> list[Predicate]:
    wanted = [p for p in old if not _is_left_out(p)]
    left_out = [p for p in old if p not in wanted and negated(p) not in new]
    first = new[0]
    if _is_left_out(first):
        return list(leaving_out(tuple(old), (negated(first),))) + new[1:]
    if isinstance(first, Is):
        # "faults" after "hide the T3s" still hides them; "T3s" brings them back.
        left_out = [
            p.but(values=rest)
            for p in left_out
            if isinstance(p, Is)
            if (
                rest := tuple(
                    v for v in p.values if v not in first.values or (len(first.values) > len(p.values) and not adds)
                )
            )
        ]
    if adds and old:
        return [one_of(*wanted, *new), *left_out] if wanted else left_out
    return [*(wanted if piles_up else []), *new, *left_out]


def leaving_out(where: Where, unwanted: Where) -> Where:
    gone = negated(all_of(unwanted))
    known = next((p for p in where if isinstance(p, Is) and p.excluded and dimension(p) == dimension(gone)), None)
    if isinstance(gone, Is) and gone.excluded and known:
        return (*(p for p in where if p != known), known.but(values=_union(known.values, gone.values)))
    return (*(p for p in where if p != negated(gone)), gone)


def never_meet(first: Where, second: Where) -> bool:
    kinds, others = values_of(KIND, first), values_of(KIND, second)
    return bool(kinds and others) and set(kinds).isdisjoint(others)


def _is_left_out(predicate: Predicate) -> bool:
    return (
        predicate.excluded if isinstance(predicate, Is) else isinstance(predicate, Not) and column_of(predicate) == RAW
    )


def _union(*lists: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for values in lists for value in values))
