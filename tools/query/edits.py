"""A question is a list of edits to an empty query, and a follow-up is a list of edits to the thread's."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer, TypeAdapter

from tools.query.model import Query, Where
from tools.query.values import Node


@dataclass(frozen=True)
class _Asked(Node):
    words: str  # that asked for it


@dataclass(frozen=True)
class Add(_Asked):
    new: Where
    type: Literal["add"] = "add"


@dataclass(frozen=True)
class Replace(_Asked):
    old: Where
    new: Where
    type: Literal["replace"] = "replace"


@dataclass(frozen=True)
class Drop(_Asked):
    old: Where
    type: Literal["drop"] = "drop"


@dataclass(frozen=True)
class Group(_Asked):
    columns: tuple[str, ...]
    type: Literal["group"] = "group"


@dataclass(frozen=True)
class Show(_Asked):
    output: Annotated[Query, Field(discriminator="type")]  # its conditions and groups are not used
    type: Literal["show"] = "show"


Edit = Annotated[Add | Replace | Drop | Group | Show, Field(discriminator="type")]
_EDITS: TypeAdapter[list[Edit]] = TypeAdapter(list[Edit])
# Dumped in full even where defaults are left out, since each part's type is a default.
Edits = Annotated[list[Edit], PlainSerializer(lambda edits: _EDITS.dump_python(edits, mode="json"))]


def applied(edit: Edit, query: Query) -> Query:
    match edit:
        case Add(_, new):
            return query.narrowed(*new)
        case Replace(_, old, new):
            return query.without(*old).narrowed(*new)
        case Drop(_, old):
            return query.without(*old)
        case Group(_, columns):
            return query.but(group_by=columns)
        case Show(_, output):
            return output.but(where=query.where, group_by=query.group_by, zone=query.zone, dataset=query.dataset)


def change(words: str, old: Where, new: Where) -> Edit | None:
    """The edit that turns some conditions into others. None if they are the same."""
    gone, come = tuple(p for p in old if p not in new), tuple(dict.fromkeys(p for p in new if p not in old))
    if gone and come:
        return Replace(words, gone, come)
    return Add(words, come) if come else Drop(words, gone) if gone else None
