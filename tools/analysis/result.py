"""What the tools found."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import cast

import pandas as pd
from pydantic import BaseModel

from tools.query.model import Aggregate, Measure, Per, Predicate, Share
from tools.query.values import ResultRow
from tools.store.dataset import Totals


class Move(BaseModel):
    name: str
    earlier_parent: str
    last_seen: datetime


@dataclass
class Result:
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)  # never more than MAX_ROWS
    total: int = 0  # rows before any cut
    value: int | float | None = None
    basis: int = 0  # what a share is of, or how many values a mean, median, sum or extreme is of
    matched: Totals | None = None
    unattributed: int = 0  # the tally of lines that belong to no row, such as a modem on no known RPD
    tied_but_cut: int = 0
    undated_left_out: int = 0
    moves: list[Move] = field(default_factory=list)
    modems_followed: list[str] = field(default_factory=list)  # the modems that stood in for a CPE or an address
    lines_without: dict[Predicate, int] = field(default_factory=dict)  # of an empty result: without each condition

    @cached_property
    def rows(self) -> list[ResultRow]:
        return cast(list[ResultRow], self.frame.astype(object).where(self.frame.notna(), None).to_dict("records"))


def measure_name(measure: Measure | None) -> str:
    """The name of its column in a result."""
    if isinstance(measure, Aggregate | Per):
        return measure.function
    return "percent" if isinstance(measure, Share) else "count"
