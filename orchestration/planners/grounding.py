"""Checks a model's choices against the operator's words. A valid reply is no evidence of a right one."""

from config.knowledge import MODEM
from orchestration.language.reader import Reading
from orchestration.planners.model import ModelError
from orchestration.planners.prompts import (
    COUNT_EVENTS,
    FILTERS,
    FINDINGS,
    OPERATIONS,
    SHOW_LINES,
    output_name,
    placeholders,
)
from tools.analysis.needs import Need, filter_needs, output_need
from tools.query.catalogue import Catalogue
from tools.query.model import Form, Query, Select, form_of


class UngroundedError(ModelError):
    def __init__(self) -> None:
        super().__init__("the model's plan did not match the words")


class Grounds:
    """What the words support, for a question that the reader could turn into a Query."""

    def __init__(self, reading: Reading, earlier: Query | None, catalogue: Catalogue) -> None:
        assert reading.query
        self._query = reading.query
        self._supported = {output_name(self._query, catalogue)}
        if form_of(self._query) is Form.NUMBER and self._query.limit:  # "T3s on X" gets a count and the latest lines
            self._supported.add(SHOW_LINES)
        self.filters = placeholders(reading.outline)
        self.outline = reading.outline
        subjects = [*reading.nouns, MODEM, self._query.subject]
        if earlier and reading.follows_up:
            self.outline = f"(after: {output_name(earlier, catalogue)}) {reading.outline}"
            subjects.append(earlier.subject)
        named = (
            f"{verb} {catalogue[subject].label}" for subject in subjects if subject for verb in OPERATIONS.values()
        )
        self.outputs = [SHOW_LINES, COUNT_EVENTS, *sorted(set(named))]
        if not isinstance(self._query, Select):
            self.outputs += FINDINGS.values()

    @property
    def carried(self) -> list[Need]:
        """Filters with no placeholder to choose: those of an earlier turn, or implied by a word such as "worst"."""
        return [need for need in filter_needs(self._query) if need not in map(FILTERS.get, self.filters)]

    def filter(self, name: object) -> Need:
        if name not in self.filters:
            raise UngroundedError
        return FILTERS[str(name)]

    def output(self, name: object) -> Need:
        if str(name) not in self._supported:
            raise UngroundedError
        return output_need(self._query)
