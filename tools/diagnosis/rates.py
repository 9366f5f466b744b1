"""Tallies for each modem in a place, so that the biggest node doesn't always come first."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from config.knowledge import MODEM
from tools.analysis.relationships import tally_members
from tools.diagnosis.selections import selection_of, undated_lines
from tools.query.model import Query
from tools.store.dataset import Dataset


class Rate(NamedTuple):
    place: str
    tally: int
    modems: int

    @property
    def per_modem(self) -> float:
        return self.tally / self.modems


@dataclass(frozen=True)
class Rates:
    rates: list[Rate]  # in the order asked for, and ties by name
    unplaced: int  # the tally of lines in no known place, or in one that has no modems now
    undated: int


def rates_per_modem(query: Query, data: Dataset, now: datetime) -> Rates:
    """The subject is a type of place. Its size is the number of modems that it has now."""
    assert query.subject
    selection = selection_of(query, data)
    sizes = tally_members(query.subject, MODEM, selection.scopes, data)
    tallies = data.tallies(selection, query.subject, query.measure)
    rates = [Rate(place, tallies.get(place, 0), modems) for place, modems in sizes.items() if place]
    sign = 1 if query.order == "ascending" else -1
    return Rates(
        rates=sorted(rates, key=lambda rate: (sign * rate.per_modem, rate.place)),
        unplaced=sum(tallies.values()) - sum(rate.tally for rate in rates),
        undated=undated_lines(selection, data) if query.windows else 0,
    )
