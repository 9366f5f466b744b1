"""What these logs can be asked about: the entities, columns, fields and labels that have values in them."""

from datetime import datetime
from typing import Literal, NamedTuple

from tools.analysis.needs import needs_of, run_tools
from tools.query.catalogue import Column
from tools.query.keys import FIELD, LABEL, is_entity
from tools.query.model import Diagnose, Select
from tools.store.dataset import Dataset

_EXAMPLES = 3

Source = Literal["entity", "column", "field", "label"]


class Askable(NamedTuple):
    column: Column
    source: Source
    examples: list[str]
    values: int | None  # how many different ones it has, where that is known


def list_fields(query: Diagnose, data: Dataset, now: datetime) -> list[Askable]:
    catalogue = data.catalogue
    entities = [Askable(c, "entity", data.names(c.key, _EXAMPLES), None) for c in catalogue if is_entity(c.key)]
    declared = [_declared(column, query, data) for column in catalogue if column.spec and column.key.startswith(FIELD)]
    found = [
        _discovered(catalogue[key]) for key in sorted(catalogue.discovered, key=str.lower) if not catalogue[key].spec
    ]
    return [askable for askable in (*entities, *declared) if askable.examples] + found


def _declared(column: Column, asked: Diagnose, data: Dataset) -> Askable:
    """Its values are read out of the lines, so only a search shows whether it has any."""
    query = Select(group_by=(column.key,), limit=_EXAMPLES, zone=asked.zone, dataset=asked.dataset)
    result = run_tools(needs_of(query), query, data)
    return Askable(column, "column", [str(row[column.name]) for row in result.rows], result.total)


def _discovered(column: Column) -> Askable:
    values = [value for value in column.values if value]
    source: Source = "label" if column.key.startswith(LABEL) else "field"
    return Askable(column, source, values[:_EXAMPLES], None if column.has_more_values else len(values))
