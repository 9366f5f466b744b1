"""What the tools found."""

from datetime import datetime

from pydantic import BaseModel

from tools.query import ResultRow as ResultRow
from tools.store.dataset import Totals


class Move(BaseModel):
    name: str
    earlier_parent: str
    last_seen: datetime


class Result(BaseModel):
    rows: list[ResultRow] = []
    total: int = 0  # rows before any cut
    value: int | None = None
    matched: Totals | None = None
    unattributed: int = 0  # the tally of lines that belong to no row, such as a modem on no known RPD
    tied_but_cut: int = 0
    undated_left_out: int = 0
    moves: list[Move] = []
    modems_followed: list[str] = []  # the modems that stood in for a CPE or an address
    lines_without: dict[str, int] = {}  # for an empty result: the lines that would match without each need
