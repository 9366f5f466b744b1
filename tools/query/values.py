"""The small immutable values that queries are made of."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict

FLEET = "fleet"
MAX_ROWS = 10_000
DEFAULT_ROWS = 10  # of a ranking, or of log lines

CardVerdict = Literal["plant", "home", "both", "healthy", "unclear"]
ResultRow = dict[str, str | int | float | None]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


@dataclass(frozen=True)
class Node:
    """A part of a query. Unlike a Value it takes positional arguments, and can be taken apart by `match`."""

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


class Window(Value):
    """The start is included and the end is not."""

    start: AwareDatetime | None = None
    end: AwareDatetime | None = None


@dataclass(frozen=True)
class Bounds(Node):
    low: float | None = None
    high: float | None = None
    strict: bool = False  # the ends themselves are outside: "more than", "fewer than"

    def __contains__(self, number: float) -> bool:
        if self.strict and number in (self.low, self.high):
            return False
        return (self.low is None or self.low <= number) and (self.high is None or number <= self.high)


SOME, NONE = Bounds(low=1), Bounds(high=0)
